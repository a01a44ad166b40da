//! Follows pytest through the sections of its output, and drops each one's noise.

use std::collections::VecDeque;

use super::passed::Passed;
use crate::filter::{Held, Line, Output, Recogniser};
use crate::pattern;

/// Source lines kept above the one that failed.
const SOURCE_LINES: usize = 3;
const MOST_HELD: usize = 100;

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    Header,
    #[default]
    Running,
    Traceback,
    /// What a test printed, or a section that is not known: every line counts.
    Verbatim,
    Summary,
    Done,
}

#[derive(Default)]
pub struct Sections {
    state: State,
    in_failures: bool,
    /// In the frame with which every failed import of a test module begins.
    in_importlib: bool,
    /// Progress lines with a failure. They go out only if the report is slow to come.
    failing: Vec<Held>,
    passed: Passed,
    source: VecDeque<Held>,
}

/// The title of `==== title ====`.
fn title(text: &[u8], rule: u8) -> Option<&[u8]> {
    let [start, end] =
        [text.iter().position(|&byte| byte != rule)?, text.iter().rposition(|&byte| byte != rule)?];
    let title = text[start..=end].strip_prefix(b" ")?.strip_suffix(b" ")?;
    // Rulers are centred, and fill the terminal's width.
    (start > 0 && text.len() >= 40 && start.abs_diff(text.len() - 1 - end) <= 1).then_some(title)
}

/// As pytest draws it on the narrowest terminal.
fn ruled(rule: &[u8], title: &[u8]) -> Vec<u8> {
    [rule, title, rule].join(&b' ')
}

fn is_total(text: &[u8]) -> bool {
    text.last().is_some_and(|last| b"s)".contains(last))
        && pattern!(r"^(no tests ran|\d+ [a-z]+(, \d+ [a-z ]+)*) in [\d.]+s( \([\d:]+\))?$").is_match(text)
}

impl Sections {
    fn section(&mut self, line: Line, title: &[u8], out: &mut dyn Output) {
        self.passed.finish(out);
        self.release_source(out);
        self.in_failures = matches!(title, b"FAILURES" | b"ERRORS");
        self.state = match title {
            b"test session starts" => State::Header,
            b"short test summary info" => State::Summary,
            _ if self.in_failures => State::Traceback,
            _ if is_total(title) => State::Done,
            _ => State::Verbatim,
        };
        match self.state {
            State::Traceback => self.failing.clear(),
            State::Summary => {
                self.failing.clear();
                out.keep(line.with(super::node_ids::SUMMARY));
            }
            State::Header | State::Running => {}
            State::Done | State::Verbatim => {
                self.flush(true, out);
                out.keep(line.with(&ruled(b"=", title)));
            }
        }
    }

    /// With `-s`, a test may print the same words later.
    fn header(&mut self, line: Line, out: &mut dyn Output) {
        let known = pattern!(
            r"^(platform \S+ -- Python |(rootdir|cachedir|configfile|testpaths|plugins|asyncio): |hypothesis profile |(collecting \.\.\. )?collected \d+ items?( / \d+ errors?)?$)"
        );
        if line.text.is_empty() {
            self.state = State::Running;
        } else if !known.is_match(line.text) {
            self.running(line, out);
        }
    }

