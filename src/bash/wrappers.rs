//! The call behind wrappers and launchers: `git push` in `timeout 5 git push`.

use std::iter;
use std::ops::Range;

use crate::call::tool_of;
use crate::catalog::{self, Passage, Runs};
use crate::text::is_on;

#[derive(Clone, Debug)]
pub struct Wrapped {
    /// What the wrapper does to an `rtk` that is put before this command.
    pub passage: Passage,
    /// The command's place among the words.
    pub words: Range<usize>,
    /// Its first word, which the wrapper may spell otherwise: `-mpip`, `vitest@3`.
    pub program: String,
    /// The wrapper supplies arguments, and may run the command many times.
    pub adds_arguments: bool,
}

impl Wrapped {
    pub fn args<'a>(&self, words: &'a [String]) -> &'a [String] {
        &words[self.words.start + 1..self.words.end]
    }

    /// Its words, as if it had been typed alone.
    pub fn call(&self, words: &[String]) -> Vec<String> {
        iter::once(&self.program).chain(self.args(words)).cloned().collect()
    }

    fn inner(&self, words: &[String]) -> impl Iterator<Item = Wrapped> {
        let (args, offset) = (self.args(words), self.words.start + 1);
        let commands = catalog::launched(&self.program, args).into_iter().filter(|it| !it.launch.is_script());
        commands.map(move |inner| {
            let own = if inner.launch.assignments { &args[..inner.args.start] } else { &[] };
            let hides_rtk = |word: &String| {
                replaces_path(word) || word.ends_with("PATH") && !word.contains("$PATH") || word == "-"
            };
            let passage = match inner.passage {
                Passage::Transparent if own.iter().any(hides_rtk) => Passage::Sealed,
                Passage::Transparent if own.iter().any(|word| disables_rtk(word)) => Passage::Plain,
                passage => passage,
            };
            let adds_arguments = inner.launch.adds_arguments || inner.launch.runs == Runs::Action;
            let words = offset + inner.args.start..offset + inner.args.end;
            Wrapped { passage, words, program: inner.first, adds_arguments }
        })
    }
}

/// Every command that `words` may run directly.
pub fn inner(words: &[String]) -> Vec<Wrapped> {
    chain(words).next().map_or(Vec::new(), |whole| whole.inner(words).collect())
}

/// The whole command, then the likeliest command inside the one before.
pub fn chain(words: &[String]) -> impl Iterator<Item = Wrapped> {
    let mut last: Option<Wrapped> = None;
    iter::from_fn(move || {
        last = Some(match &last {
            Some(outer) => outer.inner(words).next()?,
            None => {
                let (program, words) = (words.first()?.clone(), 0..words.len());
                Wrapped { passage: Passage::Transparent, words, program, adds_arguments: false }
            }
        });
        last.clone()
    })
}

/// The call behind those wrappers that would let an `rtk` in front of it run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Behind {
    /// The index of its first word.
    pub start: usize,
    pub has_rtk: bool,
    pub wants_plain: bool,
    pub gets_arguments: bool,
    /// A wrapper turns compaction off.
    pub bypasses: bool,
}

pub fn behind(words: &[String]) -> Behind {
    let mut behind = Behind::default();
    for inner in chain(words).take_while(|inner| inner.passage != Passage::Sealed) {
        behind.start = inner.words.start;
        behind.has_rtk |= tool_of(&inner.program) == "rtk";
        behind.wants_plain |= inner.passage == Passage::Plain;
        behind.gets_arguments |= inner.adds_arguments;
    }
    let bypasses = |word: &String| disables_rtk(word) || word == "bypass" || word == "proxy";
    Behind { bypasses: words[..behind.start].iter().any(bypasses), ..behind }
}

/// Whether this assignment may leave rtk unreachable.
pub fn replaces_path(assignment: &str) -> bool {
    assignment.strip_prefix("PATH=").is_some_and(|path| !path.contains("$PATH") && !path.contains("${PATH"))
}

pub fn disables_rtk(assignment: &str) -> bool {
    assignment.strip_prefix("RTK_DISABLED=").and_then(is_on) == Some(true)
}
