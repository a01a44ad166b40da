//! Rust's test harness: each failure once and whole, and one total for the suites that passed.

use crate::filter::{Held, Line, Output, Recogniser};

const MOST_HELD: usize = 1000;
/// Further ignored tests are left to `rtk recall`.
const MOST_IGNORED: usize = 20;
const COUNTS: [&str; 5] = ["passed", "failed", "ignored", "measured", "filtered out"];

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Outside,
    /// After a suite's result, where a blank line follows.
    Between,
    Running,
    /// What failed tests printed.
    Captured,
    /// The list of their names.
    Names,
}

#[derive(Default)]
pub struct Libtest {
    state: State,
    /// Cargo's `Running` line, shown only if something of that suite is.
    suite: Option<Held>,
    /// `test NAME ... FAILED`, until the test's own section says the same.
    failed: Vec<Held>,
    /// The failed tests that have been named.
    named: Vec<Vec<u8>>,
    blank: Option<Held>,
    after_heading: bool,
    /// The counts of the suites that passed, how many they were, and the last one's line.
    totals: [u64; 5],
    suites: u64,
    last_result: u64,
    has_failed: bool,
    ignored: usize,
    is_verbose: bool,
    is_fragment: bool,
}

fn between<'a>(text: &'a [u8], start: &str, end: &str) -> Option<&'a [u8]> {
    text.strip_prefix(start.as_bytes())?.strip_suffix(end.as_bytes())
}

/// The name in `test NAME ... FAILED`, less the mode, which the test's section leaves out.
fn failed_test(text: &[u8]) -> Option<&[u8]> {
    let name = between(text, "test ", " ... FAILED")?;
    let modes = [" - should panic", " - compile fail", " - compile"];
    modes.into_iter().find_map(|mode| between(name, "", mode)).or(Some(name))
}

/// Whether the suite passed, and its counts.
fn result(text: &[u8]) -> Option<(bool, [u64; 5])> {
    let (verdict, rest) = str::from_utf8(text.strip_prefix(b"test result: ")?).ok()?.split_once(". ")?;
    let (mut parts, mut counts) = (rest.split("; "), [0; 5]);
    for (count, name) in counts.iter_mut().zip(COUNTS) {
        *count = parts.next()?.strip_suffix(name)?.trim_end().parse::<u32>().ok()?.into();
    }
    ["ok", "FAILED"].contains(&verdict).then_some((verdict == "ok", counts))
}

fn described(counts: [u64; 5]) -> String {
    let shown = counts.iter().zip(COUNTS).filter(|&(&count, name)| count > 0 || name == "passed");
    shown.map(|(count, name)| format!("{count} {name}")).collect::<Vec<_>>().join("; ")
}

/// With `--quiet`, a dot for each test and a count at the end of a row.
fn is_dots(text: &[u8]) -> bool {
    text.starts_with(b".") && crate::pattern!(r"^[.i]+( \d+/\d+)?$").is_match(text)
}

impl Libtest {
    fn show(&mut self, line: Line, out: &mut dyn Output) {
        self.suite.take().into_iter().chain(self.blank.take()).for_each(|held| out.keep(held.line()));
        out.keep(line);
    }

    fn ignored(&mut self, line: Line, out: &mut dyn Output) {
        self.ignored += 1;
        if self.ignored <= MOST_IGNORED || self.is_verbose || !out.hide(line.number) {
            self.show(line, out);
        }
    }

    fn name(&mut self, test: &[u8]) {
        if self.named.len() < MOST_HELD {
            self.named.push(test.to_vec());
        }
    }

    fn release_failed(&mut self, out: &mut dyn Output) {
        for held in std::mem::take(&mut self.failed) {
            self.name(failed_test(&held.text).unwrap_or_default());
            self.show(held.line(), out);
        }
    }

    fn end_suite(&mut self, line: Line, passed: bool, counts: [u64; 5], out: &mut dyn Output) {
        self.release_failed(out);
        if passed && self.is_fragment {
            self.show(line.with(&format!("test result: ok. {}", described(counts))), out);
        } else if passed {
            self.totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
            (self.suites, self.last_result) = (self.suites + 1, line.number);
        } else {
            self.has_failed = true;
            self.show(line.with(&format!("test result: FAILED. {}", described(counts))), out);
        }
        (self.state, self.suite, self.blank) = (State::Between, None, None);
        self.named.clear();
    }

