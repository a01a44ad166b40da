//! Carriers put the links first on PATH for an agent's tool commands, and stamp.
//!
//! Each is a folder of shell scripts in the agent's own folder, and one entry in its settings that has
//! the tool shell read them. The scripts only decide when to ask `rtk shim carry`, which does the work.

pub mod carry;
mod claude;
mod codex;
mod copilot;
mod gemini;
pub mod launch;
mod opencode;
mod pi;
mod previous;
mod scripts;

use std::ffi::OsStr;
use std::path::PathBuf;

use previous::Previous;
use scripts::Scripts;

use super::settings::Edits;
use crate::agent::Agent;
use crate::call::file_name;
use crate::{Error, Result, catalog, user_filters};

/// Hermes has none: its file tools run through the model's own shell.
pub const AGENTS: [Agent; 6] =
    [Agent::Claude, Agent::Codex, Agent::Gemini, Agent::Copilot, Agent::OpenCode, Agent::Pi];

/// The scripts know a carrier's paths from the user's by this name.
const FOLDER: &str = "rtk-carrier";

/// Something outside rtk's files that keeps an installed carrier from running.
pub struct Obstacle {
    pub why: String,
    pub fix: String,
}

/// One agent's way in.
trait Carrier {
    /// Adds the entry and the scripts to an install, or takes them out in an uninstall.
    fn edit(&self, plan: &mut Edits, scripts: Scripts) -> Result<()>;

    /// Whether the agent's settings have the entry.
    fn has_entry(&self) -> Result<bool>;

    /// For an agent started here and now.
    fn obstacle(&self) -> Result<Option<Obstacle>>;
}

fn carrier(agent: Agent) -> Result<&'static dyn Carrier> {
    Ok(match agent {
        Agent::Claude => &claude::Claude,
        Agent::Codex => &codex::Codex,
        Agent::Gemini => &gemini::Gemini,
        Agent::Copilot => &copilot::Copilot,
        Agent::OpenCode => &opencode::OpenCode,
        Agent::Pi => &pi::Pi,
        Agent::Hermes => {
            return Err(Error::new("Hermes has no carrier").hint("run `rtk init --agent hermes`"));
        }
    })
}

pub fn folder(agent: Agent) -> Result<PathBuf> {
    Ok(agent.home()?.join(FOLDER))
}

/// The edits that install the carrier, or bring it up to date.
pub fn install(agent: Agent) -> Result<Edits> {
    edit(agent, Edits::install)
}

pub fn uninstall(agent: Agent) -> Result<Edits> {
    edit(agent, Edits::uninstall)
}

fn edit(agent: Agent, begin: fn(&str) -> Edits) -> Result<Edits> {
    let mut plan = begin(&format!("shim:{}", agent.name()));
    carrier(agent)?.edit(&mut plan, Scripts::new(folder(agent)?)?)?;
    Ok(plan)
}

pub fn obstacle(agent: Agent) -> Result<Option<Obstacle>> {
    carrier(agent)?.obstacle()
}

pub fn is_installed(agent: &str) -> bool {
    Agent::named(agent).is_some_and(|agent| {
        folder(agent).is_ok_and(|folder| folder.join(scripts::LINKS).is_file())
            && carrier(agent).and_then(Carrier::has_entry).unwrap_or(false)
    })
}

/// Whether the agent's tool shell will find a link when it looks `program` up.
pub fn reaches(agent: &str, program: &OsStr) -> bool {
    let is_linked = |name: &str| {
        catalog::tool(name).is_some()
            || crate::links::named_tools()
                .into_iter()
                .chain(user_filters::named_tools())
                .any(|tool| tool == name)
    };
    program == file_name(program)
        && is_installed(agent)
        && Agent::named(agent).is_some_and(|agent| matches!(obstacle(agent), Ok(None)))
        && program.to_str().is_some_and(is_linked)
}

/// Whether a path or a command is a carrier's.
fn is_ours(text: &str) -> bool {
    text.contains("/rtk-carrier")
}
