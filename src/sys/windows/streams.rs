//! Open pipes, consoles and files: what they lead to, and who inherits them.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::AsRawHandle;
use std::path::PathBuf;
use std::ptr::{null, null_mut};
use std::sync::Once;

use windows_sys::Win32::Foundation::{
    CompareObjectHandles, HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation,
};
use windows_sys::Win32::Storage::FileSystem::GetFinalPathNameByHandleW;
use windows_sys::Win32::System::Pipes::CreatePipe;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetProcessHandleCount};

pub use super::handle::{Kind, Owned, STDERR, STDIN, STDOUT, Stream};
pub use super::watch::{Watch, wait};
use super::{check, others, own};
use crate::sys::{Identity, Pid};

/// No shell can pass more than three streams, so these lead nowhere.
pub const CARRIED: [Stream; 2] = [Stream::Other(0); 2];

/// Nothing tells whether a write will block, so any size is as safe.
pub const SAFE_WRITE: usize = 64 << 10;
/// Pipes are looked at in turns, and a writer should not have to wait for the next.
pub(super) const PIPE_SIZE: u32 = 256 << 10;

impl Stream {
    /// A pipe has no number, so this is the process, its handle and its start. It holds while both last.
    pub fn identity(self) -> Option<Identity> {
        self.kind()?;
        // SAFETY: the call only gives a constant.
        let born = others::start_of(unsafe { GetCurrentProcess() })?;
        Some(Identity { device: std::process::id().into(), inode: self.handle() as u64, born })
    }
}

/// Whether two handles, of any processes, lead to one object.
impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        others::borrow(self).zip(others::borrow(other)).is_some_and(|(one, other)| {
            // SAFETY: both handles are open.
            unsafe { CompareObjectHandles(one.as_raw_handle(), other.as_raw_handle()) != 0 }
        })
    }
}

/// The reading end, and the writing end.
pub(super) fn pipe() -> io::Result<(File, File)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: on success both handles are new.
    unsafe {
        check(CreatePipe(&mut reader, &mut writer, null(), PIPE_SIZE))?;
        Ok((own(reader)?.into(), own(writer)?.into()))
    }
}

pub fn socket_peer(stream: Stream) -> Option<Pid> {
    stream.maker()
}

/// The path of the file. How it was opened is not asked, as a shell appends by seeking.
pub fn appended_file(stream: Stream) -> Option<PathBuf> {
    let mut path = [0; 1024];
    stream.kind().filter(|&kind| kind == Kind::File)?;
    // SAFETY: the length is the buffer's.
    let length =
        unsafe { GetFinalPathNameByHandleW(stream.handle(), path.as_mut_ptr(), path.len() as u32, 0) };
    Some(OsString::from_wide(path.get(..length as usize)?).into())
}

/// A process that `process::detached` started has no other streams.
pub fn close_all_but(_: &[Stream]) {}

/// Keeps what this process inherited from its children: the caller may be waiting for such a pipe to end.
///
/// Handles cannot be listed, but they are the multiples of four and can be counted.
pub(super) fn withhold_inherited() {
    const ALWAYS_TRIED: usize = 0x1000;
    const LAST_TRIED: usize = 0x10_0000;
    static DONE: Once = Once::new();
    DONE.call_once(|| {
        let mut left = 0;
        // SAFETY: the calls check the handles.
        unsafe {
            GetProcessHandleCount(GetCurrentProcess(), &mut left);
            for handle in (4..LAST_TRIED).step_by(4) {
                let is_open = SetHandleInformation(handle as HANDLE, HANDLE_FLAG_INHERIT, 0) != 0;
                left = left.saturating_sub(is_open.into());
                if left == 0 && handle >= ALWAYS_TRIED {
                    break;
                }
            }
        }
    });
}
