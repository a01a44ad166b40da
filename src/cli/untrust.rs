use std::io::{self, Write};
use std::path::PathBuf;

use crate::config::trust;
use crate::{Context, Exit, Result, warn};

/// End the trust in the files that `rtk trust` covers here
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk untrust")]
pub struct Args {
    /// Only these files
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut any = false;
    for path in if args.files.is_empty() { trust::files_here() } else { args.files } {
        if trust::revoke(&std::path::absolute(&path).context(path.display())?)? {
            writeln!(io::stdout(), "No longer trusted: {}", path.display())?;
            any = true;
        }
    }
    if !any {
        warn("no such file was trusted");
    }
    Ok(Exit::SUCCESS)
}
