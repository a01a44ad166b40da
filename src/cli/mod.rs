//! The command line: one file per subcommand, which parses and prints.

mod aliases;
mod approve;
mod bypass;
mod completions;
mod config;
mod deps;
mod discover;
mod doctor;
mod env;
mod err;
mod explain;
mod format;
mod gain;
mod hook;
mod init;
mod install;
mod json;
mod log;
mod man;
mod pipe;
mod purge;
mod read;
mod recall;
mod recorded;
mod result;
mod rewrite;
mod run;
mod shell;
mod shim;
mod smart;
mod summary;
mod test;
mod tools;
mod trust;
mod uninstall;
mod untrust;
mod verify;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::error::ErrorKind;
use clap::{ArgAction, CommandFactory, Parser, Subcommand};

use crate::{Call, Error, Exit, Result, warn};

/// Accepted before the subcommand, and without effect.
const UPSTREAM_FLAGS: [&str; 5] = ["-v", "-vv", "-vvv", "--verbose", "--skip-env"];

/// The first screen. What only plugins and models call is left to the man page.
const SCREEN: &str = "\
{about}

Set up
  rtk install       Set up your agents (--agent NAME, --dry-run)
  rtk doctor        Show what is set up, and how to mend it (also: rtk status)
  rtk uninstall     Undo all of it

See what rtk does
  rtk gain          The tokens saved so far
  rtk discover      What your agents' past sessions would have saved
  rtk explain       What would happen to a command, and why
  rtk recall        The full output behind the last cut
  rtk tools         The tools that have a filter

Rules and settings
  rtk config        The settings and rules in force here
  rtk approve       Let a command through that an ask rule has stopped
  rtk trust         Accept a project's config and filters
  rtk purge         Delete all that rtk has recorded

Run a command
  rtk PROGRAM ...   With compact output
  rtk bypass ...    With its own output
  rtk shell         In a shell that keeps its folder and variables{after-help}";

const EXAMPLES: &str = "\
Examples:  rtk git status     rtk shim exec -- bash -c 'git log -3 && make'
`rtk COMMAND --help` explains one command, and `rtk man` prints them all.";

/// Cuts the tokens that a coding agent spends reading shell output
#[derive(Parser)]
#[command(name = "rtk", bin_name = "rtk", version, help_template = SCREEN, after_help = EXAMPLES)]
struct Cli {
    #[arg(short, long, action = ArgAction::Count, hide = true)]
    verbose: u8,
    #[arg(long, hide = true)]
    skip_env: bool,
    #[command(subcommand)]
    command: Command,
}

// Each one's help is on its `Args`.
#[derive(Subcommand)]
enum Command {
    Install(install::Args),
    #[command(visible_alias = "status")]
    Doctor(doctor::Args),
    Uninstall(uninstall::Args),
    Shim(shim::Args),
    Init(init::Args),
    Hook(hook::Args),
    Rewrite(rewrite::Args),
    Result(result::Args),
    Explain(explain::Args),
    Config(config::Args),
    Trust(trust::Args),
    Untrust(untrust::Args),
    Approve(approve::Args),
    Shell(shell::Args),
    Recall(recall::Args),
    Bypass(bypass::Args),
    Run(run::Args),
    Read(read::Args),
    Err(err::Args),
    Test(test::Args),
    Log(log::Args),
    Json(json::Args),
    Summary(summary::Args),
    Deps(deps::Args),
    Env(env::Args),
    Pipe(pipe::Args),
    Format(format::Args),
    Smart(smart::Args),
    Tools(tools::Args),
    Verify(verify::Args),
    Gain(gain::Args),
    Discover(discover::Args),
    Purge(purge::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Command::Install(args) => install::run(args),
            Command::Uninstall(args) => uninstall::run(args),
            Command::Shim(args) => shim::run(args),
            Command::Doctor(args) => doctor::run(args),
            Command::Init(args) => init::run(args),
            Command::Hook(args) => hook::run(args),
            Command::Rewrite(args) => rewrite::run(args),
            Command::Result(args) => result::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Config(args) => config::run(args),
            Command::Trust(args) => trust::run(args),
            Command::Untrust(args) => untrust::run(args),
            Command::Approve(args) => approve::run(args),
            Command::Shell(args) => shell::run(args),
            Command::Recall(args) => recall::run(args),
            Command::Bypass(args) => bypass::run(args),
            Command::Run(args) => run::run(args),
            Command::Read(args) => read::run(args),
            Command::Err(args) => err::run(args),
            Command::Test(args) => test::run(args),
            Command::Log(args) => log::run(args),
            Command::Json(args) => json::run(args),
            Command::Summary(args) => summary::run(args),
            Command::Deps(args) => deps::run(args),
            Command::Env(args) => env::run(args),
            Command::Pipe(args) => pipe::run(args),
            Command::Format(args) => format::run(args),
            Command::Smart(args) => smart::run(args),
            Command::Tools(args) => tools::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Gain(args) => gain::run(args),
            Command::Discover(args) => discover::run(args),
            Command::Purge(args) => purge::run(args),
            Command::Completions(args) => completions::run(args),
            Command::Man(args) => man::run(args),
        }
    }
}

