use std::io::{self, Write};

use crate::agent::Agent;
use crate::integrations::agents::{self, opencode};
use crate::integrations::hook::{self, Decision};
use crate::{Context, Error, Exit, Result, warn};

/// Answer an agent's hook; `rtk init` registers this
///
/// Reads the agent's JSON on stdin and prints the agent's kind of answer. `opencode` takes the
/// command as an argument instead, and `check` prints what a hook would run.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk hook check --agent codex 'git status'")]
pub struct Args {
    /// claude, codex, copilot, cursor, gemini, antigravity, droid, trae, vibe, opencode or check
    name: String,
    /// For `check`: whose hook to try [default: claude]. For `opencode`: the agent in its config
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// OpenCode's bash rules as JSON. Prints them with a twin of each for rewritten commands
    #[arg(long, hide = true)]
    twins: Option<String>,
    /// The shell command, for `opencode` and `check`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    let command = args.command.join(" ");
    let answer = match (args.name.as_str(), args.twins) {
        ("check", _) => return check(agent(args.agent.as_deref().unwrap_or("claude"))?, command),
        ("opencode", Some(rules)) => Some(opencode::twins(&serde_json::from_str(&rules).context("--twins")?)),
        ("opencode", None) => Some(hook::answer_opencode(command, args.agent)),
        (name, _) => hook::answer_stdin(agent(name)?),
    };
    if let Some(answer) = answer {
        // An agent that has stopped listening must not see a failed hook.
        let _ = io::stdout().write_all(format!("{answer}\n").as_bytes());
    }
    Ok(Exit::SUCCESS)
}

/// Not left to clap, whose exit status of 2 tells most agents to block the command.
fn agent(name: &str) -> Result<Agent> {
    let unknown = || Error::new(format!("no hook for `{name}`")).hint("`rtk hook --help` lists them");
    Agent::named(&name.to_lowercase()).filter(|&agent| agents::of(agent).hook.is_some()).ok_or_else(unknown)
}

fn check(agent: Agent, command: String) -> Result<Exit> {
    match hook::check(agent, &command) {
        Decision::Rewrite { command, .. } | Decision::Ask { command, .. } => {
            writeln!(io::stdout(), "{command}")?;
            return Ok(Exit::SUCCESS);
        }
        Decision::Deny(reason) => warn(reason),
        Decision::Pass => warn(format!("no rewrite for: {command}")),
    }
    Ok(Exit::FAILURE)
}
