//! All of one agent's set-up, by every way in: what `rtk install` and `rtk uninstall` change.

use std::path::{Path, PathBuf};

use super::agents::opencode::shell_tool;
use super::agents::{self, Scope};
use super::carrier;
use super::init::{self, Installed, Options};
use super::results::Place;
use super::settings::Edits;
use super::setup::project;
use crate::agent::Agent;
use crate::{Result, files};

/// How far below a project's root `rtk init` writes.
const DEEPEST: usize = 5;

/// Whether it reads rtk's files only from a project, so that an install for the user cannot reach it.
pub fn needs_project(agent: Agent) -> bool {
    let integration = agents::of(agent);
    integration.carrier.is_none() && matches!(integration.scope, Scope::Project(_))
}

/// Whether its best is a hook or instructions: it has no carrier, or one for which the hook must stand in.
pub fn needs_hook(agent: Agent) -> bool {
    agents::of(agent).carrier.is_none()
        || matches!(carrier::obstacle(agent), Ok(Some(obstacle)) if obstacle.fix == init::command(agent, true))
}

/// Installs or removes the carrier alone.
pub fn links(agent: Agent, installing: bool) -> Result<Edits> {
    let mut plan = if installing { carrier::install(agent)? } else { carrier::uninstall(agent)? };
    carrier::by_init::disown(&mut plan, agent).map(|()| plan)
}

/// Gives the agent the best that it supports, and brings all else that it has up to date.
pub fn best(agent: Agent, installed: &[Installed]) -> Result<Edits> {
    let integration = agents::of(agent);
    let mut plan = if integration.carrier.is_some() { links(agent, true)? } else { Edits::install("init") };
    let own: Vec<&Installed> = installed.iter().filter(|one| one.agent == agent).collect();
    own.iter().try_for_each(|one| init::plan(&mut plan, agent, one.options()))?;
    let options = everything(matches!(integration.scope, Scope::Global | Scope::Either(_)));
    if needs_hook(agent) && !own.iter().any(|one| one.global == options.global && one.has_hook) {
        init::plan(&mut plan, agent, options)?;
    }
    if agent == Agent::OpenCode && shell_tool::is_installed() {
        shell_tool::plan(&mut plan, shell_tool::has_dock())?;
    }
    Ok(plan)
}

/// Takes out all that rtk has put in the agent's folder, and in projects.
pub fn removal(agent: Agent) -> Result<Edits> {
    let (integration, recorded) = (agents::of(agent), recorded(agent));
    let mut plan = Edits::uninstall("init");
    if integration.carrier.is_some() {
        match links(agent, false) {
            Ok(links) => plan = links,
            Err(error) if carrier::folder(agent)?.exists() => return Err(error),
            Err(_) => {}
        }
    }
    // A file that cannot be read must not keep the other parts. If rtk wrote to it, `left_behind` names it.
    let mut remove = |part: &dyn Fn(&mut Edits) -> Result<()>| {
        part(&mut Edits::uninstall("")).map_or(Ok(()), |()| part(&mut plan))
    };
    if !matches!(integration.scope, Scope::Project(_)) {
        remove(&|plan| init::plan(plan, agent, Options { instructions: false, ..everything(true) }))?;
        remove(&|plan| init::plan(plan, agent, Options { hook_by_hand: true, ..everything(true) }))?;
    }
    if let Some(results) = &integration.results {
        remove(&|plan| results.plan(plan, &Place::of_user(agent)?, || false))?;
    }
    if agent == Agent::OpenCode {
        remove(&|plan| shell_tool::plan(plan, true))?;
    }
    if matches!(integration.scope, Scope::Project(_) | Scope::Either(_)) {
        let here = project().ok().filter(|here| !files_in(agent, here).is_empty());
        let elsewhere = recorded.iter().filter_map(|(file, _)| {
            let mut folders = file.ancestors().skip(1).take(DEEPEST);
            folders.find(|folder| files_in(agent, folder).contains(file))
        });
        for root in here.as_deref().into_iter().chain(elsewhere) {
            init::plan_in(&mut plan, agent, everything(false), Some(root))?;
        }
    }
    // This also reaches a folder that the agent's variable named at the time of the install.
    for (file, owner) in &recorded {
        plan.lend(owner, |plan| plan.release(file))?;
    }
    Ok(plan)
}

/// After a removal: a file that rtk wrote to and could not restore, and that still names it.
pub fn left_behind(agent: Agent) -> Option<PathBuf> {
    let mut files = recorded(agent).into_iter().map(|(file, _)| file);
    files.find(|file| files::read_text(file).is_ok_and(|text| text.contains("rtk")))
}

fn everything(global: bool) -> Options {
    Options { global, hook: true, hook_by_hand: false, instructions: true }
}

/// The files that installs for this agent have changed, each with the install's name.
fn recorded(agent: Agent) -> Vec<(PathBuf, String)> {
    let is_its = |owner: &str| owner.split_once(':').is_some_and(|(_, name)| name == agent.name());
    Edits::uninstall("").recorded().filter(|(_, owner)| is_its(owner)).collect()
}

/// The files of the project at `root` that hold something of this agent's install.
fn files_in(agent: Agent, root: &Path) -> Vec<PathBuf> {
    let mut plan = Edits::uninstall("");
    let changes = init::plan_in(&mut plan, agent, everything(false), Some(root)).map(|()| plan.changes());
    changes.into_iter().flatten().map(|change| change.path).collect()
}
