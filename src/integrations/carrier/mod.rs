//! Carriers put the links first on PATH for an agent's tool commands, and stamp.
//!
//! Each is a folder of shell scripts in the agent's own folder, and one entry in its settings that has
//! the tool shell read them. The scripts only decide when to ask `rtk shim carry`, which does the work.

pub mod by_init;
pub mod carry;
pub mod launch;
pub mod relay;

use std::path::PathBuf;

use super::agents::{self, Carrier, Check, Obstacle};
use super::init;
use super::results::Place;
use super::scripts::{self, Scripts};
use super::settings::Edits;
use crate::agent::Agent;
use crate::sys::process::POWERSHELL_IS_USUAL;
use crate::{Error, Result, catalog, links, user_filters};

/// The agents that have a carrier.
pub fn agents() -> impl Iterator<Item = Agent> {
    Agent::ALL.into_iter().filter(|&agent| agents::of(agent).carrier.is_some())
}

pub fn of(agent: Agent) -> Result<&'static Carrier> {
    agents::of(agent)
        .carrier
        .as_ref()
        .ok_or_else(|| Error::new(format!("{} cannot use the links", agent.title())))
}

pub fn folder(agent: Agent) -> Result<PathBuf> {
    Ok(agent.home()?.join(scripts::FOLDER))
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
    (of(agent)?.edit)(&mut plan, Scripts::new(folder(agent)?)?)?;
    if let Some(results) = &agents::of(agent).results {
        results.plan(&mut plan, &Place::of_user(agent)?, || init::has_users_hook(agent))?;
    }
    Ok(plan)
}

pub fn obstacle(agent: Agent) -> Result<Option<Obstacle>> {
    if POWERSHELL_IS_USUAL && ![Agent::Claude, Agent::OpenCode].contains(&agent) {
        let why = "on this system its commands do not meet the links".into();
        return Ok(Some(Obstacle {
            why,
            fix: "rtk init, which has the model type `rtk` before a command".into(),
        }));
    }
    (of(agent)?.obstacle)()
}

pub fn is_installed(agent: Agent) -> bool {
    folder(agent).is_ok_and(|folder| folder.join(scripts::LINKS).is_file())
        && of(agent).and_then(|carrier| (carrier.has_entry)()).unwrap_or(false)
}

/// Whether the text of the agent's commands is checked against the rules.
pub fn has_check(agent: Agent) -> bool {
    is_installed(agent) && folder(agent).is_ok_and(|folder| folder.join(scripts::CHECK).is_file())
}

/// Whether it has a carrier through which links compact.
pub fn compacts(agent: Agent) -> bool {
    of(agent).is_ok_and(|carrier| carrier.check != Check::Rewriter)
}

/// With a carrier that compacts: whether the agent's tool shell will find a link when it looks a program up.
pub fn reach(agent: Agent) -> Option<impl Fn(&str) -> bool> {
    (compacts(agent) && is_installed(agent) && matches!(obstacle(agent), Ok(None))).then(|| {
        let named = [links::named_tools(), user_filters::named_tools()].concat();
        move |name: &str| catalog::tool(name).is_some() || named.iter().any(|tool| tool == name)
    })
}
