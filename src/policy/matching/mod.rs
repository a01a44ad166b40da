//! Whether a call means what a rule names.

mod implied;
mod operand;
mod pattern;

use std::path::Path;

pub use operand::{absolute, glob};
pub use pattern::{Matched, Pattern};

use crate::call::tool_of;
use crate::catalog::{self, Flag, Grammar, Meaning, Operand, Operands};
use crate::config::Rule;

/// One call, read once for all the rules.
pub struct Subject<'a> {
    grammar: Grammar<'a>,
    folder: &'a Path,
    /// The call as spelled, then the calls that it amounts to.
    meanings: Vec<Meaning>,
}

/// The tool that a rule names. It may hold a `*`.
pub fn tool_named(rule: &Rule) -> String {
    let first = rule.command.split_ascii_whitespace().next().unwrap_or_default();
    if first.contains(['"', '\'', '\\']) { tool_of(&rule.words()[0]).into() } else { tool_of(first).into() }
}

/// Whether the rule names this program, by any of its names.
pub fn is_about(rule: &Rule, program: &str) -> bool {
    let (named, tool) = (tool_named(rule), tool_of(program));
    // macOS finds `git` under the name `Git` too.
    catalog::usual_name(&named).eq_ignore_ascii_case(catalog::usual_name(tool)) || glob(&named, tool)
}

/// As `is_about`, and `docker-compose` is `docker compose`. A rule for all of `npm` leaves `npx` alone.
pub fn names_tool(rule: &Rule, program: &str) -> bool {
    let (first, rest) = rule.command.split_once(' ').unwrap_or((&rule.command, ""));
    let tool = tool_of(program);
    is_about(rule, program)
        || catalog::same_as(first).is_some_and(|(meant, _)| meant == tool)
        || !["", "*"].contains(&rest) && catalog::same_as(tool).is_some_and(|(meant, _)| meant == first)
}

impl<'a> Subject<'a> {
    /// `words` is not empty. Relative paths start at `folder`.
    pub fn new(words: &'a [String], folder: &'a Path) -> Self {
        let mut subject = Self { grammar: Grammar::of(tool_of(&words[0])), folder, meanings: Vec::new() };
        subject.add_spelling(words);
        subject
    }

    /// Adds words that the tool turns the call into.
    pub fn add_spelling(&mut self, words: &[String]) {
        for meaning in Meaning::readings(self.grammar, &words[1..], usize::MAX) {
            let (typed, usual) =
                (implied::as_typed(&meaning, &words[1..]), implied::usual(self.grammar, &meaning));
            let others = implied::others(self.grammar, &meaning);
            self.meanings.extend([meaning].into_iter().chain(typed).chain(usual).chain(others));
        }
    }

    pub fn as_spelled(&self) -> &Meaning {
        &self.meanings[0]
    }

    /// The call as spelled, and with the words of a two-word alias apart: `npm run test` is `npm test`.
    pub fn spellings(&self) -> impl Iterator<Item = &Meaning> {
        let has_parts = self.as_spelled().operands.iter().any(|operand| operand.args.len() > 1);
        self.meanings.iter().take(1 + usize::from(has_parts))
    }

    /// `kubectl delete --help` deletes nothing. With any more words, the option may be another program's.
    pub fn only_asks_for_help(&self) -> bool {
        let call = self.as_spelled();
        let is_known = || {
            let words = Vec::from_iter(call.operands.iter().map(|operand| operand.text.as_str()));
            self.grammar.syntax.operands == Operands::Subcommand
                && self.grammar.subcommand(&words.join(" ")).is_some()
        };
        matches!(&call.flags[..], [flag] if ["--help", "-help"].contains(&flag.spelled.as_str()) && flag.value.is_none())
            && is_known()
    }

    pub fn may_be_git_alias(&self) -> bool {
        let is_unknown = |first: &Operand| self.grammar.subcommand(&first.text).is_none();
        self.grammar.tool.eq_ignore_ascii_case("git")
            && self.as_spelled().operands.first().is_some_and(is_unknown)
    }

    pub fn pattern(&self, rule: &Rule) -> Pattern<'_> {
        let implicit = catalog::same_as(&tool_named(rule)).map_or("", |(_, subcommand)| subcommand);
        Pattern::new(Grammar { implicit, ..self.grammar }, &rule.words(), self.folder)
    }

    fn usual_pattern(&self, rule: &Rule) -> Pattern<'_> {
        let pattern = self.pattern(rule);
        pattern.usual(self.grammar).unwrap_or(pattern)
    }

    /// For deny and ask rules, which hold in doubt. The rule must name this tool.
    pub fn is_caught_by(&self, rule: &Rule) -> bool {
        self.may_have_subcommand_of(rule) && {
            let pattern = self.pattern(rule);
            let mut patterns = pattern.usual(self.grammar).into_iter().chain([pattern]);
            patterns.any(|pattern| self.meanings.iter().any(|meaning| pattern.catches(meaning)))
        }
    }

    /// Whether `allow` covers this call, and is more specific than `ask`.
    pub fn is_exempt(&self, allow: &Rule, ask: &Rule) -> bool {
        self.may_have_subcommand_of(allow) && {
            let (narrow, wide) = (self.usual_pattern(allow), self.usual_pattern(ask));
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
        let is_open = |operand: &Operand| operand.text.contains(['$', '`', '{', '*', '?']);
        self.as_spelled().subcommand().is_none_or(is_open)
            || self.may_be_git_alias()
            || self.may_have_subcommand_of(rule)
    }

    /// A quick test that spares most rules a full reading.
    fn may_have_subcommand_of(&self, rule: &Rule) -> bool {
        let mut words = rule.command.split(' ');
        let is_plain = |word: &&str| pattern::looks_like_subcommand(word);
        let tool = words.next().filter(|tool| is_plain(tool) && catalog::same_as(tool).is_none());
        let Some(wanted) = tool.and(words.next().filter(is_plain)) else {
            return true;
        };
        !self.grammar.has_subcommands()
            || self
                .meanings
                .iter()
                .flat_map(|meaning| &meaning.operands)
                .any(|operand| operand::is_named(wanted, &operand.text))
            || self.grammar.may_start_alias(wanted)
    }
}
