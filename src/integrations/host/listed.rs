//! An agent whose rules are lists of command prefixes. A call that a rule covers, with or without
//! `rtk`, is left as typed.

use std::path::Path;

use regex::Regex;
use serde_json::Value;

use super::{Host, Objection, Permit, Request, program_word, read_only};
use crate::call::tool_of;
use crate::policy::matching::glob;
use crate::rewrite::{Rewrite, Step};
use crate::{Result, files, warn};

#[derive(Default)]
pub struct Listed {
    pub rules: Vec<Rule>,
    pub has_unread_rules: bool,
    /// Its verdict does not follow from its rules alone.
    pub unforeseeable: bool,
    /// The agent runs read-only commands unasked, and prompts for others.
    pub spares_readers: bool,
    pub can_prompt: bool,
    pub program: Option<String>,
}

pub struct Rule {
    pub pattern: Pattern,
    /// `None` for an allow rule.
    pub objection: Option<Objection>,
}

pub enum Pattern {
    /// The leading words, each with its alternatives.
    Words(Vec<Vec<String>>),
    /// Tried on each call and on the whole line, once `frame` has put it as the agent does.
    Regex { regex: Regex, frame: fn(&str) -> String },
}

impl Pattern {
    /// `git push`, `git push *`, `git:*` or `git:push*`. A wildcard ends the prefix.
    pub fn prefix(text: &str) -> Self {
        let words = text.replace(":*", " *");
        let words = words.split_inclusive('*').next().unwrap_or_default().split_whitespace();
        Self::Words(words.filter(|word| *word != "*").map(|word| vec![word.to_owned()]).collect())
    }

    pub fn covers(&self, words: &[String]) -> bool {
        match self {
            Self::Words(wanted) => {
                let is_program = |name: &String| glob(name, tool_of(&words[0]));
                let matches = |(index, any): (usize, &Vec<String>)| {
                    any.iter().any(|name| glob(name, &words[index]))
                        || index == 0 && any.iter().any(is_program)
                };
                wanted.len() <= words.len() && wanted.iter().enumerate().all(matches)
            }
            Self::Regex { .. } => self.covers_line(&words.join(" ")),
        }
    }

    fn covers_line(&self, line: &str) -> bool {
        matches!(self, Self::Regex { regex, frame } if regex.is_match(&frame(line)))
    }

    /// Such a rule says the same of a command and of its rewrite.
    fn is_blanket(&self) -> bool {
        matches!(self, Self::Words(words) if words.is_empty())
    }
}

impl Listed {
    pub fn add(&mut self, pattern: Pattern, objection: Option<Objection>) {
        self.rules.push(Rule { pattern, objection });
    }

    pub fn add_prefixes<'a>(
        &mut self,
        prefixes: impl Iterator<Item = &'a str>,
        objection: Option<Objection>,
    ) {
        prefixes.for_each(|prefix| self.add(Pattern::prefix(prefix), objection));
    }

    pub fn add_regex(&mut self, source: &str, frame: fn(&str) -> String, objection: Option<Objection>) {
        match Regex::new(source) {
            Ok(regex) => self.add(Pattern::Regex { regex, frame }, objection),
            Err(_) => self.has_unread_rules = true,
        }
    }

    pub fn json(&mut self, path: &Path) -> Value {
        self.readable(files::read_json(path))
    }

    pub fn toml(&mut self, path: &Path) -> Value {
        self.readable(files::read_toml(path))
    }

    pub fn readable<T: Default>(&mut self, read: Result<T>) -> T {
        self.has_unread_rules |= read.is_err();
        read.inspect_err(|error| warn(error)).unwrap_or_default()
    }

    fn specific(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| !rule.pattern.is_blanket())
    }

    pub fn covers(&self, step: &Step) -> bool {
        let behind =
            |program: &str| [program.to_owned()].into_iter().chain(step.call.iter().cloned()).collect();
        let written = step.command.words.iter().map(|word| word.text.clone()).collect();
        let spellings: [Vec<String>; 3] = [step.call.clone(), written, behind("rtk")];
        self.specific().any(|rule| spellings.iter().any(|words| rule.pattern.covers(words)))
    }
}

impl Host for Listed {
    fn objection(&self, step: &Step) -> Option<Objection> {
        self.specific().filter(|rule| rule.pattern.covers(&step.call)).filter_map(|rule| rule.objection).max()
    }

    fn permit<'a>(&self, request: &Request, plan: &'a Rewrite) -> Permit<'a> {
        let lines = [Some(request.command.clone()), plan.render(|_| true)];
        let covers_line = |rule: &Rule| lines.iter().flatten().any(|line| rule.pattern.covers_line(line));
        if self.unforeseeable || self.rules.iter().any(covers_line) {
            return Permit::NONE;
        }
        Permit::those(plan, |step| {
            !(self.covers(step) || self.spares_readers && read_only::possibly(&step.call))
        })
    }

    fn has_unread_rules(&self) -> bool {
        self.has_unread_rules
    }

    fn can_prompt(&self) -> bool {
        self.can_prompt
    }

    fn program(&self) -> String {
        self.program.clone().unwrap_or_else(program_word)
    }
}
