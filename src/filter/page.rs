//! The text that the model gets, and the marks in it.

use super::{Archive, Line, Span};
use crate::text::table::counted;

pub struct Page {
    /// Written, and not yet handed over.
    pub text: Vec<u8>,
    pub archive: Box<dyn Archive>,
    /// All that was ever written.
    pub length: usize,
    /// The number of the raw line that was written last, unless a mark came after it.
    pub last_line: Option<u64>,
    /// The last raw line of those that it was made of.
    reach: u64,
    pub mid_line: bool,
    /// The length of the text's last line, while it is open.
    column: usize,
}

impl Page {
    pub fn new(archive: Box<dyn Archive>) -> Self {
        Self { text: Vec::new(), archive, length: 0, last_line: None, reach: 0, mid_line: false, column: 0 }
    }

    pub fn write(&mut self, line: Line, ends_line: bool) {
        if self.mid_line && self.last_line != Some(line.number) {
            self.put(b"\n");
        }
        self.put(line.text);
        if ends_line {
            self.put(b"\n");
        }
        (self.last_line, self.reach) = (Some(line.number), line.last);
    }

    /// Whether the text ends with this raw line, alone or in a row.
    pub fn ends_with(&self, number: u64) -> bool {
        self.last_line.is_some_and(|first| first == number || self.reach == number)
    }

    /// Whether the text ends with the start of this raw line.
    pub fn is_inside(&self, number: u64) -> bool {
        self.mid_line && self.last_line == Some(number)
    }

    /// How many bytes of this raw line the text ends with.
    pub fn column_in(&self, number: u64) -> usize {
        if self.is_inside(number) { self.column } else { 0 }
    }

    pub fn put(&mut self, bytes: &[u8]) {
        self.text.extend_from_slice(bytes);
        self.length += bytes.len();
        self.column =
            memchr::memrchr(b'\n', bytes).map_or(self.column + bytes.len(), |at| bytes.len() - at - 1);
        self.mid_line = bytes.last().map_or(self.mid_line, |&last| last != b'\n');
    }

    /// Takes back the last newline, which the tool did not print.
    pub fn reopen_line(&mut self) {
        if self.text.pop_if(|last| *last == b'\n').is_some() {
            (self.length, self.mid_line) = (self.length - 1, true);
        }
    }

    /// Whether one of the last two lines, if they are still here, tells of a failure with no good news after it.
    pub fn ends_in_failure(&self) -> bool {
        let is_good = |line: &[u8]| crate::pattern!(r"(?i)\b(pass|ok\b|succe|finished|done)").is_match(line);
        let mut last = self.text.rsplit(|&byte| byte == b'\n').filter(|line| !line.is_empty()).take(2);
        last.find(|line| super::is_failure(line) || is_good(line)).is_some_and(super::is_failure)
    }

    /// A line of rtk's own.
    pub fn mark(&mut self, text: &str) {
        let start = if self.mid_line { "\n" } else { "" };
        self.put(format!("{start}[{text}]\n").as_bytes());
        self.last_line = None;
    }

    /// Marks lines that were cut here.
    pub fn gap(&mut self, lines: Span) {
        let (count, from) = (lines.length(), lines.first);
        let command = self.recall(lines);
        let lost = self.lost_of(lines);
        self.mark(&format!("+{}: {command} --from {from} --lines {count}{lost}", counted(count, "line")));
    }

    /// For a gap beside one whose mark has the command.
    pub fn short_gap(&mut self, lines: Span) {
        self.archive.note_cut(lines);
        self.mark(&format!("+{}", counted(lines.length(), "line")));
    }

    /// The start of the command that shows `lines`.
    pub fn recall(&mut self, lines: Span) -> String {
        self.archive.note_cut(lines);
        self.command()
    }

    pub fn command(&mut self) -> String {
        format!("rtk recall {}", self.archive.id().unwrap_or_default())
    }

    /// Says which of `lines` cannot be recalled, if any.
    pub fn lost_of(&self, lines: Span) -> String {
        let overflow = self.archive.overflow().filter(|it| it.first <= lines.last && lines.first <= it.last);
        overflow.map_or(String::new(), |overflow| {
            let (first, last) = (overflow.first.max(lines.first), overflow.last.min(lines.last));
            format!(
                "; lines {first}-{last} are past the store's limit and cannot be recalled, failures aside"
            )
        })
    }
}
