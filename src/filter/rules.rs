//! The recogniser that follows the rules of a file in `shims/`.

use std::borrow::Cow;
use std::collections::HashSet;
use std::rc::Rc;

use regex::bytes::Regex;

use super::pattern::{self, FirstOf};
use super::{Held, Line, Output, Recogniser};
use crate::catalog::{Action, Rule};

const START: &str = "start";
const END: &str = "end";
const LONGEST_JOINED: usize = 400;
const MOST_REMEMBERED_BYTES: usize = 1 << 20;

/// The rules that apply in one state.
struct State {
    name: &'static str,
    rules: Vec<usize>,
    matcher: FirstOf,
}

pub struct Rules {
    rules: &'static [Rule],
    /// Compiled when first entered.
    states: Vec<State>,
    state: &'static str,
    verbose: bool,
    /// Detail was asked for, and no rule tells it from noise.
    drops_nothing: bool,
    editors: Vec<Option<Rc<Regex>>>,
    held: Option<Held>,
    /// With the rule that began it, and the line as it was in case no second one comes.
    joined: Option<(usize, Held, Option<Held>)>,
    seen: HashSet<Vec<u8>>,
    seen_bytes: usize,
    /// A label, how many lines it has counted, and the number of the last.
    counts: Vec<(&'static str, u64, u64)>,
}

impl Rules {
    pub fn new(rules: &'static [Rule]) -> Self {
        Self {
            rules,
            states: Vec::new(),
            state: START,
            verbose: false,
            drops_nothing: false,
            editors: vec![None; rules.len()],
            held: None,
            joined: None,
            seen: HashSet::new(),
            seen_bytes: 0,
            counts: Vec::new(),
        }
    }

    fn deciding_rule(&mut self, text: &[u8]) -> Option<usize> {
        let name = if self.state == END { START } else { self.state };
        let at = self.states.iter().position(|state| state.name == name).unwrap_or_else(|| {
            let applies = |rule: &Rule| {
                (rule.states.is_empty() || rule.states.contains(&name)) && rule.verbose != Some(!self.verbose)
            };
            let rules: Vec<usize> = (0..self.rules.len()).filter(|&at| applies(&self.rules[at])).collect();
            let matcher = FirstOf::new(rules.iter().map(|&at| self.rules[at].pattern));
            self.states.push(State { name, rules, matcher });
            self.states.len() - 1
        });
        let state = &self.states[at];
        state.matcher.find(text).map(|found| state.rules[found])
    }

    fn edited<'a>(&mut self, index: usize, text: &'a [u8]) -> Cow<'a, [u8]> {
        let rule = &self.rules[index];
        let Some(to) = rule.to else { return text.into() };
        let editor = self.editors[index].get_or_insert_with(|| pattern::shared(rule.pattern));
        Some(editor.replace_all(text, to.as_bytes()))
            .filter(|new| new.len() <= text.len())
            .unwrap_or(text.into())
    }

    fn show(&mut self, line: Line, out: &mut dyn Output) {
        self.release_joined(out);
        if let Some(held) = self.held.take() {
            out.keep(held.line());
        }
        out.keep(line);
    }

    fn join(&mut self, index: usize, line: Line, item: &[u8], out: &mut dyn Output) {
        match &mut self.joined {
            Some((rule, joined, alone)) if *rule == index && joined.text.len() < LONGEST_JOINED => {
                joined.text.extend([b", ", item].concat());
                *alone = None;
            }
            _ => {
                self.release_joined(out);
                if let Some(held) = self.held.take() {
                    out.keep(held.line());
                }
                let text = [self.rules[index].label.as_bytes(), item].concat();
                let alone = (text.len() > line.text.len()).then(|| line.hold());
                self.joined = Some((index, Held::new(text, line.number), alone));
            }
        }
    }

    fn release_joined(&mut self, out: &mut dyn Output) {
        if let Some((_, joined, alone)) = self.joined.take() {
            out.keep(alone.unwrap_or(joined).line());
        }
    }

    fn is_new(&mut self, text: &[u8]) -> bool {
        let new = !self.seen.contains(text);
        if new && self.seen_bytes < MOST_REMEMBERED_BYTES {
            self.seen_bytes += text.len() + size_of::<Vec<u8>>();
            self.seen.insert(text.to_vec());
        }
        new
    }

    fn count(&mut self, label: &'static str, number: u64) {
        match self.counts.iter_mut().find(|(counted, ..)| *counted == label) {
            Some((_, count, last)) => (*count, *last) = (*count + 1, number),
            None => self.counts.push((label, 1, number)),
        }
    }
}

impl Recogniser for Rules {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let Some(index) = self.deciding_rule(line.text) else { return self.show(line, out) };
        let rule = &self.rules[index];
        if rule.forget {
            self.held = None;
        }
        if !rule.then.is_empty() {
            self.state = rule.then;
        }
        if self.drops_nothing && matches!(rule.action, Action::Drop | Action::Hold) && !line.is_blank() {
            return self.show(line, out);
        }
        if !rule.count.is_empty() {
            self.count(rule.count, line.number);
        }
        let text = self.edited(index, line.text);
        match rule.action {
            Action::Drop => {}
            Action::Cut if out.hide(line.number) => {}
            Action::Once if !self.is_new(&text) => {}
            Action::Keep | Action::Cut | Action::Once => self.show(line.with(&text), out),
            Action::Hold => {
                self.release_joined(out);
                self.held = Some(line.with(&text).hold());
            }
            Action::Join => self.join(index, line, &text, out),
        }
    }

    fn be_verbose(&mut self) {
        self.verbose = true;
        self.drops_nothing = self.rules.iter().all(|rule| rule.verbose.is_none());
    }

    fn flush(&mut self, quiet: bool, out: &mut dyn Output) {
        self.release_joined(out);
        if let Some(held) = self.held.take_if(|_| quiet) {
            out.keep(held.line());
        }
    }

    fn finish(&mut self, failed: bool, out: &mut dyn Output) {
        self.flush(failed, out);
        let Some(number) = self.counts.iter().map(|&(.., last)| last).max() else { return };
        let counts: Vec<_> =
            self.counts.drain(..).map(|(label, count, _)| format!("{count} {label}")).collect();
        out.keep(Line::new(format!("[{}]", counts.join(", ")).as_bytes(), number));
    }

    fn is_done(&self) -> bool {
        self.state == END
    }
}
