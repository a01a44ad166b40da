//! The budget of what the model asked to read: the start, whole files, and the names of those left.

use super::{Budget, Waiting};
use crate::filter::page::Page;
use crate::filter::{Line, Span, Tick};
use crate::text::utf8::prefix;

/// Room at the end for the names, the tool's complaints and the mark.
const RESERVE_SHARE: usize = 12;

pub struct ContentBudget {
    limit: usize,
    /// The current section, or all that came after the first section to reach into the reserve.
    waiting: Waiting,
    /// Where each waiting section starts in `waiting`, and its name.
    sections: Vec<(usize, String)>,
    cut: Option<Cut>,
}

#[derive(Default)]
struct Cut {
    lines: Option<Span>,
    names: Vec<String>,
    unnamed: u64,
    room: usize,
}

impl Cut {
    fn name(&mut self, name: String) {
        if self.names.last() == Some(&name) {
        } else if self.unnamed == 0 && name.len() + 2 <= self.room / 2 {
            self.room -= name.len() + 2;
            self.names.push(name);
        } else {
            self.unnamed += 1;
        }
    }

    fn line(&mut self, line: Line, page: &mut Page) {
        // Such as `find: './x': Permission denied`, which stderr mixed in.
        let complaint = crate::pattern!(r"^(fatal|error|warning|(/\S+/)?(diff|du|find|grep|ls|rg|tree)): ");
        if line.text.len() < self.room / 2 && complaint.is_match(line.text) {
            self.room -= line.text.len() + 1;
            page.write(line, true);
        }
        self.lines = Some(Span::line(line.number).with(self.lines));
    }
}

impl ContentBudget {
    pub fn new(limit: usize) -> Self {
        Self { limit, waiting: Waiting::default(), sections: Vec::new(), cut: None }
    }

    fn main_share(&self) -> usize {
        self.limit - self.limit / RESERVE_SHARE
    }

    fn show(&mut self, page: &mut Page) {
        self.waiting.show(page);
        self.sections.clear();
    }

    fn start_cut(&mut self, page: &mut Page) {
        let mut cut = Cut { room: self.limit / RESERVE_SHARE, ..Cut::default() };
        // Stopping at the last boundary would waste most of the budget when one file is huge.
        let at_boundary = !self.sections.is_empty() && page.length > self.limit / 2;
        let mut room = if at_boundary { 0 } else { self.main_share().saturating_sub(page.length) };
        let mut shown = 0;
        for (held, ends_line) in self.waiting.take() {
            if held.text.len() < room {
                room -= held.text.len() + 1;
                shown += 1;
                page.write(held.line(), ends_line);
                continue;
            }
            if held.text.len() > self.limit / 4 && room > 0 {
                page.write(held.line().with(prefix(&held.text, room.min(self.limit / 4))), false);
            }
            room = 0;
            cut.line(held.line(), page);
        }
        let first_left = self.sections.iter().rposition(|(start, _)| *start <= shown).unwrap_or(0);
        self.sections.drain(..).skip(first_left).for_each(|(_, name)| cut.name(name));
        self.cut = Some(cut);
    }

    fn mark(&mut self, last: Option<u64>, page: &mut Page) {
        let Some(cut) = &mut self.cut else { return };
        let Some(lines) = cut.lines.take() else { return };
        let (names, unnamed) = (std::mem::take(&mut cut.names), std::mem::take(&mut cut.unnamed));
        if !names.is_empty() {
            let more = if unnamed > 0 { format!(" and {unnamed} more") } else { String::new() };
            page.mark(&format!("left: {}{more}", names.join(", ")));
        }
        page.gap(lines.with(last.map(Span::line)));
    }
}

impl Budget for ContentBudget {
    fn line(&mut self, line: Line, ends_line: bool, page: &mut Page) {
        if let Some(cut) = &mut self.cut {
            return cut.line(line, page);
        }
        self.waiting.push(line, ends_line);
        if page.length + self.waiting.bytes > self.limit {
            if page.archive.id().is_some() { self.start_cut(page) } else { self.show(page) }
        }
    }

    fn section(&mut self, name: Line, page: &mut Page) {
        let name = String::from_utf8_lossy(name.text).into_owned();
        if let Some(cut) = &mut self.cut {
            return cut.name(name);
        }
        if page.length + self.waiting.bytes <= self.main_share() {
            self.show(page);
        }
        self.sections.push((self.waiting.lines.len(), name));
    }

    fn tick(&mut self, tick: Tick, page: &mut Page) {
        self.show(page);
        // The tool may be killed before its end, and the cut must not go unmentioned then.
        if tick.quiet && page.last_line.is_some() || tick.interrupted {
            self.mark(None, page);
        }
    }

    fn finish(&mut self, lines: u64, page: &mut Page) {
        self.show(page);
        self.mark(Some(lines), page);
    }
}
