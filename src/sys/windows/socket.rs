//! Named pipes between rtk's own processes and threads.
//!
//! No call on one ever blocks in the system, where a read would hold up another thread's write.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::path::Path;
use std::ptr::null;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, thread};

use windows_sys::Win32::Storage::FileSystem::{
    FileNameInfo, GetFileInformationByHandleEx, PIPE_ACCESS_DUPLEX, SECURITY_IDENTIFICATION,
};
use windows_sys::Win32::System::Pipes::{
    CreateNamedPipeW, DisconnectNamedPipe, PIPE_NOWAIT, PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES,
    SetNamedPipeHandleState,
};
use windows_sys::Win32::System::Threading::{CreateEventW, ResetEvent, SetEvent};

use super::streams::{Owned, PIPE_SIZE, Stream, Watch};
use super::{check, own, privacy, wide};
use crate::sys::random_name;

const PIPES: &str = r"\\.\pipe";
/// A pipe takes nothing of a write that it has no room for.
const PIECE: usize = 16 << 10;

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_name() -> String {
    format!(r"\rtk-{}", [(); 4].map(|()| random_name()).concat())
}

/// The serving end for one more client.
fn create(name: &str) -> io::Result<File> {
    let (name, mode) = (wide(format!("{PIPES}{name}")), PIPE_NOWAIT | PIPE_REJECT_REMOTE_CLIENTS);
    let (access, most) = (PIPE_ACCESS_DUPLEX, PIPE_UNLIMITED_INSTANCES);
    // SAFETY: the name is terminated.
    privacy::privately(|private| unsafe {
        own(CreateNamedPipeW(name.as_ptr(), access, mode, most, PIPE_SIZE, PIPE_SIZE, 0, private))
            .map(File::from)
    })
}

fn open(name: &str) -> io::Result<Socket> {
    let path = format!("{PIPES}{name}");
    let pipe =
        File::options().read(true).write(true).security_qos_flags(SECURITY_IDENTIFICATION).open(path)?;
    // Once its listener has gone, anyone can make a pipe of that name.
    if !privacy::is_private(&pipe) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    // SAFETY: the handle is open.
    check(unsafe { SetNamedPipeHandleState(pipe.as_raw_handle(), &PIPE_NOWAIT, null(), null()) })?;
    Ok(Owned::from(pipe).into())
}

/// Also fails in the moment between one client's arrival and its acceptance.
pub fn connect(path: &Path) -> io::Result<Socket> {
    open(&fs::read_to_string(path)?)
}

/// Takes the place of any earlier listener. The file at `path` holds the pipe's name.
pub fn listen(path: &Path) -> io::Result<Listener> {
    let name = new_name();
    let listener = Listener(create(&name)?.into());
    let _ = fs::remove_file(path);
    fs::write(path, name).map(|()| listener)
}

/// Holds the end that the next client reaches.
pub struct Listener(Mutex<File>);

impl Listener {
    /// To be called when a watch on the listener has woken.
    pub fn accept(&self) -> io::Result<(Socket, ())> {
        // The name's length in bytes, in 32 bits, and then the name.
        let mut answer = [0u32; 128];
        let (buffer, size) = (answer.as_mut_ptr().cast(), size_of_val(&answer) as u32);
        // SAFETY: the size is the buffer's.
        check(unsafe { GetFileInformationByHandleEx(self.as_raw_handle(), FileNameInfo, buffer, size) })?;
        let units = answer[1..].iter().flat_map(|&pair| [pair as u16, (pair >> 16) as u16]);
        let next =
            create(&String::from_utf16_lossy(&units.take(answer[0] as usize / 2).collect::<Vec<_>>()))?;
        Ok((Owned::from(mem::replace(&mut *lock(&self.0), next)).into(), ()))
    }
}

impl AsRawHandle for Listener {
    fn as_raw_handle(&self) -> RawHandle {
        lock(&self.0).as_raw_handle()
    }
}

impl From<Owned> for Listener {
    fn from(handle: Owned) -> Self {
        Self(File::from(handle).into())
    }
}

impl From<Listener> for Owned {
    fn from(listener: Listener) -> Self {
        listener.0.into_inner().unwrap_or_else(PoisonError::into_inner).into()
    }
}

pub struct Socket {
    pipe: File,
    /// How long a read and a write may wait.
    patience: Mutex<[Option<Duration>; 2]>,
}

impl Socket {
    pub fn pair() -> io::Result<(Self, Self)> {
        let name = new_name();
        Ok((Owned::from(create(&name)?).into(), open(&name)?))
    }

    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Owned::from(self.pipe.try_clone()?).into())
    }

    pub fn set_read_timeout(&self, limit: Option<Duration>) -> io::Result<()> {
        lock(&self.patience)[0] = limit;
        Ok(())
    }

    pub fn set_write_timeout(&self, limit: Option<Duration>) -> io::Result<()> {
        lock(&self.patience)[1] = limit;
        Ok(())
    }

    pub fn set_nonblocking(&self, is_on: bool) -> io::Result<()> {
        *lock(&self.patience) = [is_on.then_some(Duration::ZERO); 2];
        Ok(())
    }

    /// For the first of a pair. It always ends both directions.
    pub fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        // SAFETY: the handle is open.
        check(unsafe { DisconnectNamedPipe(self.as_raw_handle()) })
    }
}

impl Read for &Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let limit = lock(&self.patience)[0];
        Watch::readable(*self).wait(limit);
        Stream::from(*self).try_read(buffer)
    }
}

impl Write for &Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (start, limit, mut sent) = (Instant::now(), lock(&self.patience)[1], 0);
        while sent < bytes.len() {
            match (&self.pipe).write(&bytes[sent..bytes.len().min(sent + PIECE)]) {
                Ok(count @ 1..) => sent += count,
                _ if sent > 0 => break,
                Ok(_) if limit.is_some_and(|limit| start.elapsed() >= limit) => {
                    return Err(ErrorKind::WouldBlock.into());
                }
                Ok(_) => thread::sleep(Duration::from_millis(1)),
                Err(error) => return Err(error),
            }
        }
        Ok(sent)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self).read(buffer)
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl AsRawHandle for Socket {
    fn as_raw_handle(&self) -> RawHandle {
        self.pipe.as_raw_handle()
    }
}

impl From<Owned> for Socket {
    fn from(handle: Owned) -> Self {
        Self { pipe: handle.into(), patience: Mutex::default() }
    }
}

impl From<Socket> for Owned {
    fn from(socket: Socket) -> Self {
        socket.pipe.into()
    }
}

/// Wakes a thread that waits on streams.
pub struct Bell(Owned);

impl Bell {
    pub fn new() -> io::Result<Self> {
        // SAFETY: the event has no name and no attributes.
        unsafe { own(CreateEventW(null(), 1, 0, null())).map(Self) }
    }

    /// The note is for a signal handler, and there are none here.
    pub fn ring(&self, _note: u8) {
        // SAFETY: the handle is open.
        unsafe { SetEvent(self.0.as_raw_handle()) };
    }

    pub fn watch(&self) -> Watch {
        Watch::signalled(&self.0)
    }

    pub fn silence(&self) {
        // SAFETY: the handle is open.
        unsafe { ResetEvent(self.0.as_raw_handle()) };
    }
}
