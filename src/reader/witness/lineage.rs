//! The nearest agent among a process's ancestors, and the child of it that the process descends from.

use std::ffi::{OsStr, OsString};
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt};

use crate::agent::Agent;
use crate::sys::descriptors::{self, STDERR, STDOUT};
use crate::sys::{Pid, os};

pub struct Lineage {
    pub agent: Agent,
    pub agent_pid: Pid,
    /// The tool shell, or the last command of one, which takes the shell's place.
    pub root: Pid,
}

pub fn own_pid() -> Pid {
    std::process::id() as Pid
}

/// A variable as the process got it. The outer `None` means that this cannot be seen.
pub fn variable_of(pid: Pid, name: &str) -> Option<Option<OsString>> {
    let value = |entry: &OsString| {
        Some(
            OsStr::from_bytes(entry.as_bytes().strip_prefix(name.as_bytes())?.strip_prefix(b"=")?).to_owned(),
        )
    };
    Some(os::environment(pid)?.iter().find_map(value))
}

impl Lineage {
    pub fn of(pid: Pid) -> Option<Self> {
        let parent = os::parent_of(pid)?;
        Self::of_pair(parent, pid).or_else(|| Self::of(parent))
    }

    /// `None` unless an agent is the process's own parent.
    pub fn of_child(root: Pid) -> Option<Self> {
        Self::of_pair(os::parent_of(root)?, root)
    }

    fn of_pair(agent_pid: Pid, root: Pid) -> Option<Self> {
        Some(Self { agent: Agent::of_process(&os::arguments(agent_pid)?)?, agent_pid, root })
    }

    /// In its sandbox, process 1 bears Codex's name and stands between the agent and the command.
    pub fn is_sandboxed(&self) -> bool {
        self.agent_pid == 1
            && os::arguments(1).is_some_and(|words| words[0].as_bytes().ends_with(b"codex-linux-sandbox"))
    }

    /// Agents give a tool command a session of its own and no input. Their hooks and MCP servers read a
    /// pipe, and most of their internal calls stay in the agent's session.
    pub fn is_tool_call(&self) -> bool {
        self.agent.is_marked() && os::leads_session(self.root) && os::reads_device(self.root)
    }

    /// Whether the agent is at the other end of `fd`. `None` when that cannot be seen.
    pub fn agent_reads(&self, fd: RawFd) -> Option<bool> {
        let metadata = descriptors::metadata(fd)?;
        match metadata.file_type() {
            kind if kind.is_fifo() => os::reads_pipe(self.agent_pid, fd),
            kind if kind.is_socket() => Some(os::socket_peer(fd)? == self.agent_pid),
            // A terminal that the agent opened for this command, so not the one that a person sees.
            kind if kind.is_char_device() => {
                let terminal = Some(metadata.rdev());
                Some(os::terminal_of(self.root) == terminal && os::terminal_of(self.agent_pid) != terminal)
            }
            _ => Some(false),
        }
    }

    /// Whether the root got this variable as the agent has it. `None` when that cannot be seen.
    pub fn root_inherits(&self, name: &str) -> Option<bool> {
        Some(variable_of(self.root, name)? == variable_of(self.agent_pid, name)?)
    }
}

/// A sandbox's first process keeps the outputs that the agent gave it.
pub fn is_sandbox_output(fd: RawFd) -> bool {
    let ours = descriptors::identity(fd);
    ours.is_some() && [STDOUT, STDERR].into_iter().any(|output| os::descriptor_of(1, output) == ours)
}
