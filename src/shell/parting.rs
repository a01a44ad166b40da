//! The last report of a shell. It lists every export, so it goes through a pipe and never to a file.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::dialect::Report;
use super::output::Pipe;
use crate::sys::files;
use crate::sys::streams::Watch;

/// For a shell that could not be ended, and still holds the pipe.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Parting {
    /// Keeps the pipe from ending before the shell has opened it.
    pub writer: File,
    heard: Receiver<Vec<u8>>,
}

impl Parting {
    /// Reads in a thread, as the report may be longer than a pipe holds.
    pub fn listen(path: &Path) -> io::Result<Self> {
        let (reader, writer) = files::open_fifo(path)?;
        let (tell, heard) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let (mut pipe, mut bytes, mut buffer) = (Pipe::new(reader, None), Vec::new(), [0; 4096]);
            while !pipe.has_ended {
                Watch::readable(pipe.fd()).wait(None);
                bytes.extend(pipe.read(&mut buffer).0);
            }
            let _ = tell.send(bytes);
        })?;
        Ok(Self { writer, heard })
    }

    /// To be called when the shell is gone.
    pub fn report(self) -> Option<Report> {
        drop(self.writer);
        Report::find(&self.heard.recv_timeout(PATIENCE).ok()?, "parting")
    }
}
