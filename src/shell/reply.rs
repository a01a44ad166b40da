//! The answer to one client. Writing it never blocks, so a slow reader cannot put off a timeout.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::wire::{self, Outcome};
use crate::sys::socket::Socket;
use crate::sys::streams::Watch;

/// With this much unsent, the command's output is left in its pipe.
const BACKLOG: usize = 256 << 10;

/// By default, the answer to no one.
#[derive(Default)]
pub struct Reply {
    /// The supervisor holds it weakly, and stays until it is dropped.
    client: Option<Arc<Socket>>,
    unsent: Vec<u8>,
}

impl Reply {
    pub fn to(client: Arc<Socket>) -> Self {
        let _ = client.set_nonblocking(true);
        Self { client: Some(client), unsent: Vec::new() }
    }

    pub fn send(&mut self, tag: u8, bytes: &[u8]) {
        if self.client.is_some() && !bytes.is_empty() {
            wire::put(&mut self.unsent, tag, bytes);
        }
    }

    pub fn flush(&mut self) {
        let Some(client) = self.client.as_ref().filter(|_| !self.unsent.is_empty()) else { return };
        match (&**client).write(&self.unsent) {
            Ok(count) => drop(self.unsent.drain(..count)),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Err(_) => self.unsent.clear(),
        }
    }

    pub fn is_backed_up(&self) -> bool {
        self.unsent.len() > BACKLOG
    }

    /// Wakes when more can be sent, and is broken when the client has gone.
    pub fn watch(&self) -> Watch {
        match &self.client {
            None => Watch::nothing(),
            // A client sends nothing after its request.
            Some(client) if self.unsent.is_empty() => Watch::readable(&**client),
            Some(client) => Watch::writable(&**client),
        }
    }

    pub fn is_abandoned(&self) -> bool {
        self.watch().wait(Some(Duration::ZERO)).is_broken()
    }

    pub fn finish(mut self, outcome: &Outcome) {
        self.send(wire::DONE, &serde_json::to_vec(outcome).unwrap_or_default());
        self.close();
    }

    pub fn refuse(mut self, reason: impl Display) {
        self.send(wire::REFUSED, reason.to_string().as_bytes());
        self.close();
    }

    fn close(mut self) {
        self.flush();
        if let Some(client) = self.client.filter(|_| !self.unsent.is_empty()) {
            thread::spawn(move || {
                client.set_nonblocking(false).and_then(|()| (&*client).write_all(&self.unsent))
            });
        }
    }
}
