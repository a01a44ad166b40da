//! `rtk doctor`: whether each agent's commands reach the shims, and if not, why.

mod agent;
mod probe;
mod setup;

use serde::Serialize;

use super::init::{self, Installed};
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
    let hooks = init::installed();
    let found: Vec<Agent> =
        Agent::ALL.into_iter().filter(|agent| agent.is_witnessed() && agent.is_found()).collect();
    checks.extend(rules_that_need_a_hook(&found, &hooks));
    checks.extend(found.iter().map(|&found| agent::examine(found, &hooks, links_work)));
    checks
}

fn rules_that_need_a_hook(found: &[Agent], hooks: &[Installed]) -> Vec<Check> {
    let lacks_hook = |agent: &Agent| !hooks.iter().any(|hook| hook.agent == *agent && hook.has_hook);
    let lacking = found.iter().copied().filter(lacks_hook);
    let (without, fixes): (Vec<_>, Vec<_>) =
        lacking.map(|agent| (agent.name(), init::command(agent, true))).unzip();
    let fix = fixes.join(" && ");
    let check = |gap: String| match without[..] {
        [] => Check::ok("config", format!("{gap}; it holds in hooks")),
        _ => Check::broken("config", format!("{gap}; there is no hook in {}", without.join(", ")), &fix),
    };
    gaps::all(config::get()).into_iter().map(check).collect()
}
