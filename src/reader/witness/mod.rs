//! Recognises a known agent's tool channel where no stamp names it.
//!
//! A false "model" corrupts data and a false "unknown" only costs tokens, so every doubt is unknown.
//! `CONTRIBUTING.md` lists the rules.

mod internal;
mod lineage;

use std::env;

pub use internal::is_internal_call;
pub use lineage::variable_of;
use lineage::{Lineage, is_sandbox_output};

use super::stamp::Stamp;
use crate::agent::Agent;
use crate::call::file_name;
use crate::sys::streams::{self, Kind, Stream};
use crate::sys::{Pid, process};

pub const CODEX_CALL: &str = "CODEX_TOOL_CALL_ID";
/// The name of the bash that stands between Droid and a tool shell.
const DROID_SUPERVISOR: &str = "factory-execute-supervisor";

pub fn is_model(fd: Stream) -> bool {
    // Outside agents this is all that runs: no process is looked at.
    let has_channel = |agent: Agent| !matches!(agent, Agent::Claude | Agent::Hermes) && agent.is_marked();
    is_claude_output(fd)
        || Agent::ALL.into_iter().any(has_channel)
            && Lineage::of(process::own()).is_some_and(|lineage| is_tool_channel(&lineage, fd))
}

/// Claude has each tool command append to a file of its own, in its sandbox too.
fn is_claude_output(fd: Stream) -> bool {
    Agent::Claude.is_marked()
        && streams::appended_file(fd).is_some_and(|file| {
            file.extension().is_some_and(|extension| extension == "output")
                && file.parent().is_some_and(|folder| folder.ends_with("tasks"))
                && file.iter().any(|folder| folder.as_encoded_bytes().starts_with(b"claude"))
        })
}

fn is_tool_channel(lineage: &Lineage, fd: Stream) -> bool {
    if lineage.is_sandboxed() {
        // A command may itself run `codex sandbox ... | cat`. Only the agent wraps it in a snapshot.
        let script = process::arguments(1).and_then(|mut words| words.pop());
        return env::var_os(CODEX_CALL).is_some()
            && script.is_some_and(|script| script.as_encoded_bytes().starts_with(b"__CODEX_SNAPSHOT"))
            && is_sandbox_output(fd);
    }
    // An agent that was itself started by a tool command passes that command's marker to all its children.
    let is_fresh = |marker| lineage.root_inherits(marker) == Some(false);
    let has_fresh_marker = || lineage.agent.marker().is_some_and(is_fresh);
    lineage.is_tool_call()
        && lineage.agent_reads(fd) == Some(true)
        && match lineage.agent {
            Agent::Codex => is_fresh(CODEX_CALL),
            Agent::Gemini | Agent::Qwen => has_fresh_marker() && !is_typed_into_gemini(lineage.root),
            Agent::Copilot => has_fresh_marker(),
            // Their internal calls have the marker too, and differ only in that no shell starts them.
            Agent::OpenCode | Agent::Kilo | Agent::Pi => {
                was_named_by_a_shell() && (is_fresh("_") || runs_script(lineage.root))
            }
            // Hermes runs its file tools through the model's own shell.
            _ => false,
        }
}

/// Gemini wraps a person's `!command` so as to learn its last working folder.
fn is_typed_into_gemini(shell: Pid) -> bool {
    let script = process::arguments(shell).and_then(|mut words| words.pop());
    script.is_some_and(|script| script.to_string_lossy().contains("__code=$?; pwd > "))
}

/// bash and zsh set `_` to the file that they start.
fn was_named_by_a_shell() -> bool {
    env::var_os("_").zip(crate::Call::own()).is_some_and(|(named, own)| file_name(&named) == own.tool())
}

fn runs_script(pid: Pid) -> bool {
    matches!(process::arguments(pid).as_deref(), Some([shell, flag, ..]) if shell.as_encoded_bytes().ends_with(b"sh") && flag == "-c")
}

/// Whether an agent started `shell` for a tool command, and reads what `output` is given.
/// The caller knows that the shell runs `-c`, and that no carrier has fired for this command yet.
pub fn is_tool_shell(shell: Pid, output: Stream) -> bool {
    let parent = process::parent_of(shell).and_then(process::arguments);
    match (Lineage::of_child(shell), parent) {
        (Some(lineage), _) if lineage.is_sandboxed() => is_sandbox_output(output),
        (Some(lineage), _) => lineage.is_tool_call() && lineage.agent_reads(output) != Some(false),
        (None, Some(parent)) if parent.get(3).is_some_and(|name| name == DROID_SUPERVISOR) => {
            let supervisor = process::parent_of(shell).and_then(Lineage::of_child);
            supervisor.is_some_and(|lineage| lineage.agent == Agent::Droid && lineage.is_tool_call())
        }
        (None, Some(parent)) => {
            Agent::Gemini.is_marked()
                && process::parent_of(shell) == Some(1)
                && parent.first().is_some_and(|program| file_name(program) == "bwrap")
                && is_sandbox_output(output)
        }
        // The sandbox of macOS hides the parent. These two agents mark nothing but tool commands.
        (None, None) => {
            process::SANDBOX_HIDES_PARENT
                && (env::var_os(CODEX_CALL).is_some() || Agent::Gemini.is_marked())
                && process::leads_session(shell)
                && process::reads_device(shell)
                && output.kind().is_some_and(|kind| kind != Kind::File)
        }
    }
}

/// Whether this ancestor was started by the same tool command as this call, and so is not the agent.
pub fn is_part_of_tool_command(ancestor: Pid) -> bool {
    Agent::ALL.into_iter().any(Agent::is_marked)
        && Lineage::of(process::own()).zip(Lineage::of(ancestor)).is_some_and(|(own, theirs)| {
            own.root == theirs.root && (own.is_tool_call() || own.is_sandboxed())
        })
}

/// The agent whose tool shell this call runs under.
pub fn agent() -> Option<&'static str> {
    let marked: Vec<Agent> = Agent::ALL.into_iter().filter(|agent| agent.is_marked()).collect();
    // One agent inside another has the markers of both.
    let nearest =
        || Lineage::of(process::own()).map(|lineage| lineage.agent).filter(|it| marked.contains(it));
    (marked.len() > 1).then(nearest).flatten().or(marked.first().copied()).map(Agent::name)
}

/// Whether an agent, and not a person, gave this command.
pub fn under_agent() -> bool {
    agent().is_some() || Stamp::inherited().is_some()
}

/// The name and process of the nearest agent among this process's ancestors, unless a sandbox hides it.
pub fn agent_process() -> Option<(&'static str, Pid)> {
    let lineage = Lineage::of(process::own()).filter(|lineage| !lineage.is_sandboxed())?;
    Some((lineage.agent.name(), lineage.agent_pid))
}

/// Whether the model's own script may parse its tool channel, as in Codex's code mode.
pub fn script_may_parse() -> bool {
    env::var_os(CODEX_CALL).is_some_and(|call| call.as_encoded_bytes().starts_with(b"exec-"))
}
