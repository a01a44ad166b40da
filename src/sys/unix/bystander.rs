//! Tells a signal sent to the whole process group from one sent to the shim alone.
//!
//! The first has reached the tool already, and passing it on would deliver it twice: a second Ctrl-C makes
//! many tools skip their clean-up. Nothing in a signal says which it is, so a third member of the group,
//! with all signals blocked, is asked whether it got one too.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::{process, signals, streams};
use crate::Exit;
use crate::sys::Pid;

pub struct Bystander {
    pid: Pid,
    line: UnixStream,
}

impl Bystander {
    pub fn start() -> Option<Self> {
        let (line, mut far_end) = UnixStream::pair().ok()?;
        line.set_read_timeout(Some(Duration::from_millis(500))).ok()?;
        let mask = signals::block_all();
        let pid = process::fork(|| {
            streams::close_all_but(&[(&far_end).into()]);
            let mut signal = [0];
            while far_end.read_exact(&mut signal).is_ok() {
                let _ = far_end.write_all(&[signals::take_pending(signal[0].into()).into()]);
            }
            Exit::SUCCESS
        });
        signals::set_mask(&mask);
        Some(Self { pid: pid.ok()?, line })
    }

    pub fn also_got(&mut self, signal: i32) -> bool {
        let mut answer = [0];
        self.line.write_all(&[signal as u8]).and_then(|()| self.line.read_exact(&mut answer)).is_ok()
            && answer == [1]
    }
}

impl Drop for Bystander {
    fn drop(&mut self) {
        signals::send(self.pid, signals::SIGKILL);
        process::reap(Some(self.pid), true);
    }
}
