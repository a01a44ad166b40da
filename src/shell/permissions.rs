//! OpenCode checks no rule for a plugin's tool. This works out the questions that its own `bash` tool asks.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use serde::Serialize;

use super::rules::split_blindly;
use super::{Kind, Name, caller, sessions};
use crate::bash::{self, Simple, Word};
use crate::{catalog, paths, pattern};

/// Asked about only as folders.
const MOVES: &[&str] = &["cd", "chdir", "popd", "pushd", "push-location", "set-location"];
/// Their arguments are asked about as folders too.
const TAKE_FILES: &[&str] = &[
    "cat",
    "chmod",
    "chown",
    "cp",
    "mkdir",
    "mv",
    "rm",
    "touch",
    "add-content",
    "copy-item",
    "get-content",
    "move-item",
    "new-item",
    "remove-item",
    "rename-item",
    "set-content",
];
/// Syntax to OpenCode's parser, not commands.
const NOT_ASKED: &[&str] = &["[", "declare", "export", "local", "readonly", "typeset", "unset"];
/// Their second word is a command of its own, or names a group of commands.
const GROUPS: &[&str] = &[
    "compose",
    "config",
    "container",
    "dlx",
    "exec",
    "image",
    "network",
    "remote",
    "run",
    "stash",
    "volume",
    "x",
];
const ONE_WORD: &[&str] = &["echo", "find", "grep", "kill", "ls", "pwd", "rg", "sleep", "tail", "which"];

#[derive(Debug, Default, Serialize)]
pub struct Scan {
    /// Each simple command, for the `bash` rules.
    patterns: BTreeSet<String>,
    /// What "always allow" is to cover.
    always: BTreeSet<String>,
    /// The folders that it works in. Those outside the project are for the `external_directory` rules.
    folders: BTreeSet<PathBuf>,
}

pub fn scan(session: &Name, name: &Name, reset: bool, text: &str) -> Scan {
    let (kind, folder) =
        sessions::setting(session, name, reset, &caller::working_folder().unwrap_or_default());
    Scan::of(text, kind, folder)
}

impl Scan {
    fn of(text: &str, kind: Kind, mut cwd: PathBuf) -> Self {
        let mut scan = Self::default();
        let (commands, writes_file) = match bash::parse(text).ok().filter(|_| kind != Kind::Pwsh) {
            Some(script) => (script.commands, script.writes_file),
            None => (split_blindly(text), text.contains('>')),
        };
        let start = cwd.clone();
        // The built-in tool leaves the script of `bash -c` to the rule for `bash`.
        for command in commands.iter().filter(|command| command.runner.is_none()) {
            let program = command.words.first().map_or(String::new(), |word| word.text.to_lowercase());
            let moves = MOVES.contains(&&*program);
            if moves || TAKE_FILES.contains(&&*program) {
                // Whether an earlier `cd` was reached is not known, so both readings count.
                let named =
                    |from: &Path| command.words[1..].iter().filter_map(|word| path_in(word, from)).collect();
                let (near, far): (Vec<PathBuf>, Vec<PathBuf>) = (named(&cwd), named(&start));
                let is_sure = !command.nested && moves && near.last().is_some_and(|folder| folder.is_dir());
                let paths = near.iter().chain(far.iter().filter(|path| path.exists() && !moves));
                scan.folders.extend(
                    paths.map(|path| if path.is_dir() { path } else { path.parent().unwrap_or(path) }.into()),
                );
                if is_sure {
                    cwd.clone_from(&near[near.len() - 1]);
                }
            }
            if !program.is_empty() && !moves && !NOT_ASKED.contains(&&*program) {
                scan.folders.insert(cwd.clone());
                scan.add(command, &redirections(command, text));
            }
        }
        // `>file` alone is no command, yet a ban on bash has to hold for it.
        if scan.patterns.is_empty() && (writes_file || commands.iter().any(|command| command.writes_file)) {
            scan.patterns.insert(text.trim().into());
        }
        scan
    }

