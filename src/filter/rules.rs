//! The recogniser that follows the rules of a file in `shims/`.

use std::borrow::Cow;
use std::collections::HashSet;
use std::rc::Rc;

use regex::bytes::Regex;

use super::passes::Passes;
use super::pattern::{self, FirstOf};
use super::waiting::Waiting;
use super::{Line, Output, Recogniser};
use crate::catalog::{Action, Rule};

const START: &str = "start";
const END: &str = "end";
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
    is_fragment: bool,
    /// Detail was asked for, and no rule tells it from noise.
    drops_nothing: bool,
    editors: Vec<Option<Rc<Regex>>>,
    waiting: Waiting,
    passes: Passes,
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
            is_fragment: false,
            drops_nothing: false,
            editors: vec![None; rules.len()],
            waiting: Waiting::default(),
            passes: Passes::default(),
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

    fn editor(&mut self, index: usize) -> &Regex {
        self.editors[index].get_or_insert_with(|| pattern::shared(self.rules[index].pattern))
    }

    fn edited<'a>(&mut self, index: usize, text: &'a [u8]) -> Cow<'a, [u8]> {
        let Some(to) = self.rules[index].to else { return text.into() };
        Some(self.editor(index).replace_all(text, to.as_bytes()))
            .filter(|new| new.len() <= text.len())
            .unwrap_or(text.into())
    }

    /// A rule's label or key, with the line's own text for `$1`.
    fn filled(&mut self, index: usize, template: &str, text: &[u8]) -> Vec<u8> {
        let mut filled = Vec::new();
        match template.contains('$').then(|| self.editor(index).captures(text)).flatten() {
            Some(captures) => captures.expand(template.as_bytes(), &mut filled),
            None => filled.extend(template.bytes()),
        }
        filled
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
        let Some(index) = self.deciding_rule(line.text) else { return self.waiting.show(line, out) };
        let rule = &self.rules[index];
        let key = self.filled(index, rule.key, line.text);
        if rule.forget {
            self.waiting.forget((!rule.key.is_empty()).then_some(&key), out);
        }
        if !rule.then.is_empty() {
            self.state = rule.then;
        }
        let may_vanish = matches!(rule.action, Action::Drop | Action::Hold | Action::Close);
        if (self.drops_nothing && may_vanish && !line.is_blank()) || (rule.recall && !out.hide(line.number)) {
            return self.waiting.show(line, out);
        }
        if !rule.count.is_empty() && !self.is_fragment {
            self.count(rule.count, line.number);
        } else if !rule.count.is_empty() && may_vanish && !out.hide(line.number) {
            // Without the count, only a mark tells that there were such lines.
            return self.waiting.show(line, out);
        }
        let text = self.edited(index, line.text);
        match rule.action {
            Action::Drop if self.waiting.may_omit(line, out) => {}
            Action::Cut if self.waiting.may_omit(line, out) && out.hide(line.number) => {}
            Action::Once if !self.is_new(&text) => {}
            Action::Keep | Action::Drop | Action::Cut | Action::Once => {
                self.waiting.show(line.with(&text), out)
            }
            Action::Hold => self.waiting.hold(key, rule.idle, line.with(&text), out),
            Action::Close => self.waiting.close(&key, line.with(&text), out),
            Action::Heading => self.waiting.heading(line, out),
            Action::Join if rule.passes && self.passes.hides(line, out) => {}
            Action::Join => {
                let label = self.filled(index, rule.label, line.text);
                self.waiting.join(label, &text, line, out);
            }
        }
    }

    fn be_verbose(&mut self) {
        self.verbose = true;
        self.drops_nothing = self.rules.iter().all(|rule| rule.verbose.is_none());
    }

    fn be_fragment(&mut self) {
        self.is_fragment = true;
        self.passes.be_fragment();
    }

    fn flush(&mut self, quiet: bool, out: &mut dyn Output) {
        self.waiting.flush(quiet, out);
    }

    fn finish(&mut self, failed: bool, out: &mut dyn Output) {
        self.waiting.finish(failed || (self.is_fragment && self.state != END), out);
        self.passes.finish(out);
        let Some(number) = self.counts.iter().map(|&(.., last)| last).max() else { return };
        let counts: Vec<_> =
            self.counts.drain(..).map(|(label, count, _)| format!("{count} {label}")).collect();
        out.keep(Line::new(format!("[{}]", counts.join(", ")).as_bytes(), number));
    }

    fn is_done(&self) -> bool {
        self.state == END
    }
}
