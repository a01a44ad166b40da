//! A line of a long log that may yet be shown. Of a long line, only its start and its end are kept.

use crate::filter::page::Page;
use crate::filter::{Line, Span};
use crate::text::utf8::{prefix, starts_character};

/// A mark with a command, and one with only a count.
pub const MARK_LENGTH: usize = 58;
pub const SHORT_MARK_LENGTH: usize = 14;
const START: usize = 480;
const END: usize = 160;
/// Clipping a line of this length would save less than its mark costs.
pub const LONGEST_WHOLE: usize = START + END + 2 * MARK_LENGTH;
const CLIP_MARK_LENGTH: usize = MARK_LENGTH + 20;

#[derive(Default)]
pub struct Entry {
    /// All of the line, or as much of its start as could ever be shown.
    pub text: Vec<u8>,
    end: Vec<u8>,
    pub length: usize,
    /// How much more of its start than usual is to be shown.
    extra: usize,
    pub number: u64,
    pub last: u64,
    pub ends_line: bool,
    pub rank: i32,
    /// It is indented under a failure, and may be its place. The two are shown together.
    pub is_detail: bool,
    /// The lines forgotten since the entry before.
    pub forgotten: Option<Span>,
}

impl Entry {
    /// Empty, with this one's memory.
    pub fn recycled(mut self) -> Self {
        self.text.clear();
        Self { text: self.text, ..Self::default() }
    }

    pub fn append(&mut self, part: &[u8], most: usize) {
        let is_whole = self.text.len() == self.length;
        self.length += part.len();
        if self.is_long() {
            let earlier = if is_whole { &self.text } else { &self.end };
            self.end = suffix(&[suffix(earlier), suffix(part)].concat()).to_vec();
        }
        if is_whole {
            self.text
                .extend_from_slice(prefix(part, most.max(LONGEST_WHOLE).saturating_sub(self.text.len())));
        }
    }

    pub fn is_long(&self) -> bool {
        self.length > LONGEST_WHOLE
    }

    /// Enough of it to tell how far a command has got.
    pub fn sample(&self) -> String {
        let (text, dots) = match self.length {
            ..=END => (&self.text[..], ["", ""]),
            _ if self.is_long() => (&self.end[..], ["...", ""]),
            _ => (prefix(&self.text, END), ["", "..."]),
        };
        format!("{}{}{}", dots[0], String::from_utf8_lossy(text).trim(), dots[1])
    }

    pub fn span(&self) -> Span {
        Span { first: self.number, last: self.last }.with(self.forgotten)
    }

    pub fn forget_also(&mut self, lines: Option<Span>) {
        self.forgotten = lines.map(|lines| lines.with(self.forgotten)).or(self.forgotten);
    }

    pub fn is_clipped(&self) -> bool {
        self.length > LONGEST_WHOLE + self.extra || self.text.len() < self.length
    }

    pub fn widen(&mut self, extra: usize) {
        self.extra = extra;
    }

    pub fn cost(&self) -> usize {
        if self.is_clipped() { START + END + CLIP_MARK_LENGTH } else { self.length + 1 }
    }

    pub fn write(&self, page: &mut Page) {
        if !self.is_clipped() {
            return page.write(Line::new(&self.text, self.number), self.ends_line);
        }
        let start = prefix(&self.text, (START + self.extra).min(self.length - self.end.len()));
        let next_byte = page.column_in(self.number) + start.len() + 1;
        page.write(Line::new(&[start, b" ... ", &self.end].concat(), self.number), true);
        let (line, missing) = (Span::line(self.number), self.length - start.len() - self.end.len());
        let (command, lost) = (page.recall(line), page.lost_of(line));
        page.mark(&format!(
            "+{missing} bytes: {command} --from {} --lines 1 --byte {next_byte}{lost}",
            self.number
        ));
    }
}

fn suffix(text: &[u8]) -> &[u8] {
    let end = &text[text.len().saturating_sub(END)..];
    &end[end.iter().take(3).take_while(|&&byte| !starts_character(byte)).count()..]
}
