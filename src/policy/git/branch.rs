//! The branch that is checked out when a call runs, after the earlier commands of its text.

use std::mem;

use super::{Git, alias};
use crate::config::Config;

/// Empty where there is none, or where only running the text would tell.
pub fn current(git: &Git, config: &Config) -> String {
    let name = |git: &Git, revision| git.ask(&["rev-parse", "--abbrev-ref", revision]).unwrap_or_default();
    let mut branch = git.ask(&["branch", "--show-current"]).unwrap_or_default();
    let mut previous = None;
    for (folder, words) in &config.earlier {
        let steps = alias::expansions(words, folder);
        let next = match Git::of(alias::last(words, &steps), folder) {
            Some(earlier) if earlier.repository() == git.repository() => switched_to(&earlier, &branch),
            Some(_) => None,
            None => words.windows(2).any(|it| it == ["pr", "checkout"]).then(String::new),
        };
        let next = match next {
            Some(next) if next == "-" => previous.take().unwrap_or_else(|| name(git, "@{-1}")),
            Some(next) => next,
            None => continue,
        };
        previous = Some(mem::replace(&mut branch, next));
    }
    branch
}

fn switched_to(git: &Git, current: &str) -> Option<String> {
    let call = &git.meaning;
    let operands = Vec::from_iter(call.sure_operands().map(|operand| operand.text.as_str()));
    let creates = ["-b", "-B", "--create", "--force-create", "--orphan"];
    let created = creates.into_iter().find_map(|option| call.values(option).next());
    let has_paths = call.has_separator && git.words.last().is_some_and(|last| last != "--");
    let is_branch = |name: &str| {
        let pattern = format!("refs/remotes/*/{name}");
        name == "-" || git.ask(&["for-each-ref", &format!("refs/heads/{name}"), &pattern]).is_some()
    };
    let branch = match operands[..] {
        ["switch" | "checkout", ..] if created.is_some() => created?,
        ["switch" | "checkout", ..] if call.has("--detach") => "",
        ["switch" | "checkout", remote] if call.has("--track") => remote.split_once('/')?.1,
        ["checkout", _] if has_paths || call.has("--patch") => return None,
        ["checkout", name] if name == "HEAD" || git.folder().join(name).exists() && !is_branch(name) => {
            return None;
        }
        ["switch" | "checkout", name] | ["rebase", _, name] => name,
        ["branch", name] if call.has("--move") => name,
        ["branch", old, name] if call.has("--move") && old == current => name,
        _ => return None,
    };
    Some(branch.into())
}
