//! One file for each agent: its carrier, its hook, its own rules, and what `rtk init` writes.

mod antigravity;
mod claude;
mod cline;
mod codex;
mod copilot;
mod crush;
mod cursor;
mod droid;
mod gemini;
mod grok;
mod hermes;
mod kilo;
mod launcher;
pub mod opencode;
mod pi;
mod qwen;
mod rules_only;
mod trae;
mod vibe;

use std::path::PathBuf;

use super::host::{self, Host, Protocol, Request};
use super::results::ResultHook;
use super::scripts::Scripts;
use super::settings::Edits;
use super::setup::Setup;
use super::version::Loads;
use crate::Result;
use crate::agent::Agent;
use crate::compact::Memory;

pub fn of(agent: Agent) -> &'static Integration {
    match agent {
        Agent::Antigravity => &antigravity::ANTIGRAVITY,
        Agent::Claude => &claude::CLAUDE,
        Agent::Cline => &cline::CLINE,
        Agent::Codex => &codex::CODEX,
        Agent::Copilot => &copilot::COPILOT,
        Agent::Crush => &crush::CRUSH,
        Agent::Cursor => &cursor::CURSOR,
        Agent::Droid => &droid::DROID,
        Agent::Gemini => &gemini::GEMINI,
        Agent::Grok => &grok::GROK,
        Agent::Hermes => &hermes::HERMES,
        Agent::Kilo => &kilo::KILO,
        Agent::Kilocode => &rules_only::KILOCODE,
        Agent::Kimi => &rules_only::KIMI,
        Agent::Omp => &pi::OMP,
        Agent::OpenCode => &opencode::OPENCODE,
        Agent::Pi => &pi::PI,
        Agent::Qwen => &qwen::QWEN,
        Agent::Trae => &trae::TRAE,
        Agent::Vibe => &vibe::VIBE,
        Agent::Windsurf => &rules_only::WINDSURF,
    }
}

/// The model's own text, in the script that the agent gives its tool shell.
pub fn typed_command(agent: Agent, script: &str) -> &str {
    (agent == Agent::Gemini).then(|| gemini::unwrapped(script)).flatten().unwrap_or(script)
}

/// In a tool command: what the agent's model holds at this moment, if that can be known.
pub fn memory(agent: Agent) -> fn() -> Option<Memory> {
    if agent == Agent::Codex { codex::rollout::memory } else { || None }
}

/// Adds files to an install, or takes them out in an uninstall.
type Edit = fn(&mut Edits, &Setup) -> Result<()>;

pub struct Integration {
    /// Where `rtk init` writes.
    pub scope: Scope,
    /// `rtk init` takes `--NAME` as well as `--agent NAME`.
    pub has_flag: bool,
    /// The hook or plugin that rewrites commands.
    pub hook: Option<Edit>,
    /// The text that tells the model about rtk.
    pub instructions: Option<Edit>,
    /// What the user must know after `rtk init`, in place of "restart it".
    pub advice: Option<&'static str>,
    /// The forms of JSON in which it calls `rtk hook`. A plugin calls `rtk rewrite` instead.
    pub protocols: &'static [Protocol],
    /// Reads its own rules.
    pub host: fn(&Request) -> Box<dyn Host>,
    pub carrier: Option<Carrier>,
    pub results: Option<ResultHook>,
    /// Set if some of its versions would not load the install.
    pub loads: Option<Loads>,
}

/// What an agent's file need not say.
const PLAIN: Integration = Integration {
    scope: Scope::Project(""),
    has_flag: false,
    hook: None,
    instructions: None,
    advice: None,
    protocols: &[],
    host: host::plugin,
    carrier: None,
    results: None,
    loads: None,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The agent's own folder, with or without `-g`.
    User,
    /// The same, but `-g` must say so.
    Global,
    /// This folder of the project, with or without `-g`.
    Project(&'static str),
    /// With `-g` the agent's folder, and else this one of the project.
    Either(&'static str),
}

/// How an install gets the links onto the PATH of tool commands.
pub struct Carrier {
    /// Adds the entry and the scripts to an install, or takes them out in an uninstall.
    pub edit: fn(&mut Edits, Scripts) -> Result<()>,
    /// Whether the agent's settings have the entry.
    pub has_entry: fn() -> Result<bool>,
    /// For an agent started here and now.
    pub obstacle: fn() -> Result<Option<Obstacle>>,
    pub check: Check,
    pub login: Login,
}

/// What checks the text of a command against rtk's rules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Check {
    /// A hook or plugin that `edit` adds, and that calls `rtk shim check`.
    Registered,
    /// The tool shell, as it reads the carrier.
    InShell,
    /// The plugin that rewrites commands. The links then only bring rules into scripts.
    Rewriter,
}

/// What a login shell has to do with the PATH of tool commands.
#[derive(Clone, Copy)]
pub enum Login {
    Nothing,
    /// They get the PATH of this one.
    Replaces(fn() -> PathBuf),
    /// The PATH of a bash is merged into the agent's. The carrier knows that shell by this command.
    Merges(&'static str),
}

/// Something outside rtk's files that keeps an installed carrier from running.
pub struct Obstacle {
    pub why: String,
    pub fix: String,
}
