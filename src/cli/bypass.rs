use std::ffi::OsString;

use crate::{Error, Exit, Result, Via, shim, sys};

/// Run a command with raw output; permission rules still hold
#[derive(clap::Args)]
#[command(visible_alias = "proxy", after_help = "Example:\n  rtk bypass git diff")]
pub struct Args {
    /// The command, as words or as one quoted string
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true, value_name = "COMMAND")]
    words: Vec<OsString>,
}

pub fn run(args: Args) -> Result<Exit> {
    run_raw(args.words, None)
}

/// One word with a space in it is a script, unless a program has that name.
pub fn run_raw(words: Vec<OsString>, shell: Option<OsString>) -> Result<Exit> {
    let shell = shell.filter(|_| words.len() == 1);
    let call = shim::script::call(words, shell).ok_or_else(|| Error::new("no command given"))?;
    // The tools that the command starts in turn are to give raw output too.
    sys::set_variable("RTK_DISABLED", "1");
    Ok(shim::run(call, Via::Bypass))
}
