//! Reaching a session's supervisor, and starting one when there is none.

use std::fs::{File, TryLockError};
use std::io::{BufReader, Write};
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use super::caller::Caller;
use super::folder::Folder;
use super::state::State;
use super::wire::{self, Action};
use crate::sys::process;
use crate::sys::socket::{self, Socket};
use crate::sys::streams::Owned;
use crate::{Context, Error, Result, paths};

const PATIENCE: Duration = Duration::from_secs(30);
const MOST_STARTS: usize = 5;

pub type Answer = BufReader<Socket>;

/// Returns once a supervisor has accepted the request. On failure none has, so nothing has been run.
pub fn ask(folder: &Folder, lock: File, action: &Action, caller: &Caller) -> Result<Answer> {
    let request = wire::request(action, caller)?;
    let (begun, mut lock, mut starts) = (Instant::now(), Some(lock), 0);
    while begun.elapsed() < PATIENCE && starts < MOST_STARTS {
        let mut stream = socket::connect(&folder.socket()).ok();
        if stream.is_none() {
            let lock = lock.take().map_or_else(|| folder.clone().open_lock().map(|(_, lock)| lock), Ok)?;
            match lock.try_lock() {
                Ok(()) => {
                    starts += 1;
                    stream = Some(start(folder, lock)?);
                }
                // Another client is starting a supervisor, or the last one is on its way out.
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(2)),
                Err(TryLockError::Error(error)) => return Err(error).context("cannot lock the session"),
            }
        }
        let Some(mut stream) = stream else { continue };
        let _ = stream.write_all(&request);
        let mut answer = BufReader::new(stream);
        match wire::take(&mut answer) {
            Ok((wire::ACCEPTED, _)) => return Ok(answer),
            Ok((_, reason)) => return Err(Error::new(String::from_utf8_lossy(&reason))),
            Err(_) => {}
        }
    }
    Err(Error::new(format!("the supervisor of session `{}` does not answer", folder.session)))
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
