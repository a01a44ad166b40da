use std::io::{self, Write};
use std::path::PathBuf;

use crate::paths::project_root;
use crate::stats::discover::{self, Query, Scope, report};
use crate::text::table::Look;
use crate::{Context, Exit, Result, warn};

/// Show what rtk would have saved in your past sessions, and what is left
///
/// The tool results in the transcripts of Claude Code, Codex, Copilot, OpenCode and Pi are replayed as
/// an install would treat them. No recorded command is run, and nothing is stored or sent.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk discover --all --since 7")]
pub struct Args {
    /// Read the projects with this in their path, not the one that you are in
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    project: Option<String>,
    /// Read all projects
    #[arg(short, long)]
    all: bool,
    /// Read only this agent's sessions
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Read a folder of recordings in place of your own sessions
    #[arg(long, value_name = "FOLDER", conflicts_with = "since")]
    recordings: Option<PathBuf>,
    /// How far to look back
    #[arg(short, long, value_name = "DAYS", default_value_t = 30)]
    since: u64,
    /// The most rows in each table
    #[arg(short, long, value_name = "N", default_value_t = 15)]
    limit: usize,
    /// The form of the report
    #[arg(short, long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(args: Args) -> Result<Exit> {
    let scope = match args.project {
        Some(part) => Scope::Named(part),
        None if args.all || args.recordings.is_some() => Scope::All,
        None => {
            Scope::Below(project_root(&std::env::current_dir().context("cannot find the current folder")?))
        }
    };
    let query = Query { scope, days: args.since, agent: args.agent, recordings: args.recordings };
    let findings = discover::scan(&query)?;
    let text = match args.format {
        Format::Text => report::text(
            &findings,
            &query.scope,
            args.limit,
            Look::of_stdout(crate::config::get().display.colors),
        ),
        Format::Json => {
            if findings.total.commands == 0 {
                warn(report::nothing_found(&findings, &query.scope));
            }
            report::json(&findings, args.limit)
        }
    };
    write!(io::stdout(), "{text}")?;
    Ok(Exit::SUCCESS)
}
