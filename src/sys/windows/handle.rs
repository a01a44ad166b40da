//! One open pipe, console or file.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::mem::ManuallyDrop;
/// A stream that is closed when dropped. Files, sockets and a child's streams convert from and to it.
pub use std::os::windows::io::OwnedHandle as Owned;
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_CHAR, FILE_TYPE_DISK, FILE_TYPE_PIPE, GetFileType};
use windows_sys::Win32::System::Console::{GetStdHandle, STD_INPUT_HANDLE};
use windows_sys::Win32::System::Pipes::{GetNamedPipeServerProcessId, PeekNamedPipe};

use super::check;
use crate::sys::Pid;

/// A stream that something else keeps open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Standard(u8),
    Other(usize),
}

pub const STDIN: Stream = Stream::Standard(0);
pub const STDOUT: Stream = Stream::Standard(1);
pub const STDERR: Stream = Stream::Standard(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Pipe,
    Socket,
    /// A console or NUL. They have no numbers.
    Device(u64),
    File,
}

impl<T: AsRawHandle> From<&T> for Stream {
    fn from(owner: &T) -> Self {
        Self::Other(owner.as_raw_handle() as usize)
    }
}

impl Stream {
    pub(super) fn handle(self) -> HANDLE {
        match self {
            // SAFETY: the call takes any number. The three count downwards.
            Self::Standard(number) => unsafe { GetStdHandle(STD_INPUT_HANDLE - u32::from(number)) },
            Self::Other(handle) => handle as HANDLE,
        }
    }

    pub(super) fn file(self) -> ManuallyDrop<File> {
        // SAFETY: the file is never dropped, so the handle stays its owner's.
        ManuallyDrop::new(unsafe { File::from_raw_handle(self.handle()) })
    }

    pub fn duplicate(self) -> io::Result<Owned> {
        self.file().try_clone().map(Owned::from)
    }

    pub fn kind(self) -> Option<Kind> {
        // SAFETY: the call checks the handle.
        match unsafe { GetFileType(self.handle()) } {
            FILE_TYPE_PIPE => Some(Kind::Pipe),
            FILE_TYPE_CHAR => Some(Kind::Device(0)),
            FILE_TYPE_DISK => Some(Kind::File),
            _ => None,
        }
    }

    /// The process that made the pipe.
    pub fn maker(self) -> Option<Pid> {
        let mut pid = 0;
        // SAFETY: the call checks the handle.
        check(unsafe { GetNamedPipeServerProcessId(self.handle(), &mut pid) }).ok().map(|()| pid as Pid)
    }

    pub fn is_terminal(self) -> bool {
        io::IsTerminal::is_terminal(&*self.file())
    }

    pub(super) fn peek(self) -> io::Result<usize> {
        let mut count = 0;
        // SAFETY: the call checks the handle, and is given no buffer.
        check(unsafe { PeekNamedPipe(self.handle(), null_mut(), 0, null_mut(), &mut count, null_mut()) })?;
        Ok(count as usize)
    }

    /// How many bytes a pipe holds.
    pub fn unread(self) -> usize {
        self.peek().unwrap_or(0)
    }

    /// Fails with `WouldBlock` on an empty pipe from `files::open_fifo`.
    pub fn try_read(self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.peek() {
            Ok(0) => Err(ErrorKind::WouldBlock.into()),
            Ok(_) => self.file().read(buffer),
            Err(_) => Ok(0),
        }
    }

    pub fn try_write(self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            // A console takes text, in UTF-16.
            STDOUT if self.is_terminal() => {
                io::stdout().write(bytes).and_then(|n| io::stdout().flush().map(|()| n))
            }
            STDERR if self.is_terminal() => io::stderr().write(bytes),
            _ => self.file().write(bytes),
        }
    }
}

/// Unbuffered, and waits for room.
impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.try_write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
