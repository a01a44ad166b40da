use std::env;
use std::ffi::OsString;
use std::io::{self, Write};

use clap::builder::PossibleValuesParser;

use crate::agent::Agent;
use crate::call::{quote, quote_for_powershell};
use crate::compact::Request;
use crate::integrations::carrier::{self, carry, launch, relay};
use crate::integrations::{agents, check, hook, install, settings};
use crate::sys::Pid;
use crate::tool::resolve;
use crate::{Call, Error, Exit, Result, config, links, shim, warn};

/// Manage the links that stand in for your tools
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk shim install --agent claude")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Link every tool on PATH that rtk knows; with --agent, also have that agent use the links
    #[command(after_help = "Example:\n  rtk shim install --agent all --dry-run")]
    Install(Scope),
    /// Remove the links; with --agent, stop that agent from using them instead
    #[command(after_help = "Example:\n  rtk shim uninstall --agent codex")]
    Uninstall(Scope),
    /// Start an agent that uses the links, changing no settings
    #[command(after_help = "Example:\n  rtk shim launch -- gemini --yolo")]
    Launch {
        #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
        words: Vec<OsString>,
    },
    /// Print the shell code that puts the links first in an agent's shell
    #[command(hide = true, after_help = "Example:\n  rtk shim carry tool $$ 3>&1 4>&2")]
    Carry { role: carry::Role, shell: Pid },
    /// Run the shell that RTK_RELAY names, and compact its whole result
    #[command(hide = true, after_help = "Example:\n  RTK_RELAY=$_rtk_relay exec rtk shim relay")]
    Relay,
    /// Check the command in an agent's JSON on stdin against the rules
    #[command(hide = true, after_help = "Example:\n  rtk shim check claude <call.json")]
    Check { agent: String },
    /// Answer the result hook's JSON on stdin with the text that the model is to get
    #[command(hide = true, after_help = "Example:\n  rtk shim result copilot <result.json")]
    Result { agent: String },
    /// Print the link folder
    #[command(after_help = "Example:\n  ls \"$(rtk shim path)\"")]
    Path,
    /// Print the shell line that puts the link folder first on PATH
    #[command(after_help = "Example:\n  eval \"$(rtk shim env)\"")]
    Env,
    /// Show the links, and whether they are up to date and on PATH
    #[command(after_help = "Example:\n  rtk shim status")]
    Status,
    /// Run a command with the links on PATH, and its output taken as read by the model
    #[command(after_help = "Example:\n  rtk shim exec -- bash -c 'git status && cargo test'")]
    Exec {
        #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
        words: Vec<OsString>,
    },
}

