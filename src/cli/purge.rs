use std::io::{self, Write};

use super::recorded;
use crate::{Exit, Result, warn};

/// Delete all that rtk has recorded
///
/// That is the journal, the output kept for `rtk recall`, approvals, and the persistent shells with
/// their logs; running shells are ended. Your settings, the list of trusted files and the links stay.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk purge --dry-run")]
pub struct Args {
    /// List what would be deleted
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// Keep the journal behind `rtk gain`, which holds sizes and no output
    #[arg(long)]
    keep_journal: bool,
    #[arg(short, long, hide = true)]
    yes: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let (mut records, mut exit, mut report) = (recorded::list(), Exit::SUCCESS, String::new());
    records.retain(|record| !(args.keep_journal && record.what == recorded::JOURNAL));
    for record in &records {
        match if args.dry_run { Ok("would delete") } else { record.delete().map(|()| "deleted") } {
            Ok(verb) => {
                report += &format!("{verb} {}:\n", record.what);
                report.extend(record.paths.iter().map(|path| format!("  {}\n", path.display())));
            }
            Err(error) => {
                warn(error);
                exit = Exit::FAILURE;
            }
        }
    }
    if records.is_empty() && !args.keep_journal {
        report += "Nothing is recorded.\n";
    }
    for path in recorded::left_by_upstream() {
        report += &format!("left alone, as another program named rtk wrote it: {}\n", path.display());
    }
    // Last, so that a closed pipe cannot stop the deleting half-way.
    write!(io::stdout(), "{report}")?;
    Ok(exit)
}
