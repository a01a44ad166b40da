//! The part of an entry that `rtk recall` asks for.

use std::io::Write;

use regex::bytes::Regex;

use super::Entry;
use crate::text::table::counted;
use crate::text::utf8::prefix;
use crate::{Error, Result};

/// Of a line longer than a page, this much is shown before the match.
const BEFORE_MATCH: usize = 200;

pub struct Query {
    /// Also the lines that the model has seen. `from` and `pattern` imply it.
    pub full: bool,
    pub from: Option<u64>,
    /// Where to start in the first line, counted from 1.
    pub byte: Option<u64>,
    pub lines: Option<u64>,
    pub pattern: Option<Regex>,
    /// Stops after about this many bytes, and says how to go on.
    pub page: Option<usize>,
}

impl Query {
    /// Prints what is there. Fails if some of what was asked for is not.
    pub fn answer(&self, entry: &Entry, out: &mut impl Write) -> Result<()> {
        let Some(stored) = self.print(entry, out)? else { return Ok(()) };
        let cut = entry.cuts().iter().map(|cut| cut.last).max().unwrap_or(0);
        let (id, lines) = (&entry.id, counted(stored, "line"));
        if !entry.is_running() && (entry.is_truncated() || stored < cut) {
            let error = Error::new(format!("stored output `{id}` is truncated: it has only {lines}"));
            Err(error.hint("run the command again after `rtk bypass`"))
        } else if self.from.is_some_and(|from| from > stored) {
            Err(Error::new(format!("stored output `{id}` has only {lines}")))
        } else {
            Ok(())
        }
    }

    /// Gives the number of the last stored line, if the answer went as far as that.
    fn print(&self, entry: &Entry, out: &mut impl Write) -> Result<Option<u64>> {
        let is_whole = self.full || self.from.is_some() || self.pattern.is_some();
        let cuts = if is_whole { Vec::new() } else { entry.cuts() };
        let (from, page) = (self.from.unwrap_or(1), self.page.unwrap_or(usize::MAX));
        let (mut written, mut left, mut previous) = (0, self.lines.unwrap_or(u64::MAX), 0);
        let (mut last_shown, mut mid_line) = (0, false);
        for (number, text) in entry.lines()? {
            let expected = (std::mem::replace(&mut previous, number) + 1).max(from);
            let lost = number.saturating_sub(expected).min(left);
            if lost > 0 && self.pattern.is_none() {
                let start = if std::mem::take(&mut mid_line) { "\n" } else { "" };
                let mark = format!("{start}[{lost} lines were past the store's limit]\n");
                out.write_all(mark.as_bytes())?;
                (written, left, last_shown) = (written + mark.len(), left - lost, 0);
            }
            if left == 0 {
                return Ok(None);
            }
            if number < from || !cuts.is_empty() && !cuts.iter().any(|cut| cut.contains(number)) {
                continue;
            }
            let Some(skipped) = self.start_in(&text, number == from) else { continue };
            let lead = match &self.pattern {
                Some(_) if skipped > 0 => format!("{number}:[from byte {}] ", skipped + 1),
                Some(_) => format!("{number}:"),
                None if !cuts.is_empty() && last_shown > 0 && number > last_shown + 1 => "--\n".into(),
                None => String::new(),
            };
            let (text, room) = (&text[skipped..], page.saturating_sub(written + lead.len()));
            if text.len() > room && written > 0 {
                return self.point_on(entry, number, 0, left, out).map(|()| None);
            }
            let part = if text.len() > room.saturating_add(1) { prefix(text, room) } else { text };
            out.write_all(&[lead.as_bytes(), part].concat())?;
            if part.len() < text.len() {
                writeln!(out)?;
                return self.point_on(entry, number, skipped + part.len(), left, out).map(|()| None);
            }
            (written, left) = (written + lead.len() + text.len(), left - 1);
            (last_shown, mid_line) = (number, !text.ends_with(b"\n"));
        }
        Ok(Some(previous))
    }

    /// How many bytes of a line to skip. `None` if it does not match.
    fn start_in(&self, text: &[u8], is_first: bool) -> Option<usize> {
        let line = text.strip_suffix(b"\n").unwrap_or(text);
        let asked =
            self.byte.filter(|_| is_first).map_or(0, |byte| (byte - 1).min(line.len() as u64) as usize);
        let start = match &self.pattern {
            Some(pattern) => {
                let found = pattern.find_at(line, asked)?.start().saturating_sub(BEFORE_MATCH);
                if self.page.is_some_and(|page| line.len() > page) { found.max(asked) } else { asked }
            }
            None => asked,
        };
        Some(prefix(line, start).len())
    }

    fn point_on(
        &self,
        entry: &Entry,
        number: u64,
        shown: usize,
        left: u64,
        out: &mut impl Write,
    ) -> Result<()> {
        let lines = self.lines.map(|_| format!(" --lines {left}"));
        let byte = (shown > 0).then(|| format!(" --byte {}", shown + 1));
        let grep = self.pattern.as_ref().map(|it| format!(" --grep {}", crate::call::quote(it.as_str())));
        let options: String = [lines, byte, grep].into_iter().flatten().collect();
        Ok(writeln!(out, "[next page: rtk recall {} --from {number}{options}]", entry.id)?)
    }
}