/// The flag definitions, from which help, completions and the man page all come.
pub fn definition() -> clap::Command {
    Cli::command()
}

pub fn run(words: Vec<OsString>) -> Exit {
    if let Some(call) = typed_call(&words) {
        return aliases::run_typed(call);
    }
    let outcome = match frequent(&words).map_or_else(|| Cli::try_parse_from(words).map(|cli| cli.command), Ok)
    {
        Ok(command) => command.run(),
        Err(error) => Ok(explain_usage(&error)),
    };
    let _ = io::stdout().flush();
    outcome.unwrap_or_else(|error| {
        warn(error);
        Exit::FAILURE
    })
}

/// Agents run these before every command, and defining all the other flags would be half their cost.
/// Help and mistakes are left to the full parser.
fn frequent(words: &[OsString]) -> Option<Command> {
    fn alone<A: clap::Args>(words: &[OsString]) -> Option<A> {
        let mut matches =
            A::augment_args(clap::Command::new("rtk")).try_get_matches_from(&words[1..]).ok()?;
        A::from_arg_matches_mut(&mut matches).ok()
    }
    match words.get(1)?.to_str()? {
        "hook" => alone(words).map(Command::Hook),
        "result" if words.len() == 2 => Some(Command::Result(result::Args {})),
        "rewrite" => alone(words).map(Command::Rewrite),
        "shell" => alone(words).map(Command::Shell),
        "shim" => alone(words).map(Command::Shim),
        _ => None,
    }
}

/// `rtk git status`. It is told apart before clap, which must not take the tool's flags for rtk's.
fn typed_call(words: &[OsString]) -> Option<Call> {
    let is_upstream_flag = |word: &&OsString| UPSTREAM_FLAGS.iter().any(|flag| word == flag);
    let call = Call::from_words(words.iter().skip(1).skip_while(is_upstream_flag))?;
    let first = call.program.to_string_lossy();
    let is_own = match &*first {
        "help" | "proxy" | "status" => true,
        "install" => !install::is_for_the_system(&call.args),
        name => name.starts_with('-') || Command::has_subcommand(name),
    };
    (!is_own).then_some(call)
}

/// Help goes out whole. A mistake gets one line.
fn explain_usage(error: &clap::Error) -> Exit {
    if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        let _ = error.print();
    } else {
        let text = error.to_string();
        let lines = text.lines().map(str::trim).take_while(|line| !line.starts_with("Usage:"));
        let said: Vec<_> = lines.filter(|line| !line.is_empty() && !line.starts_with("For more")).collect();
        warn(Error::new(said.join(" ").trim_start_matches("error: ")).hint("add `--help` for an example"));
    }
    Exit::Code(error.exit_code() as u32)
}
