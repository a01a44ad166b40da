//! Bytes to lines, with the same result however the bytes were split into reads.

use super::Line;
use super::progress::{self, Overwritten};
use crate::text::colour::without_colour;

/// A longer line goes by in parts, unseen by recognisers.
const LONGEST_LOG_LINE: usize = 64 * 1024;
/// A search must see all of a minified file's line to find its match.
const LONGEST_LINE: usize = 4 << 20;

pub enum Piece<'a> {
    Whole(Line<'a>),
    /// Some of a line that could not wait for its end.
    Part {
        part: Line<'a>,
        ends_line: bool,
    },
    /// A line that went out in parts. Recognisers must still see it to keep their place.
    Shown(Line<'a>),
    /// Text that a carriage return overwrites with much the same.
    Redrawn(Line<'a>),
}

#[derive(Default)]
pub struct Splitter {
    /// Reads as a terminal does: colour goes, and so does progress that a carriage return overwrites.
    as_terminal: bool,
    ended: u64,
    open: Vec<u8>,
    /// How much of `open` has gone out.
    shown: usize,
    /// `open` is the rest of an overlong line.
    continued: bool,
    redrawing: bool,
    /// The line that was open at the last pause.
    waiting: Option<u64>,
}

impl Splitter {
    pub fn new(as_terminal: bool) -> Self {
        Self { as_terminal, ..Self::default() }
    }

    /// How many lines have begun.
    pub fn lines(&self) -> u64 {
        self.ended + u64::from(self.is_mid_line())
    }

    pub fn is_mid_line(&self) -> bool {
        !self.open.is_empty() || self.continued
    }

    /// What has been read of the open line, and not passed on.
    pub fn unseen(&self) -> &[u8] {
        &self.open[self.shown.min(self.open.len())..]
    }

    pub fn feed(&mut self, bytes: &[u8], take: &mut impl FnMut(Piece)) {
        let is_plain = !self.as_terminal || memchr::memchr2(b'\r', 0x1b, bytes).is_none();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', bytes) {
            let text = &bytes[start..end];
            if is_plain && !self.is_mid_line() && text.len() < self.longest() {
                take(Piece::Whole(Line::new(text, self.ended + 1)));
            } else {
                self.extend(text, take);
                self.close(true, take);
            }
            self.ended += 1;
            start = end + 1;
        }
        self.extend(&bytes[start..], take);
    }

    /// Shows an open line that may be a prompt, or that has been open since the last pause.
    pub fn pause(&mut self, quiet: bool, take: &mut impl FnMut(Piece)) {
        self.settle(take);
        let has_waited = self.waiting.replace(self.ended).is_some_and(|line| line == self.ended);
        let text = self.visible();
        let is_progress = self.redrawing && progress::shows_progress(text) && !super::is_failure(text);
        if (quiet || has_waited) && text.len() > self.shown && !is_progress && !progress::is_meter(text) {
            self.part(&text[self.shown..], false, take);
            self.shown = text.len();
        }
    }

    /// The open line has reached the page by another way.
    pub fn take_as_shown(&mut self) {
        self.shown = self.visible().len();
    }

    pub fn finish(&mut self, take: &mut impl FnMut(Piece)) {
        if self.is_mid_line() {
            self.close(false, take);
            self.ended += 1;
        }
    }

    fn longest(&self) -> usize {
        if self.as_terminal { LONGEST_LOG_LINE } else { LONGEST_LINE }
    }

    fn extend(&mut self, mut bytes: &[u8], take: &mut impl FnMut(Piece)) {
        while let Some((fits, rest)) = bytes.split_at_checked(self.longest() - self.open.len()) {
            self.open.extend_from_slice(fits);
            bytes = rest;
            self.settle(take);
            if self.open.len() > self.longest() / 2 {
                self.part(self.unseen(), false, take);
                if !self.continued {
                    take(Piece::Shown(Line::new(&self.open, self.ended + 1)));
                }
                self.open.clear();
                (self.shown, self.continued) = (0, true);
            }
        }
        self.open.extend_from_slice(bytes);
    }

    fn close(&mut self, has_newline: bool, take: &mut impl FnMut(Piece)) {
        self.settle(take);
        self.pass_on(self.visible(), has_newline, take);
        self.open.clear();
        (self.shown, self.continued, self.redrawing, self.waiting) = (0, false, false, None);
    }

    /// The open line without the carriage returns at its end.
    fn visible(&self) -> &[u8] {
        let returns = self.open.iter().rev().take_while(|&&byte| self.as_terminal && byte == b'\r').count();
        &self.open[..self.open.len() - returns]
    }

    /// Deals with all that has been overwritten, and leaves the latest text open.
    fn settle(&mut self, take: &mut impl FnMut(Piece)) {
        if !self.as_terminal {
            return;
        }
        self.redrawing |= self.open.ends_with(b"\r");
        let mut start = 0;
        while let Some(length) = memchr::memchr(b'\r', &self.visible()[start..]) {
            let (text, rest) = self.open[start..].split_at(length);
            let next = rest.split(|&byte| byte == b'\r').find(|next| !next.is_empty()).unwrap_or_default();
            match progress::overwritten(text, next) {
                Overwritten::Progress if self.shown == 0 && !self.continued => {}
                Overwritten::Alike if self.shown == 0 && !self.continued => {
                    take(Piece::Redrawn(Line::new(text, self.ended + 1)));
                }
                _ => self.pass_on(text, true, take),
            }
            (self.shown, self.continued, self.redrawing) = (0, false, true);
            start += length + 1;
        }
        self.open.drain(..start);
    }

    fn pass_on(&self, text: &[u8], ends_line: bool, take: &mut impl FnMut(Piece)) {
        let cleaned = if self.as_terminal { without_colour(text) } else { text.into() };
        let line = Line::new(&cleaned, self.ended + 1);
        if self.shown == 0 && !self.continued {
            return take(Piece::Whole(line));
        }
        self.part(&text[self.shown.min(text.len())..], ends_line, take);
        if !self.continued {
            take(Piece::Shown(line));
        }
    }

    fn part(&self, text: &[u8], ends_line: bool, take: &mut impl FnMut(Piece)) {
        let text = if self.as_terminal { without_colour(text) } else { text.into() };
        take(Piece::Part { part: Line::new(&text, self.ended + 1), ends_line });
    }
}
