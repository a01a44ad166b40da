//! The controlling terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::time::{Duration, Instant};
use std::{io, thread};

pub struct Terminal(File);

impl Terminal {
    /// `None` in a background job, which reading would stop.
    pub fn in_foreground() -> Option<Self> {
        let file = super::files::options().read(true).write(true).open("/dev/tty").ok()?;
        // SAFETY: the descriptor is open, and `getpgrp` has no preconditions.
        unsafe { libc::tcgetpgrp(file.as_raw_fd()) == libc::getpgrp() }.then_some(Self(file))
    }

    /// One line of answer, or `None` when none comes in time.
    pub fn ask(&mut self, question: &str, patience: Duration) -> Option<String> {
        self.0.write_all(question.as_bytes()).ok()?;
        let (start, mut answer, mut byte) = (Instant::now(), Vec::new(), [0]);
        while start.elapsed() < patience {
            match self.0.read(&mut byte) {
                Ok(1) if b"\r\n".contains(&byte[0]) => return String::from_utf8(answer).ok(),
                Ok(1) => answer.push(byte[0]),
                // macOS cannot poll /dev/tty.
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    thread::sleep(Duration::from_millis(20))
                }
                _ => break,
            }
        }
        let _ = self.0.write_all(b"\n");
        None
    }
}
