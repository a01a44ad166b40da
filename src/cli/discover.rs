use std::io::{self, Write};

use crate::paths::project_root;
use crate::stats::discover::{self, Scope, report};
use crate::text::table::Look;
use crate::{Context, Exit, Result, warn};

/// Show what rtk would have saved in your past Claude Code and Codex sessions
///
/// The outputs recorded in their transcripts are replayed through the filters. No command is run, and
/// nothing is stored or sent.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk discover --all --since 7")]
pub struct Args {
    /// Read the projects with this in their path, not the one that you are in
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    project: Option<String>,
    /// Read all projects
    #[arg(short, long)]
    all: bool,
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
        None if args.all => Scope::All,
        None => {
            Scope::Below(project_root(&std::env::current_dir().context("cannot find the current folder")?))
        }
    };
    let findings = discover::scan(&scope, args.since);
    let text = match args.format {
        Format::Text => {
            report::text(&findings, &scope, args.limit, Look::of_stdout(crate::config::get().display.colors))
        }
        Format::Json => {
            if findings.total.commands == 0 {
                warn(report::nothing_found(&findings, &scope));
            }
            report::json(&findings, args.limit)
        }
    };
    write!(io::stdout(), "{text}")?;
    Ok(Exit::SUCCESS)
}
