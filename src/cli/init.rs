use std::io::{self, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::agent::Agent;
use crate::integrations::agents::opencode::shell_tool;
use crate::integrations::carrier::{self, by_init};
use crate::integrations::init::{self, Options};
use crate::integrations::settings::{self, Edits};
use crate::{Error, Exit, Result, warn};

/// Install an agent's hook, plugin or rules file
///
/// `rtk install` chooses for you, and gives most agents more.
/// Claude Code is meant unless another agent is named. For Claude Code, only -g installs a hook;
/// without it, the project's CLAUDE.md asks the model to type `rtk`.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rtk init -g\n  rtk init -g --opencode\n  rtk init --agent hermes --dry-run"
)]
pub struct Args {
    /// Install for the user instead of this project
    #[arg(short, long)]
    global: bool,
    /// The agent to install for
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = agent_names())]
    agent: Option<Agent>,
    /// The same as --agent opencode
    #[arg(long)]
    opencode: bool,
    /// The same as --agent gemini
    #[arg(long)]
    gemini: bool,
    /// The same as --agent codex
    #[arg(long)]
    codex: bool,
    /// The same as --agent copilot
    #[arg(long)]
    copilot: bool,
    /// With --opencode: add the persistent `shell` tool and its dock
    #[arg(long)]
    shell: bool,
    /// With --shell: leave the dock out
    #[arg(long, requires = "shell")]
    no_dock: bool,
    /// Write instructions into CLAUDE.md, and no hook
    #[arg(long, conflicts_with = "hook_only")]
    claude_md: bool,
    /// Write the hook, and no instructions
    #[arg(long)]
    hook_only: bool,
    /// Edit the agent's settings (the default)
    #[arg(long, conflicts_with = "no_patch")]
    auto_patch: bool,
    /// Print the hook's changes as a diff instead of making them
    #[arg(long)]
    no_patch: bool,
    /// Trust the filters.toml files that apply here, as `rtk trust` does
    #[arg(long, conflicts_with = "no_trust_filters")]
    trust_filters: bool,
    /// Leave those files as they are (the default)
    #[arg(long)]
    no_trust_filters: bool,
    /// List what is installed, by any command
    #[arg(long, conflicts_with = "uninstall")]
    show: bool,
    /// Remove what the same command installs
    #[arg(long)]
    uninstall: bool,
    /// Print the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

fn agent_names() -> impl TypedValueParser<Value = Agent> {
    let named = |name: String| Agent::named(&name.to_lowercase()).ok_or("no such agent");
    PossibleValuesParser::new(Agent::ALL.map(Agent::name)).try_map(named)
}

pub fn run(args: Args) -> Result<Exit> {
    let mut out = io::stdout();
    if args.show {
        return show();
    }
    let targets = args.targets()?;
    let options = Options {
        global: args.global,
        hook: !args.claude_md,
        hook_by_hand: args.no_patch,
        instructions: !args.hook_only,
    };
    let _turn = settings::take_turn();
    let plan = args.plan(&targets, options)?;
    if args.dry_run {
        let diff = plan.diff();
        write!(out, "{}", if diff.is_empty() { "Nothing would change.\n" } else { &diff })?;
        return Ok(Exit::SUCCESS);
    }
    if args.trust_filters && !args.uninstall {
        init::trust_filters()?.iter().try_for_each(|path| writeln!(out, "trusted {}", path.display()))?;
    }
    let changes = plan.apply()?;
    changes.iter().try_for_each(|change| writeln!(out, "{change}"))?;
    if args.no_patch {
        let diff =
            args.plan(&targets, Options { hook_by_hand: false, instructions: false, ..options })?.diff();
        if !diff.is_empty() {
            write!(out, "Left for you to apply:\n{diff}")?;
            return Ok(Exit::SUCCESS);
        }
    }
    match (args.uninstall, changes.is_empty()) {
        (true, true) => writeln!(out, "Nothing to remove. `rtk init --show` lists what is installed.")?,
        (true, false) => {}
        (false, true) => writeln!(out, "Already up to date.")?,
        (false, false) => {
            targets.iter().try_for_each(|&target| writeln!(out, "{}", init::advice(target, options)))?
        }
    }
    if !args.uninstall && which::which_global("rtk").is_err() {
        warn("`rtk` is not on PATH, where plugins and the model look for it");
    }
    Ok(Exit::SUCCESS)
}

impl Args {
    fn targets(&self) -> Result<Vec<Agent>> {
        let flags = [
            (self.opencode, Agent::OpenCode),
            (self.gemini, Agent::Gemini),
            (self.codex, Agent::Codex),
            (self.copilot, Agent::Copilot),
        ];
        let flagged = flags.into_iter().filter(|&(set, target)| set && self.agent != Some(target));
        let targets: Vec<Agent> = self.agent.into_iter().chain(flagged.map(|(_, target)| target)).collect();
        let has = |target| targets.contains(&target);
        if has(Agent::OpenCode) && has(Agent::Codex) {
            return Err(
                Error::new("--codex cannot be combined with --opencode").hint("run one after the other")
            );
        }
        if self.shell && !has(Agent::OpenCode) {
            return Err(Error::new("--shell is for OpenCode. Use: rtk init -g --opencode --shell"));
        }
        if self.claude_md && targets.iter().any(|&target| target != Agent::Claude) {
            return Err(Error::new("--claude-md is for Claude Code alone"));
        }
        if self.hook_only && !self.global && targets.iter().all(|&target| target == Agent::Claude) {
            return Err(Error::new("Claude Code hook is global-only. Use: rtk init -g --hook-only"));
        }
        Ok(match targets[..] {
            // Upstream's `-g --opencode` installs both, and this is how its users undo that.
            [] if self.uninstall && self.global && !self.claude_md => vec![Agent::Claude, Agent::OpenCode],
            [] => vec![Agent::Claude],
            _ => targets,
        })
    }

    fn plan(&self, targets: &[Agent], options: Options) -> Result<Edits> {
        let mut plan = if self.uninstall { Edits::uninstall("init") } else { Edits::install("init") };
        targets.iter().try_for_each(|&target| init::plan(&mut plan, target, options))?;
        if options.global && options.hook && !options.hook_by_hand {
            targets.iter().try_for_each(|&target| by_init::plan(&mut plan, target))?;
        }
        if targets.contains(&Agent::OpenCode) && (self.shell || self.uninstall) {
            shell_tool::plan(&mut plan, !self.no_dock)?;
        }
        Ok(plan)
    }
}

fn show() -> Result<Exit> {
    let state =
        |current, fix: &str| if current { "current".into() } else { format!("out of date: run `{fix}`") };
    let mut rows: Vec<(Agent, String)> = Vec::new();
    for one in init::installed() {
        rows.push((one.agent, format!("{}  {}", one.path.display(), state(one.current, &one.fix))));
    }
    for agent in carrier::agents().filter(|&agent| carrier::is_installed(agent) && !by_init::owns(agent)) {
        let current = carrier::install(agent).is_ok_and(|plan| plan.changes().is_empty());
        rows.push((agent, format!("{}  {}", agent.home()?.display(), state(current, "rtk install"))));
    }
    if shell_tool::is_installed() {
        rows.push((Agent::OpenCode, "the persistent `shell` tool".into()));
    }
    let mut out = io::stdout();
    rows.iter().try_for_each(|(agent, row)| writeln!(out, "{:<11} {row}", agent.name()))?;
    if rows.is_empty() {
        writeln!(out, "No agent is set up. `rtk install` does that.")?;
    }
    Ok(Exit::SUCCESS)
}
