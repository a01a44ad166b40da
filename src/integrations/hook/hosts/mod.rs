//! What each agent would say to a command, before and after a rewrite.

mod claude;
mod codex;
mod copilot;
mod gemini;
mod listed;
pub mod opencode;
mod others;

use serde_json::Value;

use super::launcher::AgentProcess;
use super::{Agent, Request, program_word};
use crate::agent::Agent as Process;
use crate::rewrite::{Rewrite, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objection {
    Asks,
    Denies,
}

/// The part of a rewrite that leaves the agent's verdict as it was.
pub enum Permit<'a> {
    /// With `approve`, only if the hook also approves the command.
    All {
        approve: bool,
    },
    Steps(Vec<&'a Step>),
}

impl<'a> Permit<'a> {
    const NONE: Self = Self::Steps(Vec::new());

    fn those(plan: &'a Rewrite, keep: impl Fn(&Step) -> bool) -> Self {
        Self::Steps(plan.steps.iter().filter(|step| keep(step)).collect())
    }
}

pub trait Host {
    /// What the user's rules hold against this call, seen without any `rtk` in front.
    fn objection(&self, step: &Step) -> Option<Objection>;

    fn permit<'a>(&self, request: &Request, plan: &'a Rewrite) -> Permit<'a>;

    /// Whether a hook can make the agent ask the user.
    fn can_prompt(&self) -> bool;

    /// The word that runs rtk in the agent's shell.
    fn program(&self) -> String {
        program_word()
    }
}

pub fn load(request: &Request) -> Box<dyn Host> {
    let own = |agent| AgentProcess::find().filter(|launcher| launcher.is(agent));
    match request.agent {
        // Copilot runs a project's Claude hooks too.
        Agent::Claude | Agent::Copilot => match AgentProcess::find() {
            Some(launcher) if launcher.is(Process::Copilot) => {
                Box::new(copilot::Copilot::load(request, &launcher))
            }
            launcher if request.agent == Agent::Claude => Box::new(claude::Claude::load(request, launcher)),
            _ => Box::new(others::vs_code(request)),
        },
        Agent::Codex => Box::new(codex::load(request, own(Process::Codex))),
        Agent::Gemini => Box::new(gemini::load(request, own(Process::Gemini))),
        Agent::Opencode => Box::new(opencode::OpenCode::load(request)),
        Agent::Cursor => Box::new(others::cursor(request)),
        Agent::Droid => Box::new(others::droid(request)),
        Agent::Vibe => Box::new(others::vibe(request)),
        Agent::Antigravity => Box::new(others::Antigravity),
        Agent::Trae => Box::new(listed::Listed::default()),
        Agent::Pi | Agent::Hermes => Box::new(others::plugin()),
    }
}

/// A string, or the strings of a list.
fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

/// What `NAME(...)` holds.
fn inside<'a>(rule: &'a str, name: &str) -> Option<&'a str> {
    rule.trim().strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')
}
