//! A call's arguments as they are spelled, for choosing its filter.

use std::ffi::OsString;

use super::{Flag, Grammar, Meaning, Tool};

pub struct Arguments {
    /// The words that are neither an option nor an option's value.
    pub operands: Vec<String>,
    words: Vec<String>,
    flags: Vec<Flag>,
}

impl Arguments {
    /// Words after `--` still count as options here: they often go to another program, and taking one
    /// for a raw flag only costs savings.
    pub fn read(tool: &Tool, args: &[OsString]) -> Self {
        let words =
            Vec::from_iter(args.iter().filter(|it| *it != "--").map(|it| it.to_string_lossy().into()));
        let Meaning { operands, flags, .. } = Meaning::of(Grammar::of(tool.names[0]), &words);
        let places = operands.into_iter().filter(|it| !it.is_likely_value).flat_map(|it| it.args);
        Self { operands: places.map(|at| words[at].clone()).collect(), words, flags }
    }

    /// Whether the operands begin with the words of `subcommand`.
    pub fn starts_with(&self, subcommand: &str) -> bool {
        let mut operands = self.operands.iter();
        subcommand.split_whitespace().all(|word| operands.next().is_some_and(|it| it == word))
    }

    /// Each option by itself and as its whole word, with what is attached to it or else the next word.
    fn options(&self) -> impl Iterator<Item = (&str, &str)> {
        self.flags.iter().flat_map(|flag| {
            let value =
                flag.value.as_ref().or(flag.possible_value.as_ref()).or(self.words.get(flag.args.end));
            let whole = self.words[flag.args.start].split('=').next().unwrap_or_default();
            [&flag.spelled, whole].map(|name| (name, value.map_or("", String::as_str)))
        })
    }

    pub fn values_of(&self, flags: &[&str]) -> Vec<&str> {
        let named = self.flags.iter().filter(|flag| flags.contains(&flag.spelled.as_str()));
        named.filter_map(|flag| flag.value.as_deref().or(flag.possible_value.as_deref())).collect()
    }

    /// Whether one of `flags` is given. `-o=json` also asks for that value, and `*` ends a prefix.
    pub fn has_any(&self, flags: &[&str]) -> bool {
        flags.iter().any(|flag| {
            let (name, wanted) = flag.split_once('=').unwrap_or((flag, "*"));
            self.options()
                .any(|(given, value)| (fits(name, given) || abbreviates(given, name)) && fits(wanted, value))
        })
    }
}

fn fits(pattern: &str, text: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == text, |prefix| text.starts_with(prefix))
}

/// GNU tools and git take `--porc` for `--porcelain`. `--watch` does not stand for `--watch-dir`.
fn abbreviates(given: &str, name: &str) -> bool {
    given.len() >= 5
        && given.starts_with("--")
        && name.strip_prefix(given).is_some_and(|it| !it.starts_with('-'))
}
