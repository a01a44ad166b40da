//! What only git can tell of a call of git: its aliases, and the branches that it would push.

pub mod alias;
mod branch;
pub mod push;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::matching::absolute;
use crate::Call;
use crate::call::tool_of;
use crate::catalog::{Grammar, Meaning};
use crate::tool::resolve;

/// A call of git that has a subcommand.
pub struct Git<'a> {
    words: &'a [String],
    meaning: Meaning,
    /// The subcommand's place among the words.
    at: usize,
    /// Where the call starts.
    start: &'a Path,
}

impl<'a> Git<'a> {
    pub fn of(words: &'a [String], start: &'a Path) -> Option<Self> {
        tool_of(words.first()?).eq_ignore_ascii_case("git").then_some(())?;
        let meaning = Meaning::of(Grammar::of("git"), &words[1..]);
        let at = meaning.subcommand().or(meaning.operands.first())?.args[0] + 1;
        Some(Self { words, meaning, at, start })
    }

    /// Where it works, after any `-C`.
    pub fn folder(&self) -> PathBuf {
        self.meaning.values("git -C").fold(self.start.to_owned(), |folder, next| absolute(next, &folder))
    }

    fn repository(&self) -> Option<PathBuf> {
        let folder = self.folder();
        let is_named = self.meaning.has("git --git-dir") || std::env::var_os("GIT_DIR").is_some();
        let is_root =
            |it: &&Path| is_named || [".git/HEAD", ".git", "HEAD"].iter().any(|file| it.join(file).is_file());
        folder.is_dir().then(|| folder.ancestors().find(is_root).map(Path::to_owned))?
    }

    /// What git prints for these arguments, under the call's own `-C` and `-c` options.
    fn ask(&self, args: &[&str]) -> Option<String> {
        let mut command = Command::new(resolve::real_tool(&Call::from_words(["git"])?)?);
        let mut own = self.words[1..self.at].iter();
        while let Some(word) = own.next() {
            // No shell has expanded a `~` in the text of a command.
            match (word == "-C").then(|| own.next()).flatten() {
                Some(next) if next.starts_with(['~', '$']) => {
                    command.arg(word).arg(absolute(next, self.start))
                }
                next => command.arg(word).args(next),
            };
        }
        if self.start.is_dir() {
            command.current_dir(self.start);
        }
        command.args(args).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut child, mut printed) = (command.spawn().ok()?, Vec::new());
        let _ = child.stdout.take().map(|mut stdout| stdout.read_to_end(&mut printed));
        // The status is not needed, and a caller that ignores SIGCHLD leaves none.
        let _ = child.wait();
        Some(String::from_utf8_lossy(&printed).trim_end_matches('\n').to_owned()).filter(|it| !it.is_empty())
    }
}
