//! Claude Code's permission rules. They are Claude's to enforce: rtk reads them only so that a rewrite
//! never changes their verdict.

mod settings;

use std::path::{Path, PathBuf};

use crate::agent::Agent;
use crate::bash::{Dialect, Simple, wrappers};
use crate::call::tool_of;
use crate::catalog::Passage;
use crate::policy::matching::{Subject, absolute, glob};

/// Claude applies its `Read` rules to the files that these are given.
const READERS: &[&str] = &[
    "cat", "head", "tail", "less", "more", "nl", "tac", "sed", "awk", "grep", "egrep", "fgrep", "rg", "diff",
    "wc", "sort", "uniq", "cut", "jq", "strings", "od", "xxd", "hexdump", "base64", "ls", "find", "tree",
    "read",
];

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ruling {
    Allow,
    Unlisted,
    Ask,
    Deny,
}

#[derive(Clone, Debug, Default)]
pub struct Rules {
    folder: PathBuf,
    commands: Vec<(Ruling, String)>,
    powershell_commands: Vec<(Ruling, String)>,
    /// Patterns of absolute paths.
    reads: Vec<(Ruling, String)>,
    /// Prefixes of the commands that Claude runs outside its sandbox.
    pub unsandboxed: Vec<String>,
    /// An organisation has set aside the rules of users and projects.
    pub are_managed_only: bool,
    pub why_hooks_are_off: Option<String>,
    /// Files that could not be read. Their rules are unknown, so nothing counts as allowed.
    pub problems: Vec<String>,
}

impl Rules {
    /// Adds a rule as Claude writes it: `Bash(git push:*)`, `Read(./.env)`.
    pub fn add(&mut self, verdict: Ruling, rule: &str) {
        self.add_from(verdict, rule, &self.folder.clone());
    }

    /// Claude has other rules for its PowerShell tool.
    pub fn for_dialect(mut self, dialect: Dialect) -> Self {
        if dialect == Dialect::PowerShell {
            self.commands = std::mem::take(&mut self.powershell_commands);
        }
        self
    }

    pub fn restricts_reading(&self) -> bool {
        !self.reads.is_empty()
    }

    /// The verdict on exactly this text of one simple command.
    pub fn judge_text(&self, text: &str) -> Ruling {
        let matching = self.commands.iter().filter(|(_, pattern)| matches(pattern, text));
        match matching.map(|(verdict, _)| *verdict).max() {
            Some(Ruling::Allow) if !self.problems.is_empty() => Ruling::Unlisted,
            verdict => verdict.unwrap_or(Ruling::Unlisted),
        }
    }

    /// Deny and ask rules hold behind assignments, wrappers, paths, options and `rtk`. Allow rules need
    /// the text itself, after at most a wrapper such as `timeout`.
    pub fn judge(&self, command: &Simple) -> Ruling {
        let texts = command.texts();
        let raw: Vec<&str> = command.words.iter().map(|word| word.raw.as_str()).collect();
        let (mut strongest, mut is_allowed) = (Ruling::Unlisted, false);
        let mut may_allow = command.assignments.is_empty() && !command.writes_file;
        for call in wrappers::chain(&texts).take(64) {
            let as_written = self.judge_text(&raw[call.words.start..].join(" "));
            may_allow &= call.passage == Passage::Transparent;
            is_allowed |= may_allow && as_written == Ruling::Allow;
            strongest = strongest.max(as_written).max(self.judge_meaning(&call.call(&texts)));
            may_allow &= ["timeout", "time", "nice", "nohup"].contains(&raw[call.words.start]);
        }
        if is_allowed && strongest == Ruling::Unlisted { Ruling::Allow } else { strongest }
    }

    fn judge_meaning(&self, words: &[String]) -> Ruling {
        let (tool, args) = (tool_of(&words[0]), &words[1..]);
        let subject = Subject::new(words, &self.folder);
        let subcommand = subject.as_spelled().subcommand().and_then(|it| it.args.first()).map_or(0, |&at| at);
        let spellings = [0, subcommand]
            .map(|from| self.judge_text(format!("{tool} {}", args[from..].join(" ")).trim_end()));
        let files = args.iter().filter(|arg| READERS.contains(&tool) && !arg.starts_with('-'));
        let reads = files.flat_map(|file| {
            let path = absolute(file, &self.folder);
            self.reads
                .iter()
                .filter(move |(_, pattern)| is_within(pattern, &path))
                .map(|(verdict, _)| *verdict)
        });
        spellings.into_iter().chain(reads).max().unwrap_or(Ruling::Unlisted)
    }

    fn add_from(&mut self, verdict: Ruling, rule: &str, root: &Path) {
        let rule = rule.trim();
        let (tool, pattern) =
            rule.strip_suffix(')').and_then(|rule| rule.split_once('(')).unwrap_or((rule, "*"));
        match tool {
            "Bash" => self.commands.push((verdict, pattern.replace("\\(", "(").replace("\\)", ")"))),
            "PowerShell" => self.powershell_commands.push((verdict, pattern.into())),
            "Read" if verdict != Ruling::Allow => {
                let path = match pattern.strip_prefix('/') {
                    Some(rest) => root.join(rest),
                    None if !pattern.contains('/') => Path::new("/**").join(pattern),
                    // A relative rule in a project's file may be meant from its root, or from here.
                    None => {
                        self.reads.push((verdict, absolute(pattern, root).to_string_lossy().into()));
                        absolute(pattern, &self.folder)
                    }
                };
                self.reads.push((verdict, path.to_string_lossy().into()));
            }
            _ => {}
        }
    }
}

/// Claude's shell has its own `grep` and `find`. Behind `rtk` the system's would run, and search the files
/// that git ignores.
pub fn has_own(call: &[String]) -> bool {
    call.first().is_some_and(|program| ["grep", "find"].contains(&program.as_str()))
        && Agent::Claude.is_marked()
}

/// `foo:*` and `foo *` are whole leading words; without a `*` the text must be equal.
fn matches(pattern: &str, text: &str) -> bool {
    match pattern.strip_suffix(":*").or_else(|| pattern.strip_suffix(" *")) {
        Some(head) => glob(head, text) || glob(&format!("{head} *"), text),
        None => glob(pattern, text),
    }
}

fn is_within(pattern: &str, path: &Path) -> bool {
    let patterns = [pattern.to_owned(), pattern.replace("/**", "")];
    path.ancestors().any(|path| patterns.iter().any(|pattern| glob(pattern, &path.to_string_lossy())))
}
