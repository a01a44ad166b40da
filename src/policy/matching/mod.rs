//! Whether a call means what a rule names.

mod grammar;
mod implied;
mod meaning;
mod operand;
mod pattern;

use std::path::Path;

use grammar::Grammar;
pub use meaning::{Flag, Meaning};
pub use operand::{absolute, glob};
pub use pattern::{Matched, Pattern};

use crate::bash::wrappers::tool_of;
use crate::catalog::{canonical_tool, tables};
use crate::config::Rule;

/// One call, read once for all the rules.
pub struct Subject<'a> {
    grammar: Grammar,
    folder: &'a Path,
    /// The call as spelled, then the calls that it amounts to.
    meanings: Vec<Meaning>,
}

/// The tool that a rule names. It may hold a `*`.
pub fn tool_named(rule: &Rule) -> String {
    let first = rule.command.split_ascii_whitespace().next().unwrap_or_default();
    if first.contains(['"', '\'', '\\']) { tool_of(&rule.words()[0]).into() } else { tool_of(first).into() }
}

/// Whether the rule is about this program. It is asked of every rule on every call.
pub fn names_tool(rule: &Rule, program: &str) -> bool {
    let tool = tool_of(program);
    let is_tool = |named: &str| {
        // macOS finds `git` under the name `Git` too.
        canonical_tool(named).eq_ignore_ascii_case(canonical_tool(tool)) || glob(named, tool)
    };
    match rule.command.split(' ').next() {
        Some(first) if first.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') => {
            is_tool(first)
        }
        _ => is_tool(&tool_named(rule)),
    }
}

/// Whether git may take this subcommand for an alias.
pub fn may_be_git_alias(subcommand: &str) -> bool {
    !tables::lists(tables::GIT_COMMANDS, subcommand)
}

impl<'a> Subject<'a> {
    /// `words` is not empty. Relative paths start at `folder`.
    pub fn new(words: &[String], folder: &'a Path) -> Self {
        let grammar = Grammar::of(canonical_tool(&tool_of(&words[0]).to_ascii_lowercase()));
        let mut subject = Self { grammar, folder, meanings: Vec::new() };
        subject.add_spelling(words);
        subject
    }

    /// Adds words that the tool turns the call into.
    pub fn add_spelling(&mut self, words: &[String]) {
        let meaning = Meaning::of(&self.grammar, &words[1..]);
        let equivalent = implied::equivalent(&self.grammar, &meaning, &words[1..]);
        self.meanings.extend([meaning].into_iter().chain(equivalent));
    }

    pub fn as_spelled(&self) -> &Meaning {
        &self.meanings[0]
    }

    /// The call as spelled, and with the words of a two-word alias apart: `npm run test` is `npm test`.
    pub fn spellings(&self) -> impl Iterator<Item = &Meaning> {
        let has_parts = self.as_spelled().subcommand().is_some_and(|operand| operand.args.len() > 1);
        self.meanings.iter().take(1 + usize::from(has_parts))
    }

    pub fn pattern(&self, rule: &Rule) -> Pattern<'_> {
        Pattern::new(&self.grammar, &rule.words(), self.folder)
    }

    /// For deny and ask rules, which hold in doubt. The rule must name this tool.
    pub fn is_caught_by(&self, rule: &Rule) -> bool {
        self.may_have_subcommand_of(rule) && {
            let pattern = self.pattern(rule);
            self.meanings.iter().any(|meaning| pattern.catches(meaning))
        }
    }

    /// Whether `allow` covers this call, and is more specific than `ask`.
    pub fn is_exempt(&self, allow: &Rule, ask: &Rule) -> bool {
        self.may_have_subcommand_of(allow) && {
            let (narrow, wide) = (self.pattern(allow), self.pattern(ask));
            let names_more = tool_named(ask).contains('*') && !tool_named(allow).contains('*');
            // `:docs` and `+docs` name the branch too, but delete or force it.
            let hides_nothing = |meaning: &Meaning| {
                let is_plain =
                    |flag: &Flag| self.as_spelled().has(&flag.name) || narrow.meaning.has(&flag.name);
                meaning
                    .flags
                    .iter()
                    .all(|flag| !["--force", "--delete"].contains(&flag.name.as_str()) || is_plain(flag))
            };
            wide.catches(&narrow.meaning)
                && (names_more || !narrow.catches(&wide.meaning))
                && self.meanings.iter().any(|meaning| narrow.covers(meaning) && hides_nothing(meaning))
        }
    }

    /// Whether other arguments to this subcommand could be caught by the rule.
    pub fn is_near(&self, rule: &Rule) -> bool {
        let is_open = |operand: &meaning::Operand| {
            operand.text.contains(['$', '`', '{', '*', '?'])
                || self.grammar.is_git() && may_be_git_alias(&operand.text)
        };
        self.as_spelled().subcommand().is_none_or(is_open) || self.may_have_subcommand_of(rule)
    }

    /// A quick test that spares most rules a full reading.
    fn may_have_subcommand_of(&self, rule: &Rule) -> bool {
        let mut words = rule.command.split(' ');
        let is_plain = |word: &&str| pattern::looks_like_subcommand(word);
        let Some(wanted) = words.next().filter(is_plain).and(words.next().filter(is_plain)) else {
            return true;
        };
        !self.grammar.has_subcommands
            || self
                .meanings
                .iter()
                .flat_map(|meaning| &meaning.operands)
                .any(|operand| operand::is_named(wanted, &operand.text))
            || self.grammar.starts_alias(wanted)
    }
}
