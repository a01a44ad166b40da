//! Tells a signal sent to the whole process group from one sent to the shim alone.
//!
//! The first has reached the tool already, and passing it on would deliver it twice: a second Ctrl-C makes
//! many tools skip their clean-up. Nothing in a signal says which it is, so a third member of the group,
//! with all signals blocked, is asked whether it got one too.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::process::setpgid;

use super::{process, signals, streams};
use crate::Exit;
use crate::sys::Pid;

pub struct Bystander {
    pid: Pid,
    line: File,
}

impl Bystander {
    /// With the tool's own `group`, it stands there instead, and kills that group if the shim is killed.
    pub fn start(group: Option<Pid>) -> Option<Self> {
        // As files, since Codex's sandbox forbids the calls that are special to sockets.
        let (line, far_end) = UnixStream::pair().ok()?;
        let [line, mut far_end] = [line, far_end].map(|end| File::from(streams::Owned::from(end)));
        let leader = group.and_then(rustix::process::Pid::from_raw);
        // The tool may have yet to make its group.
        let _ = leader.map(|_| setpgid(leader, leader));
        let mask = signals::block_all();
        let pid = process::fork(|| {
            streams::close_all_but(&[(&far_end).into()]);
            let has_joined = leader.is_some() && setpgid(None, leader).is_ok();
            let mut signal = [0];
            while far_end.read_exact(&mut signal).is_ok() {
                let _ = far_end.write_all(&[signals::take_pending(signal[0].into()).into()]);
            }
            if has_joined {
                signals::send(0, signals::SIGKILL);
            }
            Exit::SUCCESS
        });
        signals::set_mask(&mask);
        Some(Self { pid: pid.ok()?, line })
    }

    pub fn also_got(&mut self, signal: i32) -> bool {
        let (mut answer, mask) = ([0], signals::block_all());
        let is_answered = self.line.write_all(&[signal as u8]).is_ok()
            && streams::Watch::readable(&self.line).wait(Some(Duration::from_millis(500))).woke()
            && self.line.read_exact(&mut answer).is_ok();
        signals::set_mask(&mask);
        is_answered && answer == [1]
    }
}

impl Drop for Bystander {
    fn drop(&mut self) {
        signals::send(self.pid, signals::SIGKILL);
        process::reap(Some(self.pid), true);
    }
}
