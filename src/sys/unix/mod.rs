//! Linux and macOS. What differs between the two is in `native`.

mod bystander;
pub mod files;
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(target_os = "macos"), path = "linux.rs")]
mod native;
pub mod places;
pub mod process;
mod program;
mod running;
pub mod signals;
pub mod socket;
pub mod streams;
pub mod terminal;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

pub use program::Program;
pub use running::Running;

/// So a link can be a script.
pub const SCRIPTS_ARE_PROGRAMS: bool = true;

/// The reverse of `as_encoded_bytes`, for bytes from anywhere.
pub fn os_string(bytes: impl Into<Vec<u8>>) -> OsString {
    OsString::from_vec(bytes.into())
}

/// What follows the last slash.
pub fn file_name(program: &OsStr) -> &OsStr {
    OsStr::from_bytes(program.as_bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default())
}
