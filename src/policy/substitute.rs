//! `[[rewrite]]` rules: one call in place of another.

use std::env;
use std::ffi::OsString;

use super::matching::{Subject, is_about};
use crate::Call;
use crate::call::tool_of;
use crate::catalog::Flag;
use crate::config::{Config, RewriteRule};

/// Lists, one a line, the `from` of each rule that a parent process came from. Skipping those keeps
/// `python` → `uv run python` from looping.
pub const APPLIED: &str = "RTK_REWRITTEN";

pub struct Substitution<'a> {
    pub rule: &'a RewriteRule,
    pub call: Call,
}

impl Substitution<'_> {
    pub fn announcement(&self) -> String {
        let RewriteRule { from, to } = self.rule;
        format!("running `{}` in place of `{}` ({})", to.join(" "), from.command, from.place)
            .replace('\n', " ")
    }
}

/// The first rule that fits, with a project's rules before the user's. `words` is `call` as text.
pub fn find<'a>(call: &Call, words: &[String], config: &'a Config) -> Option<Substitution<'a>> {
    let mut rules = config.rewrites.iter().filter(|rule| is_about(&rule.from, &words[0])).peekable();
    rules.peek()?;
    let applied = env::var(APPLIED).unwrap_or_default();
    let subject = Subject::new(words, &config.folder);
    rules.filter(|rule| !applied.lines().any(|from| from == rule.from.command)).find_map(|rule| {
        let call = apply(rule, &subject, call, words).filter(|result| result != call)?;
        Some(Substitution { rule, call })
    })
}

fn apply(rule: &RewriteRule, subject: &Subject, call: &Call, words: &[String]) -> Option<Call> {
    if !subject.is_caught_by(&rule.from) {
        return None;
    }
    let pattern = subject.pattern(&rule.from);
    let (meaning, matched) =
        subject.spellings().find_map(|meaning| Some((meaning, pattern.leads(meaning)?)))?;
    // `--mirror` implies `--force`, but is more than another spelling of it.
    let is_left_out = |flag: &&Flag| matched.flags.iter().all(|named| named.name != flag.name);
    let shares_spelling = |flag: &Flag| {
        matched.flags.iter().any(|named| (&named.args, named.letter) == (&flag.args, flag.letter))
    };
    if meaning.flags.iter().filter(is_left_out).any(shares_spelling) {
        return None;
    }
    let mut args: Vec<Option<OsString>> = call.args.iter().cloned().map(Some).collect();
    let named = matched.operands.iter().flat_map(|operand| operand.args.iter().copied());
    let first_named = named.clone().min().unwrap_or(0);
    named.for_each(|index| args[index] = None);
    // The option's value goes after `to`, unless `from` names it: `-b new` becomes `-c new`.
    let mut values: Vec<OsString> = Vec::new();
    for flag in matched.flags {
        let names_value =
            pattern.meaning.flags.iter().any(|own| own.name == flag.name && own.value.is_some());
        if let Some(value) = flag.value.as_ref().filter(|_| !names_value) {
            // A second value would have no option in front of it.
            if !values.is_empty() {
                return None;
            }
            values.push(match flag.args.len() {
                1 => call.args[flag.args.start].to_str().map(|_| value.into())?,
                _ => call.args[flag.args.end - 1].clone(),
            });
        }
        let spelled = args[flag.args.start].take();
        args[flag.args.clone()].fill(None);
        if let (Some(letter), Some(bundle)) = (flag.letter, spelled) {
            let bundle = bundle.into_string().ok()?;
            let (before, after) = bundle.split_once(letter).unwrap_or((&bundle, ""));
            let others = format!("{before}{}", if flag.value.is_some() { "" } else { after });
            args[flag.args.start] = (others != "-").then(|| others.into());
        }
    }
    // The same tool keeps its path, and its own options stay in front of the subcommand.
    let is_same_tool = rule.to[0] == tool_of(&words[0]) || rule.to[0] == rule.from.words()[0];
    let rest = args.split_off(if is_same_tool { first_named } else { 0 });
    let program = if is_same_tool { call.program.clone() } else { (&rule.to[0]).into() };
    let inserted = rule.to[1..].iter().map(OsString::from).chain(values);
    Some(Call {
        program,
        args: args.into_iter().flatten().chain(inserted).chain(rest.into_iter().flatten()).collect(),
    })
}
