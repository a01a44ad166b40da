//! A rule's words, read as the tool would read them.

use std::path::Path;

use super::implied;
use super::operand::{glob, is_folder_of, is_named, is_task, same};
use crate::catalog::{Flag, Grammar, Meaning, Operand, Operands};

pub struct Pattern<'a> {
    pub meaning: Meaning,
    /// How many of the first operands name a subcommand, and so have a fixed place.
    depth: usize,
    /// It ends in a lone `*`.
    is_open: bool,
    /// It ends in `--`, as `git checkout --` does, which then is all that sets it apart.
    needs_separator: bool,
    has_tasks: bool,
    folder: &'a Path,
}

/// The parts of a call that a pattern names.
pub struct Matched<'a> {
    pub operands: &'a [Operand],
    pub flags: Vec<&'a Flag>,
}

pub fn looks_like_subcommand(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_:*".contains(&byte))
}

fn fixed_words(rule: &Meaning) -> usize {
    rule.sure_operands().take(rule.depth).take_while(|operand| looks_like_subcommand(&operand.text)).count()
}

/// `*DROP*` asks for that text anywhere, so in an option or its value too.
fn is_text_in_option(wanted: &Operand, call: &Meaning) -> bool {
    let inner = wanted.text.strip_prefix('*').and_then(|rest| rest.strip_suffix('*'));
    let mut texts =
        call.flags.iter().flat_map(|flag| [&flag.name, &flag.spelled].into_iter().chain(&flag.value));
    inner.is_some_and(|inner| !inner.is_empty()) && texts.any(|text| glob(&wanted.text, text))
}

impl<'a> Pattern<'a> {
    pub fn new(grammar: Grammar, words: &[String], folder: &'a Path) -> Self {
        let args = words.get(1..).unwrap_or_default();
        let is_open = args.last().is_some_and(|last| last == "*");
        let args = &args[..args.len() - usize::from(is_open)];
        let meaning = Meaning::of(grammar, args);
        let needs_separator = meaning.has_separator && args.last().is_some_and(|last| last == "--");
        let has_tasks = grammar.syntax.operands == Operands::Tasks;
        Self { depth: fixed_words(&meaning), meaning, is_open, needs_separator, has_tasks, folder }
    }

    /// The same rule in the tool's usual words, if it has such.
    pub fn usual(&self, grammar: Grammar) -> Option<Self> {
        let meaning = implied::usual(grammar, &self.meaning)?;
        Some(Self { depth: fixed_words(&meaning), meaning, ..*self })
    }

    /// Whether the call may mean this: it has the subcommand, the options, and the operands in order.
    pub fn catches(&self, call: &Meaning) -> bool {
        let has_flag = |wanted: &Flag| call.flags.iter().any(|flag| self.may_be(wanted, flag));
        let mut rest = &call.operands[..];
        let mut fixed = self.depth;
        for wanted in &self.meaning.operands {
            if self.is_value_in(wanted, call) || is_text_in_option(wanted, call) {
                continue;
            }
            let is_fixed = fixed > 0 && wanted.is_sure();
            let first_sure = rest.iter().position(Operand::is_sure);
            let reach = first_sure.filter(|_| is_fixed).map_or(rest.len(), |index| index + 1);
            let is_wanted = |operand: &Operand| {
                if is_fixed {
                    is_named(&wanted.text, &operand.text)
                } else {
                    same(&wanted.text, &operand.text, self.folder)
                        || is_folder_of(&wanted.text, &operand.text, self.folder)
                        || self.has_tasks && is_task(&wanted.text, &operand.text)
                }
            };
            let Some(found) = rest[..reach].iter().position(is_wanted) else { return false };
            rest = &rest[found + 1..];
            fixed -= usize::from(is_fixed);
        }
        self.meaning.flags.iter().all(has_flag) && (call.has_separator || !self.needs_separator)
    }

    /// Whether the call surely means this, and has no operand that the pattern leaves out.
    pub fn covers(&self, call: &Meaning) -> bool {
        let names_only_subcommand = self.meaning.operands.len() == self.depth;
        self.leads(call).is_some_and(|matched| {
            self.is_open || names_only_subcommand || matched.operands.len() == call.operands.len()
        })
    }

    /// The matched parts, if the call surely starts with these operands and has these options.
    pub fn leads<'c>(&self, call: &'c Meaning) -> Option<Matched<'c>> {
        let wanted = &self.meaning.operands;
        let operands = call.operands.get(..wanted.len())?;
        let is_wanted = |(index, (wanted, operand)): (usize, (&Operand, &Operand))| {
            let is_sure = operand.is_sure()
                || operand.after_unknown == wanted.after_unknown
                || index >= self.depth
                || call.subcommand().is_none() && operands.len() == call.operands.len();
            // As text, `build/*` would cover `build/../src`.
            let climbs = |text: &str| text.split('/').any(|name| name == "..");
            let escapes = wanted.text.contains('*') && climbs(&operand.text) && !climbs(&wanted.text);
            is_sure && !escapes && same(&wanted.text, &operand.text, self.folder)
        };
        if !wanted.iter().zip(operands).enumerate().all(is_wanted)
            || self.needs_separator && !call.has_separator
        {
            return None;
        }
        let mut flags = Vec::new();
        for wanted in &self.meaning.flags {
            let named: Vec<&Flag> = call.flags.iter().filter(|flag| flag.name == wanted.name).collect();
            // The last value usually wins, so every one must be right.
            if named.is_empty() || !named.iter().all(|flag| self.has_value(wanted, flag)) {
                return None;
            }
            flags.extend(named);
        }
        Some(Matched { operands, flags })
    }

    /// `--env prod` in a rule is `--env=prod` in a call.
    fn is_value_in(&self, wanted: &Operand, call: &Meaning) -> bool {
        let flags = call.flags.iter().filter(|flag| Some(&flag.name) == wanted.after_unknown.as_ref());
        flags
            .flat_map(|flag| flag.value.iter().chain(&flag.possible_value))
            .any(|value| glob(&wanted.text, value))
    }

    fn may_be(&self, wanted: &Flag, flag: &Flag) -> bool {
        let completed = wanted.name.strip_prefix(&flag.name).filter(|_| flag.may_be_abbreviated);
        // `--force` is an option of its own rather than the start of `--force-all`.
        let is_named = glob(&wanted.name, &flag.name)
            || self.depth == 0 && wanted.name == flag.spelled
            || completed.is_some_and(|rest| !rest.starts_with('-'));
        is_named && self.has_value(wanted, flag)
    }

    fn has_value(&self, wanted: &Flag, flag: &Flag) -> bool {
        match (&wanted.value, flag.value.as_ref().or(flag.possible_value.as_ref())) {
            (Some(wanted), value) => value.is_some_and(|value| same(wanted, value, self.folder)),
            (None, _) => flag.value.as_deref() != Some("false"),
        }
    }
}
