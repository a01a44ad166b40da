//! Sockets between rtk's own processes and threads.

use std::io::{self, Read};
pub use std::os::unix::net::{UnixListener as Listener, UnixStream as Socket};
use std::path::Path;
use std::{env, fs};

use super::streams::{Stream, Watch};

/// A socket's address has room for 104 bytes on macOS, and 108 on Linux.
const LONGEST_ADDRESS: usize = 100;

pub fn connect(path: &Path) -> io::Result<Socket> {
    with_address(path, |address| Socket::connect(address))
}

/// Takes the place of any earlier listener.
pub fn listen(path: &Path) -> io::Result<Listener> {
    let _ = fs::remove_file(path);
    with_address(path, |address| Listener::bind(address))
}

/// Calls `open` from inside the socket's folder, if its path is too long for an address.
fn with_address<T>(socket: &Path, open: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    match socket.parent().zip(socket.file_name()).filter(|_| socket.as_os_str().len() > LONGEST_ADDRESS) {
        None => open(socket),
        Some((folder, name)) => {
            let back = env::current_dir().unwrap_or_else(|_| "/".into());
            env::set_current_dir(folder)?;
            let opened = open(Path::new(name));
            let _ = env::set_current_dir(back);
            opened
        }
    }
}

/// Wakes a thread that waits on streams. A signal handler may ring it.
pub struct Bell(Socket, Socket);

impl Bell {
    pub fn new() -> io::Result<Self> {
        let (ear, clapper) = Socket::pair()?;
        ear.set_nonblocking(true)?;
        clapper.set_nonblocking(true)?;
        Ok(Self(ear, clapper))
    }

    pub fn ring(&self, note: u8) {
        // A socket's own `write` calls `send`, which Codex's sandbox forbids.
        let _ = Stream::from(&self.1).try_write(&[note]);
    }

    pub fn watch(&self) -> Watch {
        Watch::readable(&self.0)
    }

    /// Gives the notes that were rung.
    pub fn silence(&self) -> Vec<u8> {
        let mut notes = [0; 256];
        let count = Stream::from(&self.0).file().read(&mut notes).unwrap_or(0);
        notes[..count].into()
    }
}
