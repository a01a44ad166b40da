use std::io::{self, Write};

use crate::config::{self, edit};
use crate::integrations::carrier;
use crate::{Error, Exit, Result, warn};

/// Show the settings and rules in force here, and any mistakes in them
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, after_help = "Example:\n  rtk config --create")]
pub struct Args {
    /// Write a config file with every setting commented out, unless there is one
    #[arg(long)]
    create: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show or set whether output that was cut is stored for `rtk recall`
    #[command(after_help = "Example:\n  rtk config recall disabled")]
    Recall {
        /// `sqlite` and `tee` both turn it on
        #[arg(value_parser = ["sqlite", "tee", "disabled"])]
        mode: Option<String>,
    },
}

pub fn run(args: Args) -> Result<Exit> {
    let mut out = io::stdout();
    match args.command {
        Some(Command::Recall { mode: Some(mode) }) => {
            writeln!(out, "Set retriever.mode to \"{mode}\" in {}", edit::set_recall_mode(&mode)?.display())?;
        }
        Some(Command::Recall { mode: None }) => {
            writeln!(out, "{}", if config::get().recall.enabled { "enabled" } else { "disabled" })?;
        }
        None if args.create => {
            let (path, is_new) = edit::create()?;
            writeln!(out, "{} {}", if is_new { "Created" } else { "Kept the existing" }, path.display())?;
        }
        None => {
            let config = config::get();
            write!(out, "{config}")?;
            config.files.iter().filter_map(|file| file.notice()).for_each(warn);
            for tool in crate::links::unlinked_tools() {
                warn(Error::new(format!("the rules need a link for `{tool}`")).hint("run `rtk install`"));
            }
            crate::links::gaps::warnings(config, carrier::agents().any(carrier::has_check)).for_each(warn);
            let problems = config.all_problems();
            problems.iter().for_each(warn);
            return Ok(if problems.is_empty() { Exit::SUCCESS } else { Exit::FAILURE });
        }
    }
    Ok(Exit::SUCCESS)
}
