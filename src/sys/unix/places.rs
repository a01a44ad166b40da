//! Where the system keeps things.

use std::path::{Path, PathBuf};

pub use dirs::{config_dir, data_local_dir as data_dir};

/// Names the home folder.
pub const HOME: &str = "HOME";

pub fn temp_dir() -> PathBuf {
    let named = std::env::var_os("TMPDIR").map(PathBuf::from);
    named.filter(|folder| folder.is_absolute()).unwrap_or_else(|| "/tmp".into())
}

/// Where any user can make a folder that is kept over a restart.
pub fn shared_dir() -> PathBuf {
    "/var/tmp".into()
}

/// A link can stand in for any program.
pub fn takes_no_links(_: &Path) -> bool {
    false
}
