//! 64-bit Windows 10 and later.

mod command_line;
pub mod files;
mod handle;
mod job;
mod locks;
mod others;
pub mod places;
mod privacy;
pub mod process;
mod program;
mod running;
pub mod signals;
pub mod socket;
pub mod streams;
pub mod terminal;
mod watch;

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{FromRawHandle, OwnedHandle};

pub use program::Program;
pub use running::Running;
use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};

/// A script cannot stand in for a program: a caller that asks for `git.exe` would not find it.
pub const SCRIPTS_ARE_PROGRAMS: bool = false;

/// The reverse of `as_encoded_bytes`, for bytes from anywhere.
pub fn os_string(bytes: impl Into<Vec<u8>>) -> OsString {
    String::from_utf8_lossy(&bytes.into()).into_owned().into()
}

/// `git` for `C:\Git\cmd\Git.EXE`.
pub fn file_name(program: &OsStr) -> &OsStr {
    let last = program.as_encoded_bytes().rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or_default();
    let Ok(name) = str::from_utf8(last) else { return program };
    let name = name.rsplit_once('.').filter(|(_, ending)| files::is_runnable(ending)).map_or(name, |it| it.0);
    // Few names have a capital, and a process meets few names.
    let has_capital = name.bytes().any(|byte| byte.is_ascii_uppercase());
    OsStr::new(if has_capital { name.to_ascii_lowercase().leak() } else { name })
}

/// As the system takes a string.
fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

/// For a call that gives zero when it fails.
fn check(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` is what a call that opens one has just given.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and no one else has it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tool_has_one_name_however_it_is_spelled() {
        for program in ["git", "GIT", "git.exe", r"C:\Program Files\Git\cmd\Git.EXE", "./bin/git.cmd"] {
            assert_eq!(super::file_name(program.as_ref()), "git", "{program}");
        }
        assert_eq!(super::file_name("python3.12".as_ref()), "python3.12");
    }
}
