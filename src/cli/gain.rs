use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use super::recorded;
use crate::stats::export;
use crate::stats::ledger::{Ledger, Period};
use crate::stats::report::{self, Views};
use crate::text::table::Look;
use crate::{Context, Error, Exit, Result, config, warn};

/// Show what share of the tool results that it saw rtk has saved
///
/// The baseline is what the agent would have shown the model after its own cut. Recalls and raw
/// re-runs are charged against the saving.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk gain --project --daily\n  rtk gain --all --format json")]
pub struct Args {
    /// Count only the repository, or else the folder, that you are in
    #[arg(short, long)]
    project: bool,
    /// Draw the saving of the last 30 days
    #[arg(short, long)]
    graph: bool,
    /// List the last 20 records
    #[arg(short = 'H', long)]
    history: bool,
    /// Add up by day
    #[arg(short, long)]
    daily: bool,
    /// Add up by week, from Monday
    #[arg(short, long)]
    weekly: bool,
    /// Add up by month
    #[arg(short, long)]
    monthly: bool,
    /// Add up by day, week and month
    #[arg(short, long)]
    all: bool,
    /// List every tool, not only the first ten
    #[arg(long, aliases = ["by-method", "by-rule", "by-layer", "by-pipeline"])]
    by_tool: bool,
    /// List every tool whose output was recalled or run again raw
    #[arg(long)]
    recalls: bool,
    /// Count the commands that failed, by tool
    #[arg(short = 'F', long)]
    failures: bool,
    /// The form of the report
    #[arg(short, long, value_enum, default_value_t)]
    format: Format,
    /// No colour, and no bars but the graph's, even in a terminal
    #[arg(long)]
    text: bool,
    /// In a terminal, report again every two seconds until interrupted
    #[arg(long, conflicts_with = "reset")]
    watch: bool,
    /// Delete the journal of all projects
    #[arg(long, conflicts_with = "project")]
    reset: bool,
    /// Do not ask before `--reset`
    #[arg(short, long, requires = "reset")]
    yes: bool,
    #[arg(short, long, hide = true)]
    quota: bool,
    #[arg(short, long, hide = true)]
    tier: Option<String>,
    #[arg(long, hide = true)]
    pipeline: Option<String>,
    #[arg(long, hide = true)]
    shadow: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

pub fn run(args: Args) -> Result<Exit> {
    if args.reset {
        return reset(args.yes);
    }
    if !config::get().tracking.enabled {
        warn("nothing new is recorded: `tracking.enabled` is false in the config");
    }
    if args.quota || args.tier.is_some() {
        warn("no share of a plan's quota is given: tool results are only a part of what a plan counts");
    }
    if args.shadow || args.pipeline.is_some() {
        warn("`--pipeline` and `--shadow` have no effect: there is no model proxy here");
    }
    let periods = [(args.daily, Period::Day), (args.weekly, Period::Week), (args.monthly, Period::Month)];
    let views = Views {
        periods: periods.iter().filter(|(asked, _)| *asked || args.all).map(|(_, period)| *period).collect(),
        graph: args.graph,
        history: args.history,
        all_tools: args.by_tool,
        charges: args.recalls,
        failures: args.failures,
    };
    let here =
        args.project.then(std::env::current_dir).transpose().context("cannot find the current folder")?;
    let project = here.as_deref().map(crate::paths::project_root);
    let look = if args.text { Look::default() } else { Look::of_stdout(crate::config::get().display.colors) };
    loop {
        let ledger = Ledger::of_journal(project.clone())?;
        let text = match args.format {
            Format::Text => report::text(&ledger, &views, look),
            Format::Json => export::json(&ledger, &views),
            Format::Csv => export::csv(&ledger, &views),
        };
        if !args.watch || !io::stdout().is_terminal() {
            write!(io::stdout(), "{text}")?;
            return Ok(Exit::SUCCESS);
        }
        write!(io::stdout(), "{}{text}", if look.terminal { "\x1b[H\x1b[2J" } else { "\n" })?;
        std::thread::sleep(Duration::from_secs(2));
    }
}

fn reset(confirmed: bool) -> Result<Exit> {
    if !confirmed {
        if !io::stdin().is_terminal() {
            return Err(Error::new("`--reset` deletes the whole journal").hint("add `--yes` to confirm"));
        }
        write!(io::stderr(), "Delete the journal of all projects? [y/N] ")?;
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        if !matches!(answer.trim().to_lowercase().as_str(), "y" | "yes") {
            return Err(Error::new("nothing was deleted"));
        }
    }
    recorded::journal().delete()?;
    writeln!(io::stdout(), "The journal is empty.")?;
    Ok(Exit::SUCCESS)
}
