//! `rtk doctor`: what is set up, which rules are in force, and what keeps rtk from an agent.

mod agent;
mod rules;
mod setup;

pub use agent::{per_project, verdict};
use serde::Serialize;
pub use setup::examine as shared;

use super::{carrier, init};
use crate::agent::Agent;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    /// An agent that is here, and of which rtk cannot tell whether it is in use.
    Unused,
    Broken,
}

#[derive(Debug, Serialize)]
pub struct Check {
    /// `rtk`, `config`, `filters`, `links`, `PATH`, `rules`, `agents`, or an agent's name.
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
    let (mut checks, installed) = (shared(), init::installed());
    let links_work = checks.iter().all(|check| check.status == Status::Ok || check.subject != "links");
    let has_files =
        |agent: Agent| carrier::is_installed(agent) || installed.iter().any(|one| one.agent == agent);
    let found: Vec<Agent> = Agent::ALL.into_iter().filter(|&it| it.is_found() || has_files(it)).collect();
    checks.extend(rules::in_force());
    checks.extend(rules::that_need_a_hook(&found, &installed));
    let mut is_any_set_up = false;
    for &agent in &found {
        let verdict = verdict(agent, &installed, links_work);
        checks
            .extend(agent::parts(agent, &installed).into_iter().filter(|part| part.detail != verdict.detail));
        is_any_set_up |= has_files(agent) || verdict.status == Status::Ok;
        checks.push(verdict);
    }
    if found.is_empty() {
        let why = "no agent is set up, and none is on PATH or has a settings folder";
        checks.push(Check::broken("agents", why, "rtk install --agent NAME"));
    } else if !is_any_set_up {
        checks.push(Check::broken("agents", "no agent is set up", "rtk install"));
    }
    checks
}