    fn running(&mut self, line: Line, out: &mut dyn Output) {
        let noise = pattern!(
            r"^(\d+ workers? \[\d+ items?\]$|created: \d+/\d+ workers?$|bringing up nodes|$)|^([^ ]+ \.+|[.sx]+) *\[ *\d+%\]$"
        );
        let passed = pattern!(r"^([^ ]+::.*) PASSED +\[ *\d+%\]$|^\[gw\d+\] \[ *\d+%\] PASSED (.*?) ?$");
        // Without `-v`, only a row of dots tells in which file tests were skipped.
        let skipped = pattern!(
            r"^([^ ]+::.* (?:SKIPPED|XFAIL|XPASS)\b.*?|[^ ]+ [.xXFE]*s[.sxXFE]*|[^ ]+ [.x]+) *\[ *\d+%\]$"
        );
        let part = |shape: &regex::bytes::Regex| {
            Some(line.with(shape.captures(line.text)?.iter().skip(1).flatten().next()?.as_bytes()))
        };
        if noise.is_match(line.text) {
        } else if let Some(test) = part(passed) {
            self.passed.add(test, out);
        } else if let Some(outcome) = part(skipped) {
            self.passed.end(out);
            out.keep(outcome);
        } else if pattern!(r"^([^ ]+ )?[.sxXFE]+ *\[ *\d+%\]$|^[^ ]+::.* (FAILED|ERROR) +\[ *\d+%\]$")
            .is_match(line.text)
        {
            self.failing.push(line.with(&pattern!(r" {2,}\[").replace(line.text, b" [")).hold());
            if self.failing.len() >= MOST_HELD {
                self.flush(true, out);
            }
        } else {
            self.flush(true, out);
            // A report that is compact already has no noise.
            if pattern!(r"^(_ .* _|= .* =|FAILED \S+::\S+)$").is_match(line.text) {
                self.state = State::Verbatim;
            }
            out.keep(line);
        }
    }

    fn traceback(&mut self, line: Line, out: &mut dyn Output) {
        let text = line.text;
        // Carets only underline a part of the line above.
        if text.iter().all(|byte| b" ^~".contains(byte)) || text.starts_with(b"_ _ _ _ ") {
            return;
        }
        let is_source = text.starts_with(b"    ");
        self.in_importlib = (self.in_importlib && is_source)
            || pattern!(r"^\S*/importlib/__init__\.py:\d+: in import_module$").is_match(text);
        if self.in_importlib
            || pattern!(
                r"^(ImportError while importing test module '|Hint: make sure your test modules|Traceback:$)"
            )
            .is_match(text)
        {
            return;
        }
        if is_source {
            return self.source.push_back(line.hold());
        }
        if text.starts_with(b">") {
            let repeats_heading = |held: &Held| {
                pattern!(r"^ +(async )?def test\w*\((self)?\)( -> None)?:$").is_match(&held.text)
            };
            self.source.pop_front_if(|first| repeats_heading(first));
            // A few lines are cheaper than the mark that would stand for them.
            if self.source.len() > 2 * SOURCE_LINES {
                self.source.drain(..self.source.len() - SOURCE_LINES).for_each(|held| out.cut(held.line()));
            }
        }
        self.release_source(out);
        out.keep(line);
    }

    fn release_source(&mut self, out: &mut dyn Output) {
        self.source.drain(..).for_each(|held| out.keep(held.line()));
    }
}

impl Recogniser for Sections {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        if let Some(title) = title(line.text, b'=') {
            return self.section(line, title, out);
        }
        let test = title(line.text, b'_').filter(|name| self.in_failures && !name.starts_with(b"_ _"));
        if let Some(name) = test {
            self.release_source(out);
            self.state = State::Traceback;
            return out.keep(line.with(&ruled(b"_", name)));
        }
        if let Some(title) = title(line.text, b'-').or_else(|| title(line.text, b'!')) {
            self.flush(true, out);
            self.state = if self.state == State::Traceback { State::Verbatim } else { self.state };
            return out.keep(line.with(&ruled(&line.text[..1], title)));
        }
        if is_total(line.text) {
            self.flush(true, out);
            self.state = State::Done;
        }
        match self.state {
            State::Header => self.header(line, out),
            State::Running => self.running(line, out),
            State::Traceback => self.traceback(line, out),
            State::Verbatim if line.text.starts_with(b"-- Docs: https://docs.pytest.org/") => {}
            State::Verbatim | State::Summary | State::Done => out.keep(line),
        }
        if self.source.len() > MOST_HELD {
            self.source.pop_front().inspect(|oldest| out.cut(oldest.line()));
        }
    }

    fn be_fragment(&mut self) {
        self.passed.passes.be_fragment();
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.passed.end(out);
        self.failing.drain(..).for_each(|held| out.keep(held.line()));
        self.release_source(out);
    }

    fn finish(&mut self, _failed: bool, out: &mut dyn Output) {
        self.passed.finish(out);
        self.flush(true, out);
    }

    fn is_done(&self) -> bool {
        self.state == State::Done
    }
}
