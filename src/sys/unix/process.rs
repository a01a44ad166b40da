//! Processes: this one, those that it starts, and what can be seen of the others.

pub use std::env::vars_os as variables;
use std::io;
use std::iter::{self, successors};
use std::os::unix::process::{CommandExt, parent_id};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::{Child, Command};

use rustix::io::retry_on_intr;
use rustix::process::{self, WaitOptions};

pub use super::native::{
    adopt_orphans, arguments, environment, executable_of, find, holds_pipe, now, reads_device, reads_pipe,
    stream_of,
};
use super::{native, signals, streams};
use crate::Exit;
use crate::sys::{Pid, Process};

pub const SANDBOX_HIDES_PARENT: bool = cfg!(target_os = "macos");
pub const WIDE_EXIT_CODES: bool = false;
pub const POWERSHELL_IS_USUAL: bool = false;
/// Every system has it, and it takes a script after `-c`.
pub const SCRIPT_SHELL: &str = "sh";

/// Readies this process for its own work, in ways that a tool does not inherit.
pub fn prepare() {
    streams::fill_closed_standard();
    signals::survive_size_limit();
}

pub fn own() -> Pid {
    std::process::id() as Pid
}

/// Zero where a sandbox hides it.
pub fn parent() -> Pid {
    parent_id() as Pid
}

pub fn parent_of(pid: Pid) -> Option<Pid> {
    Some(find(pid)?.parent).filter(|&parent| parent > 0)
}

/// This process's, the nearest first.
pub fn ancestors() -> impl Iterator<Item = Pid> {
    // In Claude Code's sandbox, /proc may number processes as the namespace around this one does.
    let listed = std::fs::read_link("/proc/self").ok().and_then(|name| name.to_str()?.parse().ok());
    let first = listed.filter(|&pid| pid != own()).map_or(Some(parent()), parent_of);
    successors(first.filter(|&parent| parent > 0), |&pid| parent_of(pid))
}

pub fn leads_session(pid: Pid) -> bool {
    find(pid).is_some_and(|process| process.session == pid)
}

pub fn terminal_of(pid: Pid) -> Option<u64> {
    find(pid)?.terminal
}

/// Starts rtk as its command line, whatever its file is called.
pub fn rtk(binary: &Path) -> Command {
    let mut command = Command::new(binary);
    command.arg0("rtk");
    command
}

/// Gives the child a session of its own, and every signal its default action.
pub fn detached(command: &mut Command) -> &mut Command {
    // SAFETY: these calls are safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            let _ = process::setsid();
            signals::reset();
            Ok(())
        })
    }
}

/// Runs `job` in a copy of this process, which must have one thread.
pub(super) fn fork(job: impl FnOnce() -> Exit) -> io::Result<Pid> {
    // SAFETY: with one thread, the copy's memory is consistent.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => {
            let exit = catch_unwind(AssertUnwindSafe(job)).unwrap_or(Exit::FAILURE);
            // SAFETY: the copy must not return into its parent's callers.
            unsafe { libc::_exit(exit.status()) }
        }
        child => Ok(child),
    }
}

/// All that may belong to a shell.
pub fn candidates(_shell: Pid, _keeper: Option<Pid>) -> Vec<Process> {
    native::pids().into_iter().filter_map(find).collect()
}

/// Waits for a child, and then calls `sweep` to end what it has left. Adopted orphans are reaped too.
pub fn outlive(child: Child, sweep: impl FnOnce()) -> Exit {
    let ended = iter::from_fn(|| reap(None, true)).find(|&(pid, _)| pid == child.id() as Pid);
    sweep();
    while reap(None, false).is_some() {}
    ended.map_or(Exit::FAILURE, |(_, exit)| exit)
}

/// A child that has ended, and how: this one, or any.
pub(super) fn reap(child: Option<Pid>, wait: bool) -> Option<(Pid, Exit)> {
    let options = if wait { WaitOptions::empty() } else { WaitOptions::NOHANG };
    let (pid, status) = retry_on_intr(|| match child.and_then(process::Pid::from_raw) {
        None => process::wait(options),
        child => process::waitpid(child, options),
    })
    .ok()??;
    let code = status.exit_status().map(|code| Exit::Code(code as u32));
    Some((pid.as_raw_pid(), code.or(status.terminating_signal().map(Exit::Signal))?))
}
