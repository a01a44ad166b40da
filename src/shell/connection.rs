//! Reaching a session's supervisor, and starting one when there is none.

use std::fs::{File, TryLockError};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use super::caller::Caller;
use super::folder::Folder;
use super::state::State;
use super::wire::{self, Action};
use crate::sys::signals::{self, SIGCONT};
use crate::sys::socket::{self, Socket};
use crate::sys::streams::Owned;
use crate::sys::streams::Stream;
use crate::sys::{Pid, files, process};
use crate::{Context, Error, Result, paths};

const PATIENCE: Duration = Duration::from_secs(30);
const SILENCE: Duration = Duration::from_secs(3);
const MOST_STARTS: usize = 5;

/// The client's end of a connection. It wakes a supervisor that is silent for having been stopped.
pub struct Connection {
    socket: Socket,
    folder: Folder,
    /// Until the request is accepted. After that, a call may wait in line for any time.
    deadline: Option<Instant>,
}

impl Connection {
    pub fn stream(&self) -> Stream {
        (&self.socket).into()
    }

    fn patiently<T>(&self, mut attempt: impl FnMut(&Socket) -> io::Result<T>) -> io::Result<T> {
        loop {
            match attempt(&self.socket) {
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                    if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                        return Err(error);
                    }
                    supervisor_of(&self.folder).into_iter().for_each(|pid| signals::send(pid, SIGCONT));
                }
                result => return result,
            }
        }
    }
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.patiently(|mut socket| socket.read(buffer))
    }
}

impl Write for Connection {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.patiently(|mut socket| socket.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn supervisor_of(folder: &Folder) -> Option<Pid> {
    State::load(folder).ok()?.supervisor
}

/// Returns once a supervisor has accepted the request. On failure none has, so nothing has been run.
pub fn ask(folder: &Folder, lock: File, action: &Action, caller: &Caller) -> Result<BufReader<Connection>> {
    let request = wire::request(action, caller)?;
    let (begun, mut lock, mut starts) = (Instant::now(), Some(lock), 0);
    while begun.elapsed() < PATIENCE && starts < MOST_STARTS {
        let mut stream = socket::connect(&folder.socket()).ok();
        if stream.is_none() {
            let lock = lock.take().map_or_else(|| folder.clone().open_lock().map(|(_, lock)| lock), Ok)?;
            match files::hold(lock) {
                Ok(lock) => {
                    starts += 1;
                    stream = Some(start(folder, lock)?);
                }
                // Another client is starting a supervisor, or the last one is on its way out.
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(2)),
                Err(TryLockError::Error(error)) => return Err(error).context("cannot lock the session"),
            }
        }
        let Some(socket) = stream else { continue };
        let _ = socket.set_read_timeout(Some(SILENCE)).and_then(|()| socket.set_write_timeout(Some(SILENCE)));
        let mut answer =
            BufReader::new(Connection { socket, folder: folder.clone(), deadline: Some(begun + PATIENCE) });
        let _ = answer.get_mut().write_all(&request);
        match wire::take(&mut answer) {
            Ok((wire::ACCEPTED, _)) => {
                answer.get_mut().deadline = None;
                return Ok(answer);
            }
            Ok((_, reason)) => return Err(Error::new(String::from_utf8_lossy(&reason))),
            Err(_) => {}
        }
    }
    let error = Error::new(format!("the supervisor of session `{}` does not answer", folder.session));
    Err(match supervisor_of(folder) {
        Some(pid) => error.hint(format!("`kill -9 {pid}` ends it and its shells")),
        None => error,
    })
}

/// Binds the socket here, so that no client has to wait for it to appear. The lock goes with it.
fn start(folder: &Folder, lock: File) -> Result<Socket> {
    State::load(folder)?;
    let socket = folder.socket();
    let pair = socket::listen(&socket).and_then(|listener| Ok((listener, socket::connect(&socket)?)));
    let (listener, stream) = pair.context(format_args!("cannot listen on `{}`", socket.display()))?;
    process::detached(&mut process::rtk(&paths::own_binary()?))
        .args(["shell", "supervise", "--"])
        .arg(&folder.root)
        .arg(folder.session.to_string())
        .stdin(Owned::from(listener))
        .stdout(lock)
        .stderr(Stdio::null())
        .spawn()
        .context("cannot start the supervisor")?;
    Ok(stream)
}
