//! Calls that run another: `timeout 5 git push`, `python -m pip`, `git rebase -x SCRIPT`.

use std::ops::Range;

use super::{Flag, Grammar, Launch, Meaning, Operand, Passage, Runs};
use crate::call::tool_of;

/// A tool's own operands and its command are among the first few.
const OPERANDS_TO_READ: usize = 8;

#[derive(Clone, Debug)]
pub struct Launched {
    pub launch: &'static Launch,
    /// Its place among the arguments.
    pub args: Range<usize>,
    /// The first of those words, which the launcher may spell otherwise: `-mpip`, `vitest@3`.
    pub first: String,
    pub passage: Passage,
}

/// All that this call may run directly, the likeliest first.
pub fn launched(program: &str, args: &[String]) -> Vec<Launched> {
    let grammar = Grammar::of(tool_of(program));
    let launches = grammar.syntax.launches;
    if launches.is_empty() {
        return Vec::new();
    }
    let mut found: Vec<Launched> = launches.iter().flat_map(|launch| launch.actions(args)).collect();
    for meaning in Meaning::readings(grammar, args, OPERANDS_TO_READ) {
        let mut by_operand = launches.iter().map(|launch| launch.by_operand(grammar, &meaning, args));
        let commands = by_operand.find(|commands| !commands.is_empty()).unwrap_or_default();
        let own = commands.iter().map(|command| command.args.start).max().unwrap_or(args.len());
        found.extend(launches.iter().flat_map(|launch| launch.by_option(&meaning, own, args)));
        found.extend(commands);
    }
    found
}

impl Launch {
    pub fn is_script(&self) -> bool {
        matches!(self.runs, Runs::Script | Runs::ScriptWord)
    }

    fn option(&self) -> Option<&str> {
        self.after.rsplit(' ').next().filter(|word| word.starts_with('-'))
    }

    fn at(&'static self, start: usize, first: &str, args: &[String]) -> Launched {
        let end = if self.runs == Runs::ScriptWord { start + 1 } else { args.len() };
        let is_package = self.runs == Runs::Command && self.passage == Passage::Sealed;
        let version = first.rfind('@').filter(|&at| at > 0 && is_package && !first[at..].contains('/'));
        let first = first[..version.unwrap_or(first.len())].trim_end_matches(".__main__").into();
        Launched { launch: self, args: start..end, first, passage: self.passage }
    }

    /// The first sure operand after the tool's own is the command, and each doubtful one before it may be.
    fn by_operand(&'static self, grammar: Grammar, meaning: &Meaning, args: &[String]) -> Vec<Launched> {
        let is_own = |first: &Operand| self.after.is_empty() && grammar.subcommand(&first.text).is_some();
        if self.option().is_some() || meaning.subcommand().is_some_and(is_own) {
            return Vec::new();
        }
        let operands = meaning.after(self.after.split_whitespace()).unwrap_or_default().iter();
        let is_assignment = |it: &&Operand| self.assignments && (it.text.contains('=') || it.text == "-");
        let (mut found, mut sure) = (Vec::new(), 0);
        for (count, operand) in operands.filter(|it| !is_assignment(it)).enumerate() {
            if sure > self.skip {
                break;
            }
            sure += usize::from(operand.is_sure());
            let Some(&start) = operand.args.first().filter(|_| count >= self.skip) else { continue };
            let has = |names: &str| {
                let is_named = |flag: &Flag| names.split(' ').any(|name| name == flag.name);
                meaning.flags.iter().any(|flag| flag.args.start < start && is_named(flag))
            };
            let mut launched = match self.runs {
                Runs::Itself => self.at(start - 1, grammar.tool, args),
                _ => self.at(start, &args[start], args),
            };
            if has(self.sealed_by) {
                launched.passage = Passage::Sealed;
            }
            found.extend((!has(self.unless)).then_some((operand.is_likely_value, launched)));
        }
        found.sort_by_key(|(is_likely_value, _)| *is_likely_value);
        found.into_iter().map(|(_, launched)| launched).collect()
    }

    /// `own` is the number of arguments that are the tool's.
    fn by_option(&'static self, meaning: &Meaning, own: usize, args: &[String]) -> Vec<Launched> {
        let Some(option) = self.option().filter(|_| self.runs != Runs::Action) else { return Vec::new() };
        let applies = meaning.after(self.after.split(' ').filter(|word| *word != option)).is_some();
        let flags = meaning.flags.iter().filter(|flag| applies && flag.args.start < own);
        let named = flags.filter(|flag| flag.name.rsplit(' ').next() == Some(option));
        named.filter_map(|flag| Some(self.at(flag.args.end - 1, flag.value.as_ref()?, args))).collect()
    }

    /// The commands of `find -exec`, each up to its `;` or `{} +`.
    fn actions(&'static self, args: &[String]) -> Vec<Launched> {
        let (mut found, mut next) = (Vec::new(), 0);
        let is_option =
            |&at: &usize| self.runs == Runs::Action && self.after.split(' ').any(|it| it == args[at]);
        while let Some(start) = (next..args.len().saturating_sub(1)).find(is_option).map(|at| at + 1) {
            let ends = |&at: &usize| args[at] == ";" || args[at] == "+" && args[at - 1] == "{}";
            next = (start + 1..args.len()).find(ends).unwrap_or(args.len());
            found.push(Launched { args: start..next, ..self.at(start, &args[start], args) });
        }
        found
    }
}
