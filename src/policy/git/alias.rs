//! What a git alias stands for. Git runs an alias without going through PATH, so no link sees the result.

use std::path::Path;

use super::Git;
use crate::call::quote;
use crate::catalog::Grammar;

pub enum Expansion {
    Git(Vec<String>),
    /// An alias that starts with `!`, and the arguments that git gives it.
    Shell {
        script: String,
        args: Vec<String>,
    },
}

/// Each step from the call to what runs. As in git, a name that comes back ends the chain.
pub fn expansions(words: &[String], folder: &Path) -> Vec<Expansion> {
    let (mut steps, mut seen) = (Vec::new(), Vec::new());
    while let Some(step) = match steps.last() {
        None => expand(words, folder, &mut seen),
        Some(Expansion::Git(words)) => expand(words, folder, &mut seen),
        Some(Expansion::Shell { .. }) => None,
    } {
        steps.push(step);
    }
    steps
}

/// The call once its aliases are expanded, as far as it stays one of git.
pub fn last<'a>(words: &'a [String], steps: &'a [Expansion]) -> &'a [String] {
    if let Some(Expansion::Git(words)) = steps.last() { words } else { words }
}

fn expand(words: &[String], folder: &Path, seen: &mut Vec<String>) -> Option<Expansion> {
    let git = Git::of(words, folder)?;
    let (leading, name, args) = (&words[..git.at], &words[git.at], &words[git.at + 1..]);
    // Git ignores an alias with the name of one of its commands.
    if Grammar::of("git").subcommand(name).is_some() || seen.contains(name) {
        return None;
    }
    seen.push(name.clone());
    let printed = git.ask(&["config", "-z", "--get", &format!("alias.{name}")])?;
    let alias = printed.strip_suffix('\0')?;
    Some(match alias.strip_prefix('!') {
        Some(script) => {
            let quoted = Vec::from_iter(args.iter().map(|arg| quote(arg)));
            Expansion::Shell { script: format!("{script} {}", quoted.join(" ")), args: args.to_vec() }
        }
        None => Expansion::Git([leading, &shlex::split(alias)?, args].concat()),
    })
}
