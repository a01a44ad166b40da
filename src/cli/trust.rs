use std::io::{self, Write};
use std::path::Path;

use crate::config::trust::{self, Trust};
use crate::config::{Config, Problem, Source};
use crate::policy::person::{self, Person, printable};
use crate::{Context, Error, Exit, Result, files, user_filters, warn};

/// Review and trust this project's config and filters, and your own filters
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk trust")]
pub struct Args {
    /// Do not ask
    #[arg(short, long)]
    yes: bool,
    /// List the trusted files
    #[arg(long, conflicts_with = "yes")]
    list: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    if args.list {
        return list();
    }
    person::refuse_agent("trust files")?;
    let (mut found, mut exit) = (false, Exit::SUCCESS);
    for path in trust::files_here() {
        let Some(bytes) = files::read(&path).context(path.display())? else { continue };
        found = true;
        if let Err(error) = review(&path, &bytes, args.yes) {
            warn(error);
            exit = Exit::FAILURE;
        }
    }
    let nothing =
        || Error::new("there is no .rtk/config.toml or filters.toml to trust").hint("run it in the project");
    found.then_some(exit).ok_or_else(nothing)
}

fn review(path: &Path, bytes: &[u8], yes: bool) -> Result<()> {
    let (mut out, shown) = (io::stdout(), path.display());
    if trust::state(path, bytes) == Trust::Trusted {
        return Ok(writeln!(out, "Already trusted: {shown}")?);
    }
    let text = &Source::new(path, bytes).text;
    if let Some(problem) = problems(path, text).first() {
        return Err(Error::new(problem).hint("correct it, and run `rtk trust` again"));
    }
    writeln!(out, "{shown}:")?;
    text.lines().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
    let no_terminal =
        || Error::new(format!("{shown} is not trusted")).hint("run this in a terminal, or add --yes");
    if !yes && !Person::at_terminal().ok_or_else(no_terminal)?.agrees("Trust this file?") {
        return Err(Error::new(format!("{shown} is not trusted")));
    }
    trust::grant(path, bytes)?;
    Ok(writeln!(out, "Trusted: {shown}")?)
}

fn problems(path: &Path, text: &str) -> Vec<Problem> {
    match user_filters::load().iter().find(|file| file.path == path) {
        Some(filters) => filters.all_problems(),
        None => Config::parse(path, text).all_problems(),
    }
}

fn list() -> Result<Exit> {
    let records = trust::records()?;
    if records.is_empty() {
        warn("no file is trusted");
    }
    for (path, record) in records {
        let state = match files::read(path.as_ref()) {
            Ok(Some(bytes)) if trust::state(path.as_ref(), &bytes) == Trust::Trusted => "trusted",
            Ok(Some(_)) => "changed",
            _ => "missing",
        };
        writeln!(io::stdout(), "{state}  {}  {path}", record.trusted_at)?;
    }
    Ok(Exit::SUCCESS)
}
