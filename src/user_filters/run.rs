//! One run of a user's filter. The format describes steps over a whole text; here they stream.

use std::collections::VecDeque;

use super::compiled::Compiled;
use super::window::{Row, Window};
use crate::filter::{Held, Line, Output, Recogniser};

/// `match_output` needs the whole text, so it gives up on a longer one.
const MATCHED_BYTES: usize = 1 << 20;
/// A failing command shows this many of its last lines, whatever the limits.
const LAST_WORDS: usize = 10;
const LONGEST_BLANK_START: usize = 1000;

pub struct Run {
    filter: Compiled,
    /// All lines so far, while `match_output` may yet replace them.
    text: Option<Vec<u8>>,
    ends: Window,
    cap: Window,
    /// The last lines that were not selected, for a failure that would otherwise show nothing.
    rejected: VecDeque<Held>,
    ready: Vec<Row>,
    said_something: bool,
    last_number: u64,
    pauses: u32,
}

impl Run {
    pub fn new(filter: Compiled) -> Self {
        let fields = &filter.fields;
        Self {
            text: (!fields.match_output.is_empty()).then(Vec::new),
            ends: Window::new(fields.head_lines, fields.tail_lines, "omitted"),
            cap: Window::new(fields.max_lines, None, "truncated"),
            rejected: VecDeque::new(),
            ready: Vec::new(),
            said_something: false,
            last_number: 0,
            pauses: 0,
            filter,
        }
    }

    /// The result for a whole text, without rtk's own marks: what an inline test expects.
    pub fn on_text(mut self, text: &str, failed: bool) -> String {
        let mut page = Page::default();
        for (line, number) in text.lines().zip(1..) {
            self.line(Line::new(line.as_bytes(), number), &mut page);
        }
        self.finish(failed, &mut page);
        String::from_utf8_lossy(&page.0.join(&b'\n')).into_owned()
    }

    fn cap(&mut self, rows: Vec<Row>, spare: usize, out: &mut dyn Output) {
        for row in rows {
            self.ready.extend(self.cap.push(row, spare, out));
        }
    }

    fn pass_limits(&mut self, last: usize, out: &mut dyn Output) {
        let ends = self.ends.drain(last, out);
        self.ready.extend(self.cap.drain(if ends.is_empty() { last } else { 0 }, out));
        self.ready.extend(ends);
    }

    fn apply_limits(&mut self, out: &mut dyn Output) {
        let rows = self.ends.drain(self.ends.tail, out);
        self.cap(rows, 0, out);
        self.ready.extend(self.cap.drain(0, out));
    }

    fn release(&mut self, out: &mut dyn Output) {
        for Row { line, is_mark } in self.ready.drain(..) {
            let short = self.filter.truncated(&line.text).filter(|_| !is_mark && out.hide(line.number));
            out.keep(line.line().with(short.as_ref().unwrap_or(&line.text)));
        }
    }

    fn say(&self, message: &str, out: &mut dyn Output) {
        message.lines().for_each(|text| out.keep(Line::new(text.as_bytes(), self.last_number)));
    }
}

impl Recogniser for Run {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let line = Held::new(self.filter.edited(line.text), line.number);
        let is_blank = line.line().is_blank();
        self.last_number = line.number;
        self.text.take_if(|text| text.len() + line.text.len() > MATCHED_BYTES);
        if let Some(text) = &mut self.text {
            text.extend(line.text.iter().chain(b"\n"));
        }
        // What a filter strips, it has recognised. What it fails to keep is unknown, and must be recallable.
        let is_noise = is_blank || self.filter.fields.keep_lines_matching.is_empty();
        if self.filter.selects(&line.text) || !is_noise && !out.hide(line.number) {
            self.said_something |= !is_blank;
            let rows = self.ends.push(Row { line, is_mark: false }, LAST_WORDS, out);
            self.cap(rows, LAST_WORDS, out);
        } else if !is_blank && !self.said_something {
            self.rejected.push_back(line);
            self.rejected.drain(..self.rejected.len().saturating_sub(LAST_WORDS));
        }
        if self.text.is_none() && (self.said_something || self.ready.len() > LONGEST_BLANK_START) {
            self.release(out);
        }
    }

    /// A quiet tool's latest line may say that it is ready. Showing it at every pause would undo the limits.
    fn flush(&mut self, quiet: bool, out: &mut dyn Output) {
        if quiet && (self.ends.holds_lines() || self.cap.holds_lines()) {
            self.pauses += 1;
            if self.pauses == 3 || self.pauses.is_power_of_two() {
                self.pass_limits(1, out);
            }
        }
        self.release(out);
    }

    /// No message of the filter's stands in for the output of a command that failed.
    fn finish(&mut self, failed: bool, out: &mut dyn Output) {
        if failed {
            self.pass_limits(self.ends.tail.max(LAST_WORDS), out);
            if !self.said_something {
                self.ready = self.rejected.drain(..).map(|line| Row { line, is_mark: false }).collect();
            }
            return self.release(out);
        }
        self.apply_limits(out);
        let matched =
            self.text.as_ref().and_then(|text| self.filter.message(text.strip_suffix(b"\n").unwrap_or(text)));
        match (matched, &self.filter.fields.on_empty) {
            (Some(message), _) if self.ready.iter().all(|row| row.hide(out)) => self.say(message, out),
            (_, Some(message)) if !self.said_something => self.say(message, out),
            _ => self.release(out),
        }
    }

    fn finish_without_status(&mut self, out: &mut dyn Output) {
        if !self.said_something {
            return self.finish(true, out);
        }
        self.apply_limits(out);
        self.release(out);
    }
}

