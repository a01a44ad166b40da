//! `rtk doctor`: whether each agent's commands reach the shims, and if not, why.

mod agent;
mod probe;
mod setup;

use clap::ValueEnum;
use serde::Serialize;

use super::init::{Installed, Target};
use crate::agent::Agent;
use crate::config;
use crate::links::gaps;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Broken,
}

#[derive(Debug, Serialize)]
pub struct Check {
    /// `rtk`, `config`, `filters`, `links`, `PATH`, or an agent's name.
    pub subject: &'static str,
    pub status: Status,
    pub detail: String,
    pub fix: Option<String>,
}

impl Check {
    fn ok(subject: &'static str, detail: impl ToString) -> Self {
        Self { subject, status: Status::Ok, detail: detail.to_string(), fix: None }
    }

    fn broken(subject: &'static str, detail: impl ToString, fix: impl ToString) -> Self {
        Self { subject, status: Status::Broken, detail: detail.to_string(), fix: Some(fix.to_string()) }
    }
}

/// For an agent started from this environment, in this folder.
pub fn examine() -> Vec<Check> {
    let mut checks = setup::examine();
    let links_work = checks.iter().all(|check| check.status == Status::Ok || check.subject != "links");
    let hooks = super::init::installed();
    let found: Vec<Agent> = Agent::ALL.into_iter().filter(|agent| agent.is_found()).collect();
    checks.extend(rules_that_need_a_hook(&found, &hooks));
    checks.extend(found.iter().map(|&found| agent::examine(found, &hooks, links_work)));
    checks
}

fn rules_that_need_a_hook(found: &[Agent], hooks: &[Installed]) -> Vec<Check> {
    let lacks_hook = |name: &&str| !hooks.iter().any(|hook| hook.agent == *name && hook.has_hook);
    let without: Vec<&str> = found.iter().map(|agent| agent.name()).filter(lacks_hook).collect();
    let targets = without.iter().flat_map(|name| Target::from_str(name, false));
    let fix = targets.map(|target| target.command(true)).collect::<Vec<_>>().join(" && ");
    let check = |gap: String| match without[..] {
        [] => Check::ok("config", format!("{gap}; it holds in hooks")),
        _ => Check::broken("config", format!("{gap}; there is no hook in {}", without.join(", ")), &fix),
    };
    gaps::all(config::get()).into_iter().map(check).collect()
}
