use std::io::{self, Write};

use super::install::Choice;
use super::recorded;
use crate::agent::Agent;
use crate::integrations::carrier::launch;
use crate::integrations::{install, settings};
use crate::{Error, Exit, Result, links, warn};

/// Undo all that rtk has set up, in any way
///
/// Settings files get their old text back, in projects too. Without --agent it also ends the persistent
/// shells, deletes recorded output and takes rtk out of the links. Your config, your statistics and the
/// program itself stay.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk uninstall\n  rtk uninstall --agent codex --dry-run")]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
}

pub fn run(Args { choice }: Args) -> Result<Exit> {
    let (_turn, dry_run) = (settings::take_turn(), choice.dry_run);
    let agents = Agent::ALL.into_iter().filter(|&agent| choice.is_all() || choice.names(agent));
    let mut steps: Vec<Result<Option<String>>> = agents.map(|agent| remove_from(agent, dry_run)).collect();
    if choice.is_all() {
        steps.push(remove_links(dry_run));
        let verb = if dry_run { "Would delete" } else { "Deleted" };
        for record in recorded::list().iter().filter(|record| record.what != recorded::JOURNAL) {
            let deleted = if dry_run { Ok(()) } else { record.delete() };
            steps.push(deleted.map(|()| Some(format!("{verb} {}.", record.what))));
        }
    }
    let (mut report, mut exit) = (String::new(), Exit::SUCCESS);
    for step in steps {
        match step {
            Ok(line) => report.extend(line.map(|line| line + "\n")),
            Err(error) => {
                warn(error);
                exit = Exit::FAILURE;
            }
        }
    }
    if report.is_empty() && exit == Exit::SUCCESS {
        report += "Nothing to remove.\n";
    }
    write!(io::stdout(), "{report}")?;
    Ok(exit)
}

fn remove_from(agent: Agent, dry_run: bool) -> Result<Option<String>> {
    let (name, plan) = (agent.name(), install::removal(agent)?);
    if dry_run {
        let diff = plan.diff();
        return Ok((!diff.is_empty()).then(|| format!("{name:<11} would change:\n{}", diff.trim_end())));
    }
    let changes = plan.apply()?;
    changes.iter().filter(|change| change.backup.is_some()).for_each(warn);
    if let Some(file) = install::left_behind(agent) {
        let left =
            Error::new(format!("{} was edited after the install, and still names rtk", file.display()));
        return Err(left.hint("mend it if it has a mistake and retry, or delete rtk's entries there"));
    }
    Ok((!changes.is_empty()).then(|| format!("{name:<11} rtk is removed")))
}

fn remove_links(dry_run: bool) -> Result<Option<String>> {
    if dry_run {
        let count = links::links_in(&links::installed()?).len();
        return Ok((count > 0).then(|| "Would take rtk out of the links.".into()));
    }
    launch::remove_stored()?;
    Ok((links::uninstall()? > 0)
        .then(|| "Took rtk out of the links. A saved path of one still runs its tool.".into()))
}
