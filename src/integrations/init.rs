//! `rtk init`: each agent's hook, plugin or rules file.

use std::fs;
use std::path::{Path, PathBuf};

use super::agents::{self, Scope};
use super::results::Place;
use super::settings::Edits;
use super::setup::{Setup, project};
use crate::agent::Agent;
use crate::config::trust;
use crate::policy::person;
use crate::{Context, Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// In the agent's own folder rather than in the project.
    pub global: bool,
    pub hook: bool,
    /// The user adds the hook by hand, so only the instructions for it are planned.
    pub hook_by_hand: bool,
    pub instructions: bool,
}

/// The command that installs it.
pub fn command(agent: Agent, global: bool) -> String {
    let scope = if global { " -g" } else { "" };
    match agent {
        Agent::Claude => format!("rtk init{scope}"),
        _ if agents::of(agent).has_flag => format!("rtk init{scope} --{}", agent.name()),
        _ => format!("rtk init{scope} --agent {}", agent.name()),
    }
}

/// What the user must know or do after an install.
pub fn advice(agent: Agent, options: Options) -> String {
    if agent == Agent::Claude && !(options.global && options.hook) {
        return "No hook is installed, so the model is asked to type `rtk`. `rtk init -g` installs one."
            .into();
    }
    special_advice(agent)
        .map_or_else(|| format!("Restart {} and try `git status`.", agent.title()), Into::into)
}

pub fn special_advice(agent: Agent) -> Option<&'static str> {
    agents::of(agent).advice
}

/// Adds one agent's files to the plan, or takes them out if it is an uninstall.
pub fn plan(plan: &mut Edits, agent: Agent, options: Options) -> Result<()> {
    plan_in(plan, agent, options, None)
}

/// As `plan`, where the project may be another than the current folder.
pub fn plan_in(plan: &mut Edits, agent: Agent, options: Options, root: Option<&Path>) -> Result<()> {
    let (integration, setup) = (agents::of(agent), plan_own(plan, agent, options, root)?);
    // In a project, Claude Code gets instructions alone.
    let has_hook = options.hook && !options.hook_by_hand && (setup.global || agent != Agent::Claude);
    let Some(results) = integration.results.as_ref().filter(|_| has_hook) else { return Ok(()) };
    if !setup.global {
        return results.plan(plan, &Place::of_project(agent, setup.folder), || false);
    }
    let has_carrier = || integration.carrier.as_ref().is_some_and(|it| (it.has_entry)().unwrap_or(false));
    results.plan(plan, &Place::of_user(agent)?, has_carrier)
}

/// The files that it does not share with a carrier.
fn plan_own(plan: &mut Edits, agent: Agent, options: Options, root: Option<&Path>) -> Result<Setup> {
    let (integration, global) = (agents::of(agent), options.global);
    let folder = match (integration.scope, global) {
        (Scope::Global, false) => {
            let what = if integration.protocols.is_empty() { "plugin" } else { "hook" };
            let undo = if plan.is_install() { "" } else { " --uninstall" };
            let (title, command) = (agent.title(), command(agent, true));
            return Err(Error::new(format!("{title} {what} is global-only. Use: {command}{undo}")));
        }
        (Scope::Project(folder), _) | (Scope::Either(folder), false) => {
            root.map_or_else(project, |root| Ok(root.into()))?.join(folder)
        }
        _ => agent.home()?,
    };
    plan.set_owner(&format!("init:{}", agent.name()));
    let setup = Setup { agent, folder, global, has_hook: options.hook };
    let hook = integration.hook.filter(|_| options.hook && !options.hook_by_hand);
    let instructions = integration.instructions.filter(|_| options.instructions);
    hook.into_iter().chain(instructions).try_for_each(|edit| edit(plan, &setup)).map(|()| setup)
}

/// Trusts the files of filters that apply here, and names them.
pub fn trust_filters() -> Result<Vec<PathBuf>> {
    person::refuse_agent("trust")?;
    let mut files = trust::files_here();
    files.retain(|path| path.ends_with("filters.toml") && path.is_file());
    for path in &files {
        trust::grant(path, &fs::read(path).context(path.display())?)?;
    }
    Ok(files)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Installed {
    pub agent: Agent,
    /// The hook's or plugin's file, or the rules file of an agent that has neither.
    pub path: PathBuf,
    pub global: bool,
    /// False for instructions alone.
    pub has_hook: bool,
    /// Whether installing again would leave it as it is.
    pub current: bool,
    /// The command that brings it up to date.
    pub fix: String,
}

impl Installed {
    /// Those that write it anew, with instructions only if it has them.
    pub fn options(&self) -> Options {
        let options =
            Options { global: self.global, hook: self.has_hook, hook_by_hand: true, instructions: true };
        let mut removal = Edits::uninstall("");
        let instructions =
            plan_own(&mut removal, self.agent, options, None).is_ok() && !removal.changes().is_empty();
        Options { hook_by_hand: false, instructions, ..options }
    }
}

/// The installs in the user's folders and in the current project.
pub fn installed() -> Vec<Installed> {
    // Some agents share a file of instructions. Its block counts for the first that is found.
    let (mut found, mut instructed) = (Vec::new(), Vec::new());
    for agent in Agent::ALL {
        let integration = agents::of(agent);
        let scopes: &[bool] = match integration.scope {
            Scope::Either(_) => &[true, false],
            scope => &[scope == Scope::Global],
        };
        for &global in scopes {
            let [hooked, rules] = [true, false].map(|hook| probe(agent, global, hook));
            let is_install = |rules: &Installed| {
                (integration.hook.is_none() || agent == Agent::Claude) && !instructed.contains(&rules.path)
            };
            // In the home folder, a project's files are the user's.
            let is_new = |one: &Installed| !found.iter().any(|old: &Installed| old.path == one.path);
            if let Some(install) = hooked.or_else(|| rules.clone().filter(is_install)).filter(is_new) {
                found.push(install);
                instructed.extend(rules.map(|rules| rules.path));
            }
        }
    }
    found
}

pub fn has_hook(agent: Agent) -> bool {
    [true, false].into_iter().any(|global| probe(agent, global, true).is_some())
}

pub fn has_users_hook(agent: Agent) -> bool {
    probe(agent, true, true).is_some()
}

/// The hook, or else the instructions. Something is installed when an uninstall would change a file.
fn probe(agent: Agent, global: bool, hook: bool) -> Option<Installed> {
    let options = Options { global, hook, hook_by_hand: false, instructions: !hook };
    let mut removal = Edits::uninstall("");
    plan_own(&mut removal, agent, options, None).ok()?;
    let path = removal.changes().into_iter().next()?.path;
    let mut update = Edits::install("");
    Some(Installed {
        agent,
        path,
        global,
        has_hook: hook,
        current: plan(&mut update, agent, options).is_ok() && update.changes().is_empty(),
        fix: command(agent, global) + if global && !hook { " --claude-md" } else { "" },
    })
}
