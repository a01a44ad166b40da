use super::err::Command;
use crate::helpers::command::View;
use crate::{Call, Exit, Result, Via, shim};

/// Run tests, and show the failures and the total
#[derive(clap::Args)]
#[command(disable_help_flag = true, after_help = "Example:\n  rtk test ./run-tests.sh")]
pub struct Args {
    #[command(flatten)]
    command: Command,
    // No `-h`, which asks `test` whether a file is a symlink.
    /// Print help
    #[arg(long, action = clap::ArgAction::Help)]
    help: Option<bool>,
}

pub fn run(args: Args) -> Result<Exit> {
    // An agent that puts `rtk` before every command also writes `rtk test -f FILE`.
    let is_condition = match &args.command.words[..] {
        [first, ..] if first == "!" || first.as_encoded_bytes().starts_with(b"-") => true,
        [_, operator, _] => ["=", "==", "!=", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot"]
            .iter()
            .any(|it| operator == it),
        _ => false,
    };
    if is_condition {
        return Ok(shim::run(Call { program: "test".into(), args: args.command.words }, Via::Typed));
    }
    args.command.run(View::Failures)
}
