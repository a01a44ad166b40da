//! Processes: this one, those that it starts, and what can be seen of the others.

use std::env;
use std::ffi::OsString;
use std::iter::successors;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};

use windows_sys::Win32::System::Threading::{CREATE_BREAKAWAY_FROM_JOB, CREATE_NO_WINDOW};

pub use super::job::adopt_orphans;
pub use super::others::{
    arguments, environment, executable_of, find, holds_pipe, now, reads_device, reads_pipe, stream_of,
};
use super::{job, streams};
use crate::Exit;
use crate::sys::{Pid, Process};

pub const SANDBOX_HIDES_PARENT: bool = false;
/// They have 32 bits, not 8.
pub const WIDE_EXIT_CODES: bool = true;
/// Agents run their commands in PowerShell, and no other shell can be kept alive.
pub const POWERSHELL_IS_USUAL: bool = true;
/// Every system has it, and it takes a script after `-c`.
pub const SCRIPT_SHELL: &str = "powershell";

/// Windows needs nothing readied.
pub fn prepare() {}

pub fn own() -> Pid {
    std::process::id() as Pid
}

/// Zero once it has ended.
pub fn parent() -> Pid {
    parent_of(own()).unwrap_or(0)
}

pub fn parent_of(pid: Pid) -> Option<Pid> {
    Some(find(pid)?.parent).filter(|&parent| parent > 0)
}

/// This process's, the nearest first.
pub fn ancestors() -> impl Iterator<Item = Pid> {
    successors(parent_of(own()), |&pid| parent_of(pid))
}

/// There are no sessions.
pub fn leads_session(_: Pid) -> bool {
    false
}

/// One console cannot be told from another.
pub fn terminal_of(_: Pid) -> Option<u64> {
    None
}

/// This process's variables. `Path` is spelled as elsewhere, and each drive's hidden folder is left out.
pub fn variables() -> impl Iterator<Item = (OsString, OsString)> {
    let named = env::vars_os().filter(|(name, _)| !name.as_encoded_bytes().starts_with(b"="));
    named.map(|(name, value)| (if name.eq_ignore_ascii_case("PATH") { "PATH".into() } else { name }, value))
}

/// Starts rtk as its command line.
pub fn rtk(binary: &Path) -> Command {
    Command::new(binary)
}

/// Gives the child a console of its own, which no one sees, and no stream but those that it is given.
pub fn detached(command: &mut Command) -> &mut Command {
    streams::withhold_inherited();
    command
        .creation_flags(CREATE_NO_WINDOW | if job::may_break_away() { CREATE_BREAKAWAY_FROM_JOB } else { 0 })
}

/// All that may belong to a shell: its keeper's job, which stands for its session. It ends with the keeper.
pub fn candidates(shell: Pid, keeper: Option<Pid>) -> Vec<Process> {
    let members = keeper.into_iter().flat_map(job::members).filter(|&pid| Some(pid) != keeper);
    members.filter_map(find).map(|member| Process { session: shell, ..member }).collect()
}

pub(super) fn exit_of(status: ExitStatus) -> Exit {
    status.code().map_or(Exit::FAILURE, |code| Exit::Code(code as u32))
}

/// Waits for a child, and then calls `sweep` to end what it has left.
pub fn outlive(mut child: Child, sweep: impl FnOnce()) -> Exit {
    let exit = child.wait().map_or(Exit::FAILURE, exit_of);
    sweep();
    exit
}
