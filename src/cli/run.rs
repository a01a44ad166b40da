use std::ffi::OsString;

use super::bypass::run_raw;
use crate::{Exit, Result};

/// Run a command or a shell script with raw output; permission rules still hold
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk run -c 'git log -3 && git status'")]
pub struct Args {
    /// A script for the shell
    #[arg(short = 'c', long = "command", value_name = "SCRIPT", conflicts_with = "words")]
    script: Option<OsString>,
    /// The shell that runs the script [default: sh]
    #[arg(long)]
    shell: Option<OsString>,
    #[arg(required_unless_present = "script", trailing_var_arg = true, value_name = "COMMAND")]
    words: Vec<OsString>,
}

pub fn run(args: Args) -> Result<Exit> {
    match args.script {
        Some(script) => {
            run_raw(vec![script], args.shell.or_else(|| Some(crate::sys::process::SCRIPT_SHELL.into())))
        }
        None => run_raw(args.words, args.shell),
    }
}
