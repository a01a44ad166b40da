use std::io::{self, Write};

use serde_json::json;

use crate::agent::Agent;
use crate::integrations::doctor::{self, Status};
use crate::{Exit, Result};

/// Check that each agent's commands reach the shims, and say how to fix what does not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk doctor --json")]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (mut out, checks) = (io::stdout(), doctor::examine());
    let is_healthy = checks.iter().all(|check| check.status == Status::Ok);
    if args.json {
        writeln!(out, "{:#}", json!({"version": 1, "ok": is_healthy, "checks": checks}))?;
    } else {
        for check in &checks {
            let status = if check.status == Status::Ok { "ok" } else { "BROKEN" };
            writeln!(out, "{status:<7}{:<9}{}", check.subject, check.detail)?;
            check.fix.iter().try_for_each(|fix| writeln!(out, "{:16}fix: {fix}", ""))?;
        }
        if checks.iter().all(|check| Agent::named(check.subject).is_none()) {
            writeln!(out, "No agent found: none is on PATH or has a settings folder.")?;
        }
    }
    Ok(if is_healthy { Exit::SUCCESS } else { Exit::FAILURE })
}