#[derive(clap::Args)]
struct Scope {
    /// The agents; `all` takes those found here
    #[arg(long, value_delimiter = ',', value_name = "AGENT", value_parser = agent_names())]
    agent: Vec<String>,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

fn agent_names() -> PossibleValuesParser {
    PossibleValuesParser::new(carrier::agents().map(Agent::name).chain(["all"]))
}

impl Scope {
    fn agents(&self, counts_for_all: fn(Agent) -> bool) -> Vec<Agent> {
        let is_named = |name: &str| self.agent.iter().any(|named| named == name);
        let is_chosen = |&agent: &Agent| is_named(agent.name()) || is_named("all") && counts_for_all(agent);
        carrier::agents().filter(is_chosen).collect()
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let mut out = io::stdout();
    match args.action {
        Action::Install(scope) => return install(&mut out, &scope),
        Action::Uninstall(scope) if scope.agent.is_empty() => remove_links(&mut out, scope.dry_run)?,
        Action::Uninstall(scope) => {
            return edit_each(&mut out, &scope.agents(|_| true), false, scope.dry_run);
        }
        Action::Launch { words } => return Ok(launch::run(call(words)?)),
        Action::Carry { role, shell } => {
            out.write_all(&carry::code(role, shell)?).and_then(|()| out.flush())?
        }
        Action::Relay => return relay::run(),
        Action::Check { agent } => {
            let answer = Agent::named(&agent).and_then(|agent| check::answer_stdin(agent, hook::stand_in));
            answer.iter().try_for_each(|answer| writeln!(out, "{answer}"))?
        }
        Action::Result { agent } => {
            let hook = Agent::named(&agent).and_then(|agent| agents::of(agent).results.as_ref());
            let answer = hook.and_then(|hook| hook.answer_stdin(shortened));
            answer.iter().try_for_each(|answer| writeln!(out, "{answer}"))?
        }
        Action::Path => writeln!(out, "{}", links::installed()?.display())?,
        Action::Env if crate::sys::process::POWERSHELL_IS_USUAL => {
            let folder = quote_for_powershell(&format!("{};", links::installed()?.display()));
            writeln!(out, "$env:PATH = {folder} + $env:PATH")?
        }
        Action::Env => {
            writeln!(out, "export PATH={}:\"$PATH\"", quote(&links::installed()?.to_string_lossy()))?
        }
        Action::Status => status(&mut out)?,
        Action::Exec { words } => return Ok(shim::exec::run(call(words)?)),
    }
    Ok(Exit::SUCCESS)
}

fn shortened(request: &Request, output: &str) -> Option<String> {
    String::from_utf8(super::result::compacted(request, output.as_bytes())?)
        .ok()
        .filter(|text| text != output)
}

fn call(words: Vec<OsString>) -> Result<Call> {
    Call::from_words(words).ok_or_else(|| Error::new("no command given"))
}

fn install(out: &mut impl Write, scope: &Scope) -> Result<Exit> {
    let agents = scope.agents(Agent::is_found);
    if agents.is_empty() && !scope.agent.is_empty() {
        return Err(Error::new("found no agent here").hint("name one, as in `--agent claude`"));
    }
    if scope.dry_run {
        let (folder, changes) = (links::installed()?, links::pending(&resolve::search_path())?);
        let (new, gone) = (changes.linked.len(), changes.removed.len());
        // stdout is the diff alone.
        warn(format!("would make {new} links in {} and remove {gone}", folder.display()));
    } else {
        make_links(out)?;
    }
    let is_checked = !agents.is_empty() || carrier::agents().any(carrier::has_check);
    links::gaps::warnings(config::get(), is_checked).for_each(warn);
    edit_each(out, &agents, true, scope.dry_run)
}

/// One agent's unreadable settings do not hold up the others.
fn edit_each(out: &mut impl Write, agents: &[Agent], installing: bool, dry_run: bool) -> Result<Exit> {
    let (mut exit, _turn) = (Exit::SUCCESS, settings::take_turn());
    for &agent in agents {
        if let Err(error) = edit(out, agent, installing, dry_run) {
            warn(error);
            exit = Exit::FAILURE;
        }
    }
    Ok(exit)
}

fn edit(out: &mut impl Write, agent: Agent, installing: bool, dry_run: bool) -> Result<()> {
    let plan = install::links(agent, installing)?;
    if dry_run {
        return Ok(write!(out, "{}", plan.diff())?);
    }
    let (name, folder, changes) = (agent.name(), carrier::folder(agent)?, plan.apply()?);
    let outcome = match (installing, changes.is_empty()) {
        (true, true) => "up to date",
        (true, false) => "set up; it applies from the agent's next start",
        (false, true) => "nothing to remove",
        (false, false) => "removed",
    };
    writeln!(out, "{name}: {outcome}")?;
    for change in changes.iter().filter(|change| !change.path.starts_with(&folder) || change.backup.is_some())
    {
        writeln!(out, "  {change}")?;
    }
    if installing && let Ok(Some(obstacle)) = carrier::obstacle(agent) {
        warn(Error::new(format!("{name}: {}", obstacle.why)).hint(obstacle.fix));
    }
    Ok(())
}

fn carriers() -> Vec<&'static str> {
    carrier::agents().filter(|&agent| carrier::is_installed(agent)).map(Agent::name).collect()
}

fn remove_links(out: &mut impl Write, dry_run: bool) -> Result<()> {
    if dry_run {
        let folder = links::installed()?;
        writeln!(out, "Would remove {} links in {}.", links::links_in(&folder).len(), folder.display())?;
    } else {
        launch::remove_stored()?;
        writeln!(
            out,
            "Removed rtk from {} links. A saved path of one still runs its tool.",
            links::uninstall()?
        )?;
    }
    let left = carriers().join(", ");
    if !left.is_empty() {
        let error = Error::new(format!("links will be made again for {left}"));
        warn(error.hint("`rtk uninstall` removes everything"));
    }
    Ok(())
}

fn make_links(out: &mut impl Write) -> Result<()> {
    let (folder, changes) = (links::installed()?, links::install(&resolve::search_path())?);
    for name in &changes.blocked {
        warn(format!("left `{}` alone, as rtk did not make it", folder.join(name).display()));
    }
    let (total, new, gone) = (links::links_in(&folder).len(), changes.linked.len(), changes.removed.len());
    Ok(writeln!(out, "{total} links in {} ({new} new, {gone} removed).", folder.display())?)
}

fn status(out: &mut impl Write) -> Result<()> {
    let (folder, path) = (links::installed()?, resolve::search_path());
    if !crate::paths::is_link_folder(&folder) {
        return Ok(writeln!(out, "Not installed. Run `rtk install`.")?);
    }
    let names: Vec<String> = links::links_in(&folder).into_iter().map(|(name, _)| name).collect();
    writeln!(out, "folder: {}\nlinks:  {}", folder.display(), names.join(" "))?;
    let place = match env::split_paths(&path).position(|entry| crate::paths::is_link_folder(&entry)) {
        Some(0) => "first",
        Some(_) => "behind other folders; `eval \"$(rtk shim env)\"` puts it first",
        None => "not on it in this shell; `eval \"$(rtk shim env)\"` puts it first",
    };
    writeln!(out, "PATH:   {place}")?;
    let agents = carriers().join(" ");
    writeln!(out, "agents: {}", if agents.is_empty() { "none is set up to use them" } else { &agents })?;
    let pending = links::pending(&path)?;
    for (what, names) in [("to link", pending.linked), ("stale", pending.removed)] {
        if !names.is_empty() {
            writeln!(out, "{what}: {}; run `rtk shim install`", names.join(" "))?;
        }
    }
    Ok(())
}