    /// A command that goes through rtk is asked about as it is, and as the user's rules know it.
    fn add(&mut self, command: &Simple, redirections: &str) {
        let words: Vec<&str> = command.words.iter().map(|word| word.raw.as_str()).collect();
        let assignments: Vec<&str> = command.assignments.iter().map(|word| word.raw.as_str()).collect();
        let inner = match words[..] {
            ["rtk", "bypass" | "proxy", _, ..] => &words[2..],
            ["rtk", tool, ..] if catalog::tool(tool).is_some() => &words[1..],
            _ => &words[..],
        };
        for spelling in [&words[..], inner] {
            self.patterns.insert([&assignments[..], spelling].concat().join(" ") + redirections);
            let length = spelling.len() - inner.len() + significant_words(inner);
            self.always.insert(format!("{} *", spelling[..length].join(" ")));
        }
    }
}

/// The redirections that follow the command, which are part of what a rule such as `* > *` sees.
fn redirections(command: &Simple, text: &str) -> String {
    let each = pattern!(r#"^([ \t]*\d*&?[<>]+[&|-]?[ \t]*("[^"]*"|'[^']*'|[^\s;&|()<>])+)+"#);
    let rest = text.get(command.span.end..).filter(|_| command.editable).unwrap_or_default();
    match each.find(rest.as_bytes()) {
        Some(found) => String::from_utf8_lossy(found.as_bytes()).into(),
        None if command.writes_file => " > FILE".into(),
        None => String::new(),
    }
}

/// How many words say what a command does. In doubt it is more, so that "always" allows less.
fn significant_words(words: &[&str]) -> usize {
    let wanted = match words {
        [program, ..] if ONE_WORD.contains(program) || TAKE_FILES.contains(program) => 1,
        ["aws" | "az" | "gcloud" | "gh", ..] => 3,
        [_, second, ..] if GROUPS.contains(second) => 3,
        _ => 2,
    };
    wanted.min(words.len())
}

/// Where a word leads, unless it is an option or only the shell can tell.
fn path_in(word: &Word, cwd: &Path) -> Option<PathBuf> {
    let text = word.text.split(['*', '?', '[']).next().filter(|text| !text.is_empty())?;
    if text.starts_with(['-', '+']) || (!word.literal && text.contains(['$', '`'])) {
        return None;
    }
    let path = paths::in_home(text).unwrap_or_else(|| cwd.join(text));
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    Some(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scan(text: &str) -> Scan {
        Scan::of(text, Kind::Bash, "/usr".into())
    }

    fn list(set: &BTreeSet<String>) -> Vec<&str> {
        set.iter().map(String::as_str).collect()
    }

    #[test]
    fn every_simple_command_is_asked_about() {
        let scan = scan("cd bin && export A=$(git log -1); B=1 npm run 'a b' | ls -l");
        assert_eq!(list(&scan.patterns), ["B=1 npm run 'a b'", "git log -1", "ls -l"]);
        assert_eq!(list(&scan.always), ["git log *", "ls *", "npm run 'a b' *"]);
    }

    #[test]
    fn redirections_are_part_of_a_command() {
        let scan = scan("echo é >'a b' 2>&1 && ls; >b pwd");
        assert_eq!(list(&scan.patterns), ["echo é >'a b' 2>&1", "ls", "pwd > FILE"]);
    }

    #[test]
    fn a_prefix_of_rtk_hides_nothing_and_allows_no_more() {
        let scan = scan("rtk git push -f");
        assert_eq!(list(&scan.patterns), ["git push -f", "rtk git push -f"]);
        assert_eq!(list(&scan.always), ["git push *", "rtk git push *"]);
    }

    #[test]
    fn a_syntax_error_hides_no_line_before_it() {
        assert!(scan("if true; then git push; fi\necho \"open").patterns.contains("git push"));
        assert!(Scan::of("if ($a) { git push }", Kind::Pwsh, "/".into()).patterns.contains("git push"));
        assert_eq!(list(&scan(">notes.txt").patterns), [">notes.txt"]);
    }

    #[test]
    fn paths_start_where_the_shell_is() {
        let root = tempfile::tempdir().unwrap();
        let [etc, usr, bin] = ["etc", "usr", "usr/bin"].map(|name| root.path().join(name));
        [&etc, &bin].into_iter().for_each(|folder| std::fs::create_dir_all(folder).unwrap());
        let folders = |text| Vec::from_iter(Scan::of(text, Kind::Bash, usr.clone()).folders);
        assert_eq!(folders("cat ../etc/passwd $X -n"), [etc, usr.clone()]);
        assert_eq!(folders("cd bin && cd .."), [usr.clone(), bin]);
    }
}
