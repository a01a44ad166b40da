use std::ffi::OsString;
use std::io::{self, Write};

use crate::bash::Dialect;
use crate::integrations::hook;
use crate::rewrite::claude::Rules;
use crate::rewrite::{self, Answer};
use crate::{Exit, Result, config, warn};

/// Print a shell command with `rtk` in front of the tools that it knows
///
/// Exits 0 when rewritten and allowed by Claude's rules, 1 when there is nothing to do, 2 when Claude's
/// rules deny it, and 3 when rewritten and the agent decides.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk rewrite 'cd api && cargo test'")]
pub struct Args {
    /// The shell whose language the command is in
    #[arg(long, value_enum, default_value_t)]
    shell: Dialect,
    /// The command; several arguments are joined with spaces
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "COMMAND")]
    words: Vec<OsString>,
}

pub fn run(args: Args) -> Result<Exit> {
    let unchanged = Exit::Code(Answer::Unchanged.status().into());
    let Ok(command) = args.words.join(" ".as_ref()).into_string() else { return Ok(unchanged) };
    if let Some(exit) = hook::answer_plugin(&command)? {
        return Ok(exit);
    }
    let config = config::get();
    config.notices().iter().for_each(warn);
    let plan = match rewrite::plan_in(args.shell, &command, config) {
        Ok(plan) => plan,
        Err(unparsed) => {
            warn(format!("the command cannot be read: {unparsed}"));
            let answer = rewrite::unread(args.shell, &command, unparsed, config);
            if let Answer::HostDecides(refusal) = &answer {
                write!(io::stdout(), "{refusal}")?;
            }
            return Ok(Exit::Code(answer.status().into()));
        }
    };
    let host = Rules::load(&config.folder).for_dialect(args.shell);
    host.problems.iter().for_each(warn);
    let answer = plan.answer(&host);
    if let Answer::Allowed(text) | Answer::HostDecides(text) = &answer {
        plan.steps.iter().filter_map(|step| step.announcement.as_ref()).for_each(warn);
        write!(io::stdout(), "{text}")?;
    }
    Ok(Exit::Code(answer.status().into()))
}