#[derive(Default)]
struct Page(Vec<Vec<u8>>);

impl Output for Page {
    fn keep(&mut self, line: Line) {
        self.0.push(line.text.to_vec());
    }

    fn hide(&mut self, _number: u64) -> bool {
        true
    }

    fn section(&mut self, _name: Line) {}
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Source;
    use crate::user_filters::file;

    fn run(fields: &str) -> Run {
        let text = format!("[filters.a]\nmatch_command = 'a'\n{fields}");
        let (filters, problems) = file::parse(&Source::new("f".as_ref(), text.as_bytes()));
        assert!(problems.is_empty(), "{problems:?}");
        Run::new(filters[0].compile().unwrap())
    }

    const SIX: &str = "1\n2\n3\n4\n5\n6\n";

    #[test]
    fn each_step_does_what_the_format_says() {
        for (fields, input, expected) in [
            ("strip_ansi = true", "\x1b[31mred\x1b[0m", "red"),
            (r"replace = [{ pattern = '(\d)ms', replacement = '$1' }]", "1ms 2ms", "1 2"),
            (
                "match_output = [{ pattern = '2\\n3', message = 'a' }, { pattern = '(?m)^5$', message = 'b' }]",
                "5\n6",
                "b",
            ),
            (r"match_output = [{ pattern = '2\n3', message = 'ok' }]", SIX, "ok"),
            ("match_output = [{ pattern = '1', message = 'ok', unless = '2' }]", "1\n2", "1\n2"),
            ("strip_lines_matching = ['[2-5]']", SIX, "1\n6"),
            ("keep_lines_matching = ['2', '5']", SIX, "2\n5"),
            ("truncate_lines_at = 5", "ééééé\néééééé", "ééééé\néé..."),
            ("head_lines = 2", SIX, "1\n2\n... (4 lines omitted)"),
            ("tail_lines = 2", SIX, "... (4 lines omitted)\n5\n6"),
            ("head_lines = 1\ntail_lines = 2", SIX, "1\n... (3 lines omitted)\n5\n6"),
            ("head_lines = 3\ntail_lines = 3", SIX, SIX.trim()),
            ("max_lines = 2", SIX, "1\n2\n... (4 lines truncated)"),
            ("tail_lines = 3\nmax_lines = 2", SIX, "... (3 lines omitted)\n4\n... (2 lines truncated)"),
            ("strip_lines_matching = ['1']\non_empty = 'ok'", "1\n\n", "ok"),
            ("on_empty = 'ok'", "", "ok"),
        ] {
            assert_eq!(run(fields).on_text(input, false), expected, "{fields}");
        }
    }

    #[test]
    fn a_failure_gets_no_message_and_keeps_its_end() {
        assert_eq!(
            run("match_output = [{ pattern = '1', message = 'ok' }]").on_text("1\nboom", true),
            "1\nboom"
        );
        assert_eq!(run("keep_lines_matching = ['^E']\non_empty = 'ok'").on_text("boom", true), "boom");
        assert_eq!(run("on_empty = 'ok'").on_text("", true), "");
        let shown = run("max_lines = 1").on_text(&(SIX.repeat(5) + "boom"), true);
        assert_eq!(shown, "1\n... (20 lines truncated)\n4\n5\n6\n1\n2\n3\n4\n5\n6\nboom");
    }

    #[test]
    fn pauses_show_the_latest_line_ever_more_rarely() {
        let (mut run, mut page) =
            (run("max_lines = 1\nmatch_output = [{ pattern = 'x', message = 'ok' }]"), Page::default());
        for number in 1..=100 {
            run.line(Line::new(number.to_string().as_bytes(), number), &mut page);
            run.flush(true, &mut page);
        }
        let shown: Vec<_> =
            page.0.iter().filter_map(|line| str::from_utf8(line).ok()?.parse::<u8>().ok()).collect();
        assert_eq!(shown, [1, 2, 3, 4, 5, 9, 17, 33, 65]);
    }

    #[test]
    fn a_long_output_is_not_held_for_matching() {
        let text = format!("{}\n", "x".repeat(1000)).repeat(2000);
        assert_eq!(
            run("match_output = [{ pattern = 'x', message = 'ok' }]").on_text(&text, false),
            text.trim()
        );
    }
}
