//! `rtk init -g` brings the carrier along for an agent that gets whole results, or anything, in no other way.

use std::path::PathBuf;

use crate::Result;
use crate::agent::Agent;
use crate::integrations::agents;
use crate::integrations::scripts::Scripts;
use crate::integrations::settings::Edits;

fn note(agent: Agent) -> Result<PathBuf> {
    Ok(super::folder(agent)?.join("installed-by-init"))
}

pub fn owns(agent: Agent) -> bool {
    note(agent).is_ok_and(|note| note.exists())
}

/// A carrier that the user has installed by itself is left as it is.
pub fn plan(plan: &mut Edits, agent: Agent) -> Result<()> {
    let integration = agents::of(agent);
    let is_needed = agent.needs_relay() || integration.hook.is_none() && integration.instructions.is_none();
    if !is_needed || !owns(agent) && (!plan.is_install() || super::is_installed(agent)) {
        return Ok(());
    }
    plan.set_owner(&format!("shim:{}", agent.name()));
    (super::of(agent)?.edit)(plan, Scripts::new(super::folder(agent)?)?)?;
    plan.file(&note(agent)?, "`rtk init --uninstall` removes this folder too.\n")
}

/// For `rtk shim install` and `uninstall`, after which the carrier is no longer that of `rtk init`.
pub fn disown(plan: &mut Edits, agent: Agent) -> Result<()> {
    plan.remove_file(&note(agent)?)
}
