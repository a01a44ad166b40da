use std::ffi::OsString;
use std::io::{self, Write};

use crate::helpers::{self, env};
use crate::{Call, Exit, Result, Via, shim, warn};

/// Print the environment, with secrets masked
///
/// Secrets stay masked in a pipe or a file too.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk env --filter aws")]
pub struct Args {
    /// Show only the variables with this in their name, in any case, and do not shorten their values
    #[arg(short, long, value_name = "TEXT")]
    filter: Option<String>,
    /// Mask and shorten nothing
    #[arg(long)]
    show_all: bool,
    /// With assignments or a command, the real `env` runs
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, hide = true)]
    words: Vec<OsString>,
}

pub fn run(args: Args) -> Result<Exit> {
    // An agent that puts `rtk` before every command also writes `rtk env FOO=1 make`.
    if !args.words.is_empty() {
        return Ok(shim::run(Call { program: "env".into(), args: args.words }, Via::Typed));
    }
    let clip = args.filter.is_none() && !args.show_all && helpers::may_compact();
    let view = env::View { filter: args.filter.as_deref(), unmasked: args.show_all, clip };
    let text = env::list(std::env::vars_os(), &view);
    if let Some(filter) = view.filter.filter(|_| text.is_empty()) {
        warn(format!("no variable has `{filter}` in its name"));
    }
    write!(io::stdout(), "{text}")?;
    Ok(Exit::SUCCESS)
}
