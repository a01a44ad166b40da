//! `rtk doctor`: whether each agent's commands reach the shims, and if not, why.

mod agent;
mod probe;
mod setup;

use serde::Serialize;

use super::carrier;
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

/// A permission holds wherever a command's text is checked. A rewrite needs a hook.
fn rules_that_need_a_hook(found: &[Agent], hooks: &[Installed]) -> Vec<Check> {
    let check = |gap: gaps::Gap| {
        let lacks = |agent: &Agent| {
            !hooks.iter().any(|hook| hook.agent == *agent && hook.has_hook)
                && (gap.is_rewrite || !carrier::has_check(*agent))
        };
        let fix = |agent| if gap.is_rewrite { init::command(agent, true) } else { agent::install(agent) };
        let lacking = found.iter().copied().filter(lacks);
        let (names, fixes): (Vec<_>, Vec<_>) = lacking.map(|agent| (agent.name(), fix(agent))).unzip();
        let detail = format!("{}; nothing else applies it in {}", gap.text, names.join(", "));
        match names.is_empty() {
            true => found.is_empty().then(|| Check::ok("config", &gap.text)),
            false => Some(Check::broken("config", detail, fixes.join(" && "))),
        }
    };
    gaps::all(config::get()).into_iter().filter_map(check).collect()
}