    fn captured(&mut self, line: Line, out: &mut dyn Output) {
        let after_heading = std::mem::take(&mut self.after_heading);
        if let Some(test) = between(line.text, "---- ", " stdout ----") {
            let announced = self.failed.iter().position(|held| failed_test(&held.text) == Some(test));
            let was_failed = announced.map(|at| self.failed.remove(at));
            (self.blank, self.after_heading) = (None, true);
            self.name(test);
            let verdict = was_failed.map(|_| [b"FAILED ", test].concat());
            self.show(line.with(verdict.as_deref().unwrap_or(line.text)), out);
        } else if line.text == b"failures:" {
            self.blank = None;
            self.release_failed(out);
            self.state = State::Names;
        } else if line.text.is_empty() {
            (self.blank, self.after_heading) = ((!after_heading).then(|| line.hold()), after_heading);
        } else if !line.text.starts_with(b"note: run with `RUST_BACKTRACE=1` environment") {
            let thread = self.named.last().map(|test| [b"thread '", &test[..], b"' "].concat());
            let in_own_thread = thread.and_then(|thread| line.text.strip_prefix(&thread[..]));
            let panic =
                in_own_thread.and_then(|rest| Some(&rest[memchr::memmem::find(rest, b"panicked at ")?..]));
            self.blank.take_if(|_| panic.is_some());
            self.show(line.with(panic.unwrap_or(line.text)), out);
        }
    }
}

impl Recogniser for Libtest {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let text = line.text;
        let is_test = |end| between(text, "test ", end).is_some();
        match self.state {
            State::Running if text.is_empty() || is_dots(text) => return,
            State::Running if is_test(" ... ok") && !self.is_verbose => return,
            State::Running if is_test(" ... ok") => return self.show(line, out),
            State::Running if is_test(" ... ignored") => return self.ignored(line, out),
            State::Captured => return self.captured(line, out),
            _ => {}
        }
        if let Some((passed, counts)) = result(text) {
            return self.end_suite(line, passed, counts, out);
        }
        let count = between(text, "running ", " tests").or(between(text, "running ", " test"));
        if count.is_some_and(|count| count.iter().all(u8::is_ascii_digit)) {
            self.state = State::Running;
        } else if text.starts_with(b"     Running ") || text.starts_with(b"   Doc-tests ") {
            let short = crate::pattern!(r" \((?:\S*/)?deps/(\S+)-[0-9a-f]{16}\)$")
                .replace(text.trim_ascii_start(), b" ($1)");
            (self.suite, self.state) = (Some(line.with(&short).hold()), State::Between);
        } else if text.is_empty() && self.state != State::Outside {
        } else if self.state == State::Running && failed_test(text).is_some() {
            self.failed.push(line.hold());
            if self.failed.len() >= MOST_HELD {
                self.release_failed(out);
            }
        } else if self.state == State::Running && text == b"failures:" {
            (self.state, self.after_heading) = (State::Captured, true);
        } else if self.state == State::Names
            && text.strip_prefix(b"    ").is_some_and(|test| self.named.iter().any(|named| named == test))
        {
        } else {
            self.release_failed(out);
            self.show(line, out);
            self.state = if self.state == State::Between { State::Outside } else { self.state };
        }
    }

    fn be_verbose(&mut self) {
        self.is_verbose = true;
    }

    fn be_fragment(&mut self) {
        self.is_fragment = true;
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.release_failed(out);
    }

    fn finish(&mut self, failed: bool, out: &mut dyn Output) {
        self.release_failed(out);
        // A suite that began and gave no result has crashed.
        let is_unfinished = !matches!(self.state, State::Outside | State::Between);
        self.suite.take().inspect(|suite| out.keep(suite.line()));
        let (counts, suites) = (described(self.totals), if self.suites == 1 { "suite" } else { "suites" });
        let total = match failed || self.has_failed || is_unfinished {
            _ if self.suites == 0 => return,
            true if self.totals == [0; 5] => return,
            true => format!("[{counts} in {} other {suites}]", self.suites),
            false => format!("test result: ok. {counts} ({} {suites})", self.suites),
        };
        out.keep(Line::new(total.as_bytes(), self.last_result));
    }
}
