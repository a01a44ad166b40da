//! The files of a diff, a search or a listing that are not shown, and where each lies in the raw output.

use super::entry::MARK_LENGTH;
use crate::filter::page::Page;
use crate::filter::{Line, Span};
use crate::text::table::counted;

/// Further ones are only counted.
const MOST_NAMED: usize = 10_000;

#[derive(Default)]
pub struct Outline {
    /// Each one's name and first raw line.
    sections: Vec<(String, u64)>,
    unnamed: usize,
    latest: Vec<u8>,
}

impl Outline {
    /// False if it only goes on with the section before.
    pub fn add(&mut self, name: Line) -> bool {
        if name.text == self.latest {
            return false;
        }
        name.text.clone_into(&mut self.latest);
        if self.sections.len() < MOST_NAMED {
            self.sections.push((String::from_utf8_lossy(name.text).into_owned(), name.number));
        } else {
            self.unnamed += 1;
        }
        true
    }

    pub fn len(&self) -> usize {
        self.sections.len() + self.unnamed
    }

    /// Forgets those that end before this raw line.
    pub fn drop_before(&mut self, number: u64) {
        let current = self.sections.iter().rposition(|(_, first)| *first <= number);
        self.sections.drain(..current.unwrap_or(0));
    }

    pub fn write_names(&self, mut room: usize, page: &mut Page) {
        let names = self.sections.iter().map(|(name, _)| name.as_str());
        let names: Vec<_> = names.take_while(|name| spend(&mut room, name.len() + 2)).collect();
        let more = self.len() - names.len();
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        if !names.is_empty() {
            page.mark(&format!("left: {}{more}", names.join(", ")));
        }
    }

    /// A row for each section of `cut`, as far as the room goes.
    pub fn write(&self, cut: Span, room: usize, page: &mut Page) {
        let ends = self.sections.iter().skip(1).map(|(_, next)| *next).chain([cut.last + 1]);
        let mut rows = (self.sections.iter().zip(ends))
            .map(|((name, first), end)| (name, *first, end.saturating_sub(*first).max(1)))
            .peekable();
        let Some(&(_, from, count)) = rows.peek() else { return };
        let (before, command, lost) = (page.length, page.recall(cut), page.lost_of(cut));
        page.mark(&format!(
            "too long, so only where each part is in the output. The first: {command} --from {from} --lines {count}{lost}"
        ));
        let mut room = room.saturating_sub(page.length - before + MARK_LENGTH + 20);
        for (at, (name, from, count)) in rows.enumerate() {
            let row = format!("{name}: {} from {from}\n", counted(count, "line"));
            if !spend(&mut room, row.len()) {
                let (parts, lines) = (self.len() - at, (cut.last + 1).saturating_sub(from));
                return page.mark(&format!("+{parts} more, {lines} lines: {command} --from {from}"));
            }
            page.put(row.as_bytes());
        }
    }
}

fn spend(room: &mut usize, bytes: usize) -> bool {
    room.checked_sub(bytes).map(|left| *room = left).is_some()
}
