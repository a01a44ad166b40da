use std::ffi::OsString;
use std::io::{self, Write};

use clap::builder::PossibleValuesParser;

use crate::agent::Agent;
use crate::integrations::doctor::{self, Check, Status};
use crate::integrations::{agents, carrier, init, install, settings};
use crate::tool::resolve;
use crate::{Error, Exit, Result, links, paths, warn};

/// Set up the agents on this machine, each with the best that it supports
///
/// It also brings an earlier set-up up to date. With operands, as in `rtk install -m755 a b`, this is
/// the system's `install`.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk install\n  rtk install --agent claude,codex --dry-run")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    #[arg(hide = true, value_parser = agent_names())]
    name: Option<String>,
}

#[derive(clap::Args)]
pub struct Choice {
    /// Only these agents
    #[arg(long, value_delimiter = ',', value_name = "NAME", value_parser = agent_names())]
    agent: Vec<String>,
    /// Show what would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
}

fn agent_names() -> PossibleValuesParser {
    PossibleValuesParser::new(Agent::ALL.map(Agent::name).into_iter().chain(["all"]))
}

impl Choice {
    pub fn is_all(&self) -> bool {
        self.agent.is_empty() || self.agent.iter().any(|name| name == "all")
    }

    pub fn names(&self, agent: Agent) -> bool {
        self.agent.iter().any(|name| name == agent.name())
    }
}

/// Whether these words after `install` are for the system's program of that name.
pub fn is_for_the_system(words: &[OsString]) -> bool {
    let is_ours = |word: &OsString| {
        word == "--dry-run" || word == "--agent" || word.as_encoded_bytes().starts_with(b"--agent=")
    };
    let is_operand = |word: &OsString| word == "--" || !word.as_encoded_bytes().starts_with(b"-");
    // One operand is too few for that program, so `rtk install claude` means `--agent claude`.
    let is_agent = matches!(words, [word] if word.to_str().and_then(Agent::named).is_some());
    !is_agent && !words.first().is_some_and(is_ours) && words.iter().any(is_operand)
}

pub fn run(Args { mut choice, name }: Args) -> Result<Exit> {
    choice.agent.extend(name);
    let (_turn, installed) = (settings::take_turn(), init::installed());
    let has_files = |agent: Agent| installed.iter().any(|one| one.agent == agent);
    let is_chosen =
        |&agent: &Agent| choice.names(agent) || choice.is_all() && (agent.is_found() || has_files(agent));
    let agents: Vec<Agent> = Agent::ALL.into_iter().filter(is_chosen).collect();
    // A sandbox that can write nowhere falls back on this folder.
    let wants_links = agents.iter().any(|&agent| carrier::of(agent).is_ok())
        || links::installed().is_ok_and(|folder| paths::is_link_folder(&folder));
    if wants_links && !choice.dry_run {
        links::install(&resolve::search_path()).err().into_iter().for_each(warn);
    }
    if agents.is_empty() {
        return Err(Error::new("found no agent here").hint("name one, as in `rtk install --agent claude`"));
    }
    let (mut lines, mut exit, mut needs_restart) = (String::new(), Exit::SUCCESS, false);
    for agent in agents {
        let outcome = match install::needs_project(agent) && !choice.names(agent) && !has_files(agent) {
            true => Ok(format!("not set up: {}", doctor::per_project(agent))),
            false => set_up(agent, &installed, choice.dry_run, &mut needs_restart),
        };
        if outcome.is_err() {
            exit = Exit::FAILURE;
        }
        lines += &format!("{:<11} {}\n", agent.name(), outcome.unwrap_or_else(|error| error.to_string()));
    }
    if needs_restart {
        lines += "Restart the agents that are running. `rtk uninstall` undoes this.\n";
    }
    // Last, so that a closed pipe cannot stop the install half-way.
    write!(io::stdout(), "{lines}")?;
    if !choice.dry_run {
        doctor::shared().iter().filter(|check| check.status == Status::Broken).map(fault).for_each(warn);
    }
    Ok(exit)
}

/// Gives the agent's line, as an error if rtk will not work there.
fn set_up(agent: Agent, installed: &[init::Installed], dry_run: bool, changed: &mut bool) -> Result<String> {
    let failed = |error| Error::new(format!("not set up: {error}"));
    let plan = install::best(agent, installed).map_err(failed)?;
    if dry_run {
        let diff = plan.diff();
        return Ok(if diff.is_empty() {
            "up to date".into()
        } else {
            format!("would change:\n{}", diff.trim_end())
        });
    }
    let changes = plan.apply().map_err(failed)?;
    changes.iter().filter(|change| change.backup.is_some()).for_each(warn);
    *changed |= !changes.is_empty();
    let check = doctor::verdict(agent, &init::installed(), true);
    if check.status != Status::Ok {
        return Err(Error::new(format!("set up, but {}", fault(&check))));
    }
    let is_about_this = install::needs_hook(agent) || agents::of(agent).hook.is_none();
    let advice = init::special_advice(agent).filter(|_| is_about_this);
    Ok(match (changes.is_empty(), advice) {
        (true, _) => format!("up to date: {}", check.detail),
        (false, None) => format!("set up: {}", check.detail),
        (false, Some(advice)) => format!("set up: {}. {advice}", check.detail),
    })
}

fn fault(check: &Check) -> Error {
    check.fix.iter().fold(Error::new(&check.detail), Error::hint)
}
