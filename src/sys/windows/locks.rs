//! Locks. The system's own keep readers out, end with the process that took them, and fit no folder.

use std::fs::{File, TryLockError};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::null;

use windows_sys::Win32::Foundation::{ERROR_SHARING_VIOLATION, GENERIC_READ};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_SHARE_DELETE, FILE_SHARE_READ, FILE_SHARE_WRITE, ReOpenFile,
};
use windows_sys::Win32::System::Threading::{CreateMutexW, INFINITE, ReleaseMutex, WaitForSingleObject};

use super::{own, wide};

fn is_taken(error: &io::Error) -> bool {
    error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32)
}

/// Locks a file that is open for appending, by taking the sole right to read it. The lock goes with the
/// result, to a child too.
pub fn hold(file: File) -> Result<File, TryLockError> {
    let shared = FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    // SAFETY: the handle is open.
    let held = unsafe { own(ReOpenFile(file.as_raw_handle(), GENERIC_READ, shared, 0)) };
    held.map(File::from)
        .map_err(|error| if is_taken(&error) { TryLockError::WouldBlock } else { TryLockError::Error(error) })
}

/// To be open for writing is enough.
pub fn announce_writing(_: &File) {}

pub fn is_being_written(path: &Path) -> bool {
    let unshared = File::options().read(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path);
    unshared.is_err_and(|error| is_taken(&error))
}

/// A lock that goes by a name.
pub struct Turn(OwnedHandle);

impl Turn {
    pub fn take(name: &str) -> io::Result<Self> {
        // SAFETY: the name is terminated, and the handle is open.
        unsafe {
            let mutex = own(CreateMutexW(null(), 0, wide(name).as_ptr()))?;
            WaitForSingleObject(mutex.as_raw_handle(), INFINITE);
            Ok(Self(mutex))
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // SAFETY: the handle is open.
        unsafe { ReleaseMutex(self.0.as_raw_handle()) };
    }
}
