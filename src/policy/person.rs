//! Asks a person, and never an agent.

use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::time::Duration;

use crate::agent::Agent;
use crate::reader::{stamp, witness};
use crate::sys::{Pid, places, process, terminal};
use crate::{Error, Result};
use terminal::Terminal;

const PATIENCE: Duration = Duration::from_secs(60);

/// Fails anywhere under an agent. `verb` is what only a person may do.
pub fn refuse_agent(verb: &str) -> Result<()> {
    if is_under_agent() { Err(refusal(verb)) } else { Ok(()) }
}

/// Fails in an agent's tool shell, but not in its hooks.
pub fn refuse_tool_shell(verb: &str) -> Result<()> {
    if is_in_tool_shell() { Err(refusal(verb)) } else { Ok(()) }
}

fn refusal(verb: &str) -> Error {
    Error::new(format!("an agent's shell cannot {verb} for itself"))
        .hint("a person runs this in a terminal of their own")
}

fn is_under_agent() -> bool {
    witness::under_agent()
        || is_in_tool_shell()
        || witness::agent_process().is_some_and(|(_, pid)| shares_home(pid))
}

/// `env -u` hides a marker from this process, but not from its ancestors.
fn is_in_tool_shell() -> bool {
    let ancestors = process::ancestors().take(64);
    has_tool_marker(|name| env::var_os(name))
        || ancestors
            .filter(|&pid| shares_home(pid))
            .any(|pid| has_tool_marker(|name| witness::variable_of(pid, name)?))
}

fn has_tool_marker(variable: impl Fn(&str) -> Option<OsString>) -> bool {
    let is_claude_hook =
        variable("AI_AGENT").is_some_and(|role| role.as_encoded_bytes().ends_with(b"_harness"));
    let agents = Agent::ALL.into_iter().filter(|&agent| agent != Agent::Claude || !is_claude_hook);
    let mut markers = agents.filter_map(Agent::marker).chain([stamp::VARIABLE]);
    markers.any(|name| variable(name).is_some_and(|value| !value.is_empty()))
}

/// Under another HOME, as in a test suite, trust and approvals are not those that the agent runs under.
fn shares_home(pid: Pid) -> bool {
    witness::variable_of(pid, places::HOME).is_some_and(|home| home == env::var_os(places::HOME))
}

pub struct Person(Terminal);

impl Person {
    /// Some agents run commands on a terminal, so a terminal alone proves nothing.
    pub fn at_terminal() -> Option<Self> {
        let is_attended =
            io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
        (is_attended && !is_under_agent()).then(Terminal::in_foreground)?.map(Self)
    }

    /// Silence is no. The command's own stdin is not read.
    pub fn agrees(&mut self, question: &str) -> bool {
        let answer = self.0.ask(&format!("rtk: {} [y/N] ", printable(question)), PATIENCE);
        answer.is_some_and(|answer| ["y", "yes"].contains(&answer.trim().to_ascii_lowercase().as_str()))
    }
}

/// Escapes what could redraw the terminal, and so hide what a person agrees to.
pub fn printable(text: &str) -> String {
    let is_hidden = |c: char| {
        c.is_control() && c != '\t' || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars().map(|c| if is_hidden(c) { c.escape_default().to_string() } else { c.into() }).collect()
}
