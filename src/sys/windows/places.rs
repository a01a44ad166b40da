//! Where the system keeps things. Variables tell: the library that knows too would slow every start.

use std::env;
use std::path::{Path, PathBuf};

/// Names the home folder.
pub const HOME: &str = "USERPROFILE";

fn below_home(variable: &str, usual: &str) -> Option<PathBuf> {
    let named = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    named(variable).or_else(|| Some(named(HOME)?.join(usual)))
}

pub fn config_dir() -> Option<PathBuf> {
    below_home("APPDATA", r"AppData\Roaming")
}

pub fn data_dir() -> Option<PathBuf> {
    below_home("LOCALAPPDATA", r"AppData\Local")
}

pub fn temp_dir() -> PathBuf {
    env::temp_dir()
}

/// Where any user can make a folder that is kept over a restart.
pub fn shared_dir() -> PathBuf {
    env::var_os("ProgramData").map_or_else(|| r"C:\ProgramData".into(), PathBuf::from)
}

/// The system's `find` and `tree` are not the tools of those names. Git Bash and Cygwin pass arguments to
/// their own programs in another way than to a link.
pub fn takes_no_links(folder: &Path) -> bool {
    let lower = |path: &Path| PathBuf::from(path.as_os_str().to_ascii_lowercase());
    env::var_os("SystemRoot").is_some_and(|root| lower(folder).starts_with(lower(root.as_ref())))
        || ["msys-2.0.dll", "cygwin1.dll"].iter().any(|library| folder.join(library).exists())
}
