//! What a git alias stands for. Git runs an alias without going through PATH, so no shim sees the result.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use super::matching::{Subject, may_be_git_alias};
use crate::Call;
use crate::tool::resolve;

pub enum Expansion {
    Git(Vec<String>),
    /// An alias that starts with `!`, and the arguments that git gives it.
    Shell {
        script: String,
        args: Vec<String>,
    },
}

/// Asks git itself, under the call's own `-C` and `-c` options. As in git, a name that is in `seen` ends the chain.
pub fn expand(words: &[String], folder: &Path, seen: &mut HashSet<String>) -> Option<Expansion> {
    let subject = Subject::new(words, folder);
    let subcommand = subject.as_spelled().subcommand().filter(|operand| may_be_git_alias(&operand.text))?;
    let (leading, rest) = words.split_at(subcommand.args[0] + 1);
    let (name, args) = rest.split_first().filter(|(name, _)| seen.insert(name.to_string()))?;
    let git = resolve::real_tool(&Call::from_words(["git"])?)?;
    let mut command = Command::new(git);
    command.args(&leading[1..]).args(["config", "-z", "--get"]).arg(format!("alias.{name}"));
    if folder.is_dir() {
        command.current_dir(folder);
    }
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    // The status is not needed, and a caller that ignores SIGCHLD leaves none.
    let mut printed = Vec::new();
    let _ = child.stdout.take().map(|mut stdout| stdout.read_to_end(&mut printed));
    let _ = child.wait();
    let printed = String::from_utf8_lossy(&printed);
    let alias = printed.strip_suffix('\0')?;
    Some(match alias.strip_prefix('!') {
        Some(script) => Expansion::Shell { script: script.into(), args: args.to_vec() },
        None => Expansion::Git([leading, &shlex::split(alias)?, args].concat()),
    })
}
