//! The processes that a shell has started, and ending them.

use std::collections::HashMap;
use std::iter::successors;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::sys::signals::{self, SIGCONT, SIGHUP, SIGKILL, SIGTERM};
use crate::sys::{Moment, Pid, Process, process};

/// How long a process has to tidy up before it is killed.
const GRACE: Duration = Duration::from_millis(500);
/// A process of another user, or one stuck in the kernel, is given up on.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug)]
pub struct Tree {
    /// Also the number of the shell's session.
    pub shell: Pid,
    /// The parent of the shell, and of the daemons that have left it.
    pub keeper: Option<Pid>,
}

impl Tree {
    /// Everything below the keeper. With `since`, only what the shell has started after that moment:
    /// earlier background jobs are left out, with all their children.
    pub fn members(self, since: Option<Moment>) -> Vec<Pid> {
        let table: HashMap<Pid, Process> =
            process::candidates(self.shell, self.keeper).into_iter().map(|it| (it.pid, it)).collect();
        let is_member = |process: &&Process| {
            let line = successors(Some(*process), |it| table.get(&it.parent)).take(table.len());
            let mut inside =
                line.filter(|it| it.session == self.shell || Some(it.parent) == self.keeper).peekable();
            inside.peek().is_some()
                && since.is_none_or(|since| {
                    process.pid != self.shell
                        && inside.all(|it| it.pid == self.shell || it.started.is_after(since))
                })
        };
        let mut members: Vec<_> = table.values().filter(is_member).collect();
        // A script that got its signal after its child would go on to its next command.
        members.sort_by_key(|process| process.started);
        members.iter().map(|process| process.pid).collect()
    }

    /// Asks the members to end, kills those that don't, and returns when they are gone.
    pub fn sweep(self, since: Option<Moment>) {
        let mut members = self.members(since);
        // The shell goes first, or it would take its command's end as the cue for the next.
        if members.contains(&self.shell) {
            // An interactive shell ignores SIGTERM.
            end(vec![self.shell], SIGHUP, || process::find(self.shell).iter().map(|it| it.pid).collect());
            members.retain(|&pid| pid != self.shell);
        }
        end(members, SIGTERM, || self.members(since));
    }
}

fn end(mut pids: Vec<Pid>, politely: i32, left: impl Fn() -> Vec<Pid>) {
    let start = Instant::now();
    for &pid in &pids {
        signals::send(pid, politely);
        signals::send(pid, SIGCONT);
    }
    while !pids.is_empty() && start.elapsed() < PATIENCE {
        sleep(Duration::from_millis(5));
        pids = left();
        if start.elapsed() > GRACE {
            pids.iter().for_each(|&pid| signals::send(pid, SIGKILL));
        }
    }
}
