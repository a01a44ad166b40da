//! The start and the end of a long result. OpenCode would keep only the start, and so lose the status.

use crate::filter::{Archive, Span};
use crate::store::recall::Writer;

/// Bytes and lines. Together they stay under OpenCode's 50 KB and 2,000 lines.
const START: (usize, usize) = (16_000, 700);
const END: (usize, usize) = (30_000, 1200);

pub struct Excerpt {
    archive: Writer,
    /// The bytes and lines that may still pass at once.
    room: (usize, usize),
    lines_passed: u64,
    /// What came after the start, less the dropped.
    end: Vec<u8>,
    lines_dropped: Option<u64>,
}

fn newlines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

impl Excerpt {
    pub fn new() -> Self {
        Self {
            archive: Writer::new("shell"),
            room: START,
            lines_passed: 0,
            end: Vec::new(),
            lines_dropped: None,
        }
    }

    /// Gives the part that is shown now.
    pub fn push<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        self.archive.append(bytes);
        let (room, lines) = self.room;
        let mut length = bytes.len();
        if length > room || newlines(bytes) > lines {
            let line_ends = memchr::memchr_iter(b'\n', &bytes[..room.min(length)]).take(lines);
            length = line_ends.last().map_or(0, |end| end + 1);
        }
        let (now, later) = bytes.split_at(length);
        self.room = if later.is_empty() { (room - length, lines - newlines(now)) } else { (0, 0) };
        self.lines_passed += newlines(now) as u64;
        self.end.extend(later);
        if self.end.len() > 4 * END.0 {
            self.trim();
        }
        now
    }

    fn trim(&mut self) {
        let by_lines = memchr::memrchr_iter(b'\n', &self.end).nth(END.1).map_or(0, |end| end + 1);
        let by_size = self.end.len().checked_sub(END.0 + 1).map_or(0, |least| {
            // From the start of a line, unless that would leave little; then from a character's.
            let line = memchr::memchr(b'\n', &self.end[least..least + END.0 / 2]).map(|end| end + 1);
            line.map_or_else(|| crate::text::utf8::prefix(&self.end, least).len(), |line| least + line)
        });
        let dropped = &self.end[..by_lines.max(by_size)];
        if !dropped.is_empty() {
            *self.lines_dropped.get_or_insert(0) += newlines(dropped) as u64;
            self.end.drain(..dropped.len());
        }
    }

    /// The mark of the cut, if there is one, and the end.
    pub fn finish(mut self) -> (Option<String>, Vec<u8>) {
        self.trim();
        let mark = self.lines_dropped.map(|count| {
            // One line more, as the end may begin inside it.
            let cut = Span { first: self.lines_passed + 1, last: self.lines_passed + count + 1 };
            self.archive.note_cut(cut);
            let extent = format!("cut from line {} to line {}", cut.first, cut.last);
            match (self.archive.overflow(), self.archive.id()) {
                (None, Some(id)) => format!("{extent}: rtk recall {id}"),
                (Some(lost), Some(id)) => format!("{extent}; up to line {}: rtk recall {id}", lost.first),
                (_, None) => format!("{extent}, and not stored"),
            }
        });
        self.archive.close();
        (mark, self.end)
    }
}
