//! The budget of what the model asked to read: the start, whole files, and the names of those left.

use super::entry::{LONGEST_WHOLE, MARK_LENGTH};
use super::outline::Outline;
use super::{Budget, Tick, Waiting};
use crate::filter::page::Page;
use crate::filter::{Line, Span};
use crate::text::utf8::prefix;

/// Room at the end for the names, the tool's complaints and the mark.
const RESERVE_SHARE: usize = 12;

pub struct ContentBudget {
    limit: usize,
    /// The limit is that of an agent's preview, so the outline matters more than the start.
    is_preview: bool,
    waiting: Waiting,
    /// The sections that have not been shown to their end.
    outline: Outline,
    /// Where each section starts in `waiting`, and its first raw line.
    starts: Vec<(usize, u64)>,
    /// No more lines are taken.
    is_full: bool,
    cut: Option<Span>,
    /// How many bytes of the first cut line have been shown.
    column: usize,
    is_marked: bool,
    complaints: Waiting,
    complaint_room: usize,
}

impl ContentBudget {
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            is_preview: false,
            waiting: Waiting::default(),
            outline: Outline::default(),
            starts: Vec::new(),
            is_full: false,
            cut: None,
            column: 0,
            is_marked: false,
            complaints: Waiting::default(),
            complaint_room: limit / RESERVE_SHARE / 3,
        }
    }

    fn check(&mut self, page: &mut Page) {
        // A rest no longer than its mark is shown.
        let slack = if page.length > 0 { 2 * MARK_LENGTH } else { 0 };
        if !self.is_full && page.length + self.waiting.bytes > self.limit + slack {
            self.is_full = page.archive.id().is_some();
            if !self.is_full {
                self.show(page);
            }
        }
    }

    fn leave_out(&mut self, line: Line) {
        // Such as `find: './x': Permission denied`, which stderr mixed in.
        let complaint = crate::pattern!(r"^(fatal|error|warning|(/\S+/)?(diff|du|find|grep|ls|rg|tree)): ");
        if line.text.len() < self.complaint_room && complaint.is_match(line.text) {
            self.complaint_room -= line.text.len() + 1;
            self.complaints.push(line, true);
        }
        self.cut = Some(Span { first: line.number, last: line.last }.with(self.cut));
    }

    /// Shows what fits of the waiting lines.
    fn show(&mut self, page: &mut Page) {
        let (lines, starts) = (self.waiting.take(), std::mem::take(&mut self.starts));
        let is_outlined = self.is_preview && self.outline.len() > 1;
        let reserve =
            if is_outlined { self.limit * 3 / 4 } else { (self.limit / RESERVE_SHARE).max(3 * MARK_LENGTH) };
        let mut room =
            if self.is_full { (self.limit - reserve).saturating_sub(page.length) } else { usize::MAX };
        let mut used = vec![0];
        lines.iter().for_each(|(held, _)| used.push(used[used.len() - 1] + held.text.len() + 1));
        let fitting = used.partition_point(|&bytes| bytes <= room) - 1;
        let mut boundaries = starts.iter().filter(|(at, _)| self.is_full && *at <= fitting);
        // Stopping at the last boundary would waste most of the budget when one file is huge.
        let boundary = match is_outlined {
            true => boundaries.next(),
            false => boundaries.next_back().filter(|(at, _)| page.length + used[*at] > self.limit / 2),
        };
        let (shown, left) = lines.split_at(boundary.map_or(fitting, |(at, _)| *at));
        shown.iter().for_each(|(held, ends_line)| page.write(held.line(), *ends_line));
        room -= used[shown.len()];
        if let Some((held, _)) = left.first().filter(|_| boundary.is_none())
            && held.text.len().min(room) > LONGEST_WHOLE
        {
            page.write(held.line().with(prefix(&held.text, room)), false);
        }
        left.iter().for_each(|(held, _)| self.leave_out(held.line()));
        self.cut = self.cut.map(|cut| cut.with(boundary.map(|(_, first)| Span::line(*first))));
        if !self.is_marked {
            self.column = self.cut.map_or(0, |cut| page.column_in(cut.first));
            self.outline.drop_before(self.cut.map_or(u64::MAX, |cut| cut.first));
        }
        self.complaints.show(page);
    }

    fn mark(&mut self, cut: Span, extent: &str, page: &mut Page) {
        let what = if cut.length() == 1 { String::new() } else { format!(" and {} more", cut.length() - 1) };
        let (command, lost, from) = (page.recall(cut), page.lost_of(cut), cut.first);
        page.mark(&match self.column {
            0 => format!(
                "+{}{extent}: {command} --from {from}{lost}",
                crate::text::table::counted(cut.length(), "line")
            ),
            column => format!(
                "+the rest of this line{what}{extent}: {command} --from {from} --byte {}{lost}",
                column + 1
            ),
        });
    }
}

impl Budget for ContentBudget {
    fn line(&mut self, line: Line, ends_line: bool, page: &mut Page) {
        if self.is_full {
            return self.leave_out(line);
        }
        self.waiting.push(line, ends_line);
        self.check(page);
    }

    fn section(&mut self, name: Line, _page: &mut Page) {
        if self.outline.add(name) && !self.is_full {
            self.starts.push((self.waiting.len(), name.number));
        }
    }

    fn fit_preview(&mut self, bytes: usize, _has_ended: bool, page: &mut Page) {
        (self.limit, self.is_preview) = (self.limit.min(bytes), true);
        self.check(page);
    }

    fn tick(&mut self, tick: Tick, page: &mut Page) {
        self.show(page);
        // The tool may be killed at any moment.
        if let Some(cut) = self.cut.filter(|_| !self.is_marked || tick.interrupted) {
            self.mark(cut, " so far", page);
            self.is_marked = true;
        }
    }

    fn finish(&mut self, lines: u64, page: &mut Page) {
        self.show(page);
        let Some(cut) = self.cut.take().map(|cut| cut.with(Some(Span::line(lines)))) else { return };
        if self.is_preview && self.outline.len() > 1 {
            let room = self.limit.saturating_sub(page.length).max(self.limit / 2);
            return self.outline.write(cut, room, page);
        }
        self.outline.write_names(self.limit / RESERVE_SHARE / 2, page);
        self.mark(cut, "", page);
    }
}
