//! Open pipes, sockets, terminals and files: what they lead to, and waiting on them.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::mem::ManuallyDrop;
/// A stream that is closed when dropped. Files, sockets and a child's streams convert from and to it.
pub use std::os::fd::OwnedFd as Owned;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, RawFd};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::time::{Duration, UNIX_EPOCH};

pub use super::native::{appended_file, socket_peer};
use crate::sys::{Identity, Pid};

/// A stream that something else keeps open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stream(pub(super) RawFd);

pub const STDIN: Stream = Stream(0);
pub const STDOUT: Stream = Stream(1);
pub const STDERR: Stream = Stream(2);
/// A carrier's script captures stdout, so it passes the shell's own stdout and stderr as these.
pub const CARRIED: [Stream; 2] = [Stream(3), Stream(4)];

/// A pipe that is ready takes this much without blocking.
pub const SAFE_WRITE: usize = libc::PIPE_BUF;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Pipe,
    Socket,
    /// A terminal or the like, with its number.
    Device(u64),
    File,
}

impl<T: AsRawFd> From<&T> for Stream {
    fn from(owner: &T) -> Self {
        Self(owner.as_raw_fd())
    }
}

impl Stream {
    pub(super) fn file(self) -> ManuallyDrop<File> {
        // SAFETY: the file is never dropped, so the descriptor stays its owner's.
        ManuallyDrop::new(unsafe { File::from_raw_fd(self.0) })
    }

    pub fn duplicate(self) -> io::Result<Owned> {
        self.file().try_clone().map(Owned::from)
    }

    pub fn identity(self) -> Option<Identity> {
        self.file().metadata().ok().as_ref().map(identity_of)
    }

    pub fn kind(self) -> Option<Kind> {
        let metadata = self.file().metadata().ok()?;
        Some(match metadata.file_type() {
            kind if kind.is_fifo() => Kind::Pipe,
            kind if kind.is_socket() => Kind::Socket,
            kind if kind.is_char_device() => Kind::Device(metadata.rdev()),
            _ => Kind::File,
        })
    }

    /// A pipe does not tell which process made it.
    pub fn maker(self) -> Option<Pid> {
        None
    }

    pub fn is_terminal(self) -> bool {
        io::IsTerminal::is_terminal(&*self.file())
    }

    /// How many bytes a pipe holds.
    pub fn unread(self) -> usize {
        rustix::io::ioctl_fionread(&*self.file()).unwrap_or(0) as usize
    }

    /// Fails with `WouldBlock` on an empty pipe from `files::open_fifo`.
    pub fn try_read(self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file().read(buffer)
    }

    /// Fails with `WouldBlock` on a full stream that its owner has made non-blocking.
    pub fn try_write(self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }
}

/// Unbuffered, and waits for room.
impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        loop {
            match self.try_write(bytes) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => Watch::writable(*self).wait(None),
                written => return written,
            };
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        (self.device, self.inode, self.born) == (other.device, other.inode, other.born)
    }
}

pub(super) fn identity_of(metadata: &Metadata) -> Identity {
    let born = if metadata.is_file() {
        let since_epoch = metadata.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        since_epoch.map_or(0, |time| time.as_micros() as u64)
    } else if metadata.file_type().is_char_device() && !cfg!(target_os = "macos") {
        // On macOS this moves with each write.
        metadata.ctime() as u64
    } else {
        0
    };
    Identity { device: metadata.dev(), inode: metadata.ino(), born }
}

/// Keeps rtk's own files off closed standard streams. A tool still finds them closed, since the
/// fillers close on exec.
pub(super) fn fill_closed_standard() {
    for _ in [STDIN, STDOUT, STDERR].into_iter().filter(|it| rustix::io::fcntl_getfd(&*it.file()).is_err()) {
        let _ = File::options().read(true).write(true).open("/dev/null").map(File::into_raw_fd);
    }
}

/// For a process that has opened nothing yet, or a fork that will not return to the streams' owners.
pub fn close_all_but(kept: &[Stream]) {
    let listed = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let highest = listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).max().unwrap_or(255);
    for fd in (0..=highest).filter(|&fd| !kept.contains(&Stream(fd))) {
        // SAFETY: nothing uses these descriptors afterwards.
        unsafe { libc::close(fd) };
    }
}

/// A stream to wait on, and then what became of it.
#[repr(transparent)]
pub struct Watch(libc::pollfd);

impl Watch {
    pub fn readable(stream: impl Into<Stream>) -> Self {
        Self::new(stream.into(), libc::POLLIN)
    }

    pub fn writable(stream: impl Into<Stream>) -> Self {
        Self::new(stream.into(), libc::POLLOUT)
    }

    /// Only wakes when the other end has gone.
    pub fn broken(stream: Stream) -> Self {
        // macOS must be asked for a hang-up. Of a file or a socket it would then report false ones.
        let must_ask = cfg!(target_os = "macos") && stream.kind() == Some(Kind::Pipe);
        Self::new(stream, if must_ask { libc::POLLHUP } else { 0 })
    }

    pub fn nothing() -> Self {
        Self::new(Stream(-1), 0)
    }

    fn new(stream: Stream, events: libc::c_short) -> Self {
        Self(libc::pollfd { fd: stream.0, events, revents: 0 })
    }

    pub fn woke(&self) -> bool {
        self.0.revents != 0
    }

    pub fn is_broken(&self) -> bool {
        self.0.revents & (libc::POLLERR | libc::POLLHUP) != 0
    }

    /// Waits for this one alone.
    pub fn wait(mut self, limit: Option<Duration>) -> Self {
        wait(std::slice::from_mut(&mut self), limit);
        self
    }
}

/// Returns when a watch wakes, the limit passes or a signal arrives.
pub fn wait(watches: &mut [Watch], limit: Option<Duration>) {
    let milliseconds = limit.map_or(-1, |limit| limit.as_micros().div_ceil(1000) as libc::c_int);
    // SAFETY: `Watch` is a `pollfd`, and the length is the slice's.
    unsafe { libc::poll(watches.as_mut_ptr().cast(), watches.len() as libc::nfds_t, milliseconds) };
}
