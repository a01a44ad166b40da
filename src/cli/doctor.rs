use std::io::{self, Write};

use serde_json::json;

use crate::integrations::doctor::{self, Status};
use crate::{Exit, Result};

/// Show what is set up and which rules are in force, and how to mend what does not work
///
/// It fails when something is broken, or when no agent is set up.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk doctor --json")]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (mut out, checks) = (io::stdout(), doctor::examine());
    let is_healthy = checks.iter().all(|check| check.status != Status::Broken);
    if args.json {
        writeln!(out, "{:#}", json!({"version": 1, "ok": is_healthy, "checks": checks}))?;
    } else {
        for check in &checks {
            let status = match check.status {
                Status::Ok => "ok",
                Status::Unused => "-",
                Status::Broken => "BROKEN",
            };
            writeln!(out, "{status:<7}{:<8} {}", check.subject, check.detail)?;
            check.fix.iter().try_for_each(|fix| writeln!(out, "{:16}fix: {fix}", ""))?;
        }
    }
    Ok(if is_healthy { Exit::SUCCESS } else { Exit::FAILURE })
}
