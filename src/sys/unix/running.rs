//! A tool that runs as a child, and gets the signals that are meant for it.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::thread;
use std::time::{Duration, Instant};

use libc::{SIGCHLD, SIGWINCH};
use rustix::process::setpgid;

use super::bystander::Bystander;
use super::socket::Bell;
use super::streams::{self, Owned, Stream, Watch};
use super::{Program, file_name, native, process, signals};
use crate::Exit;
use crate::sys::Pid;

/// Most calls end sooner, and are spared a fork. Until then, a signal to the group may arrive twice.
const BYSTANDER_AFTER: Duration = Duration::from_millis(15);

/// `timeout` signals its child and then the whole group. The tool would take the two for one, as they come
/// at once, so this is how long a signal waits for its echo.
const ECHO: Duration = Duration::from_millis(20);

pub struct Running {
    pid: Pid,
    /// Under `timeout`, the tool leads a process group.
    has_group: bool,
    mailbox: &'static Bell,
    bystander: Option<Bystander>,
    /// When `serve` must be called though the watch has not woken.
    pub due: Option<Instant>,
    pub exit: Option<Exit>,
}

impl Running {
    /// Each group of the tool's streams leads to one of the pipes that this gives. On failure the tool has
    /// not started, and this process is as it was.
    pub fn start(program: &Program, groups: &[&[Stream]]) -> io::Result<(Self, Vec<File>)> {
        let pipes = groups.iter().map(|_| io::pipe()).collect::<io::Result<Vec<_>>>()?;
        let mailbox = signals::mailbox()?;
        let (has_group, mask) = (is_under_timeout(), signals::block_all());
        // While SIGCHLD is ignored, the system discards a child's status.
        let on_child = signals::set_action(SIGCHLD, libc::SIG_DFL);
        let restore = || (signals::set_action(SIGCHLD, on_child), signals::set_mask(&mask));
        let forked = process::fork(|| {
            for (group, (_, writer)) in groups.iter().zip(&pipes) {
                for stream in *group {
                    // SAFETY: `dup2` checks both numbers.
                    unsafe { libc::dup2(writer.as_raw_fd(), stream.0) };
                }
            }
            if has_group {
                let _ = setpgid(None, None);
            }
            native::die_with_parent();
            restore();
            program.exec()
        });
        let pid = forked.inspect_err(|_| _ = restore())?;
        signals::open_mailbox();
        let bystander = has_group.then(|| Bystander::start(Some(pid))).flatten();
        let due = (!has_group).then(|| Instant::now() + BYSTANDER_AFTER);
        let readers = pipes.into_iter().map(|(reader, _)| Owned::from(reader).into()).collect();
        Ok((Self { pid, has_group, mailbox, bystander, due, exit: None }, readers))
    }

    pub fn watch(&self) -> Watch {
        self.mailbox.watch()
    }

    /// Notes the tool's end, or passes signals on to it. Gives the last one that may have interrupted it.
    pub fn serve(&mut self, watch: &Watch) -> Option<i32> {
        let mut caught: Vec<i32> = Vec::new();
        if watch.woke() {
            caught.extend(self.mailbox.silence().into_iter().map(i32::from));
        }
        if self.exit.is_none() && caught.iter().any(|&signal| signal != SIGCHLD && signal != SIGWINCH) {
            thread::sleep(ECHO);
            caught.extend(self.mailbox.silence().into_iter().map(i32::from));
        }
        caught.sort_unstable();
        caught.dedup();
        if self.exit.is_none() && caught.contains(&SIGCHLD) {
            self.exit = process::reap(Some(self.pid), false).map(|(_, exit)| exit);
        }
        caught.retain(|&signal| signal != SIGCHLD);
        if self.exit.is_some() {
            (self.bystander, self.due) = (None, None);
        } else {
            caught.iter().for_each(|&signal| self.pass_on(signal));
        }
        if self.due.take_if(|due| *due <= Instant::now()).is_some() {
            self.bystander = Bystander::start(None);
        }
        caught.into_iter().rfind(|&signal| signal != SIGWINCH)
    }

    fn pass_on(&mut self, signal: i32) {
        if self.has_group {
            signals::send(self.pid, signal);
            signals::send(-self.pid, signal);
            return signals::send(-self.pid, libc::SIGCONT);
        }
        let went_to_group = self.bystander.as_mut().is_some_and(|bystander| bystander.also_got(signal));
        // SAFETY: `getpgid` takes any number. In a sandbox it may give 0, which rustix does not allow for.
        if !(went_to_group && unsafe { libc::getpgid(self.pid) == libc::getpgid(0) }) {
            signals::send(self.pid, signal);
        }
    }

    /// Leaves a process behind to copy from a pipe, out of reach of signals meant for the command.
    pub fn leave_relay(mut source: File, mut target: Stream) {
        let _ = process::fork(|| {
            let _ = (rustix::process::setsid(), std::env::set_current_dir("/"));
            streams::close_all_but(&[(&source).into(), target]);
            signals::ignore(&signals::RELAYED);
            io::copy(&mut source, &mut target).map_or(Exit::FAILURE, |_| Exit::SUCCESS)
        });
    }
}

/// `timeout` means its child to hear first: make fails in its clean-up if its own children end before that.
/// In a group of its own, the tool gets both signals from this process, in their order.
fn is_under_timeout() -> bool {
    // SAFETY: `getpgrp` has no preconditions.
    let leader = Some(process::parent()).filter(|&parent| parent == unsafe { libc::getpgrp() });
    leader.and_then(process::arguments).is_some_and(|words| {
        words.first().is_some_and(|name| ["timeout", "gtimeout"].iter().any(|it| file_name(name) == *it))
            && !words.iter().any(|word| word == "--foreground")
            && process::terminal_of(process::own()).is_none()
    })
}
