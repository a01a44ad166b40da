//! The nearest agent among a process's ancestors, and the child of it that the process descends from.

use std::ffi::OsString;

use crate::agent::Agent;
use crate::sys::streams::{self, Kind, STDERR, STDOUT, Stream};
use crate::sys::{self, Pid, process};

pub struct Lineage {
    pub agent: Agent,
    pub agent_pid: Pid,
    /// The tool shell, or the last command of one, which takes the shell's place.
    pub root: Pid,
}

/// A variable as the process got it. The outer `None` means that this cannot be seen.
pub fn variable_of(pid: Pid, name: &str) -> Option<Option<OsString>> {
    let value = |entry: &OsString| {
        entry.as_encoded_bytes().strip_prefix(name.as_bytes())?.strip_prefix(b"=").map(sys::os_string)
    };
    Some(process::environment(pid)?.iter().find_map(value))
}

impl Lineage {
    pub fn of(pid: Pid) -> Option<Self> {
        let parent = process::parent_of(pid)?;
        Self::of_pair(parent, pid).or_else(|| Self::of(parent))
    }

    /// `None` unless an agent is the process's own parent.
    pub fn of_child(root: Pid) -> Option<Self> {
        Self::of_pair(process::parent_of(root)?, root)
    }

    fn of_pair(agent_pid: Pid, root: Pid) -> Option<Self> {
        Some(Self { agent: Agent::of_process(&process::arguments(agent_pid)?)?, agent_pid, root })
    }

    /// In its sandbox, process 1 bears Codex's name and stands between the agent and the command.
    pub fn is_sandboxed(&self) -> bool {
        self.agent_pid == 1
            && process::arguments(1)
                .is_some_and(|words| words[0].as_encoded_bytes().ends_with(b"codex-linux-sandbox"))
    }

    /// Agents give a tool command a session of its own and no input. Their hooks and MCP servers read a
    /// pipe, and most of their internal calls stay in the agent's session.
    pub fn is_tool_call(&self) -> bool {
        self.agent.has_tool_shell()
            && self.agent.is_marked()
            && process::leads_session(self.root)
            && process::reads_device(self.root)
    }

    /// Whether the agent is at the other end of `fd`. `None` when that cannot be seen.
    pub fn agent_reads(&self, fd: Stream) -> Option<bool> {
        match fd.kind()? {
            Kind::Pipe => process::reads_pipe(self.agent_pid, fd),
            Kind::Socket => Some(streams::socket_peer(fd)? == self.agent_pid),
            // A terminal that the agent opened for this command, so not the one that a person sees.
            Kind::Device(number) => {
                let terminal = Some(number);
                Some(
                    process::terminal_of(self.root) == terminal
                        && process::terminal_of(self.agent_pid) != terminal,
                )
            }
            Kind::File => Some(false),
        }
    }

    /// Whether the root got this variable as the agent has it. `None` when that cannot be seen.
    pub fn root_inherits(&self, name: &str) -> Option<bool> {
        // macOS hides the variables of its own shells. They pass on all but `_` as they got them.
        let passed_on = || (name != "_").then(|| std::env::var_os(name));
        Some(variable_of(self.root, name).or_else(passed_on)? == variable_of(self.agent_pid, name)?)
    }
}

/// A sandbox's first process keeps the outputs that the agent gave it.
pub fn is_sandbox_output(fd: Stream) -> bool {
    let ours = fd.identity();
    ours.is_some() && [STDOUT, STDERR].into_iter().any(|output| process::stream_of(1, output) == ours)
}
