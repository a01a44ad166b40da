//! The budget of a log: all of it while it fits, then its failures and its end.

use std::time::Duration;

use super::entry::Entry;
use super::selection::Selection;
use super::{Budget, Tick, Waiting};
use crate::filter::Line;
use crate::filter::page::Page;
use crate::text::table::counted;

/// Past the budget, a running command earns this many bytes a second for failures, and for its latest lines.
const FAILURE_RATE: f64 = 40.0;
const LATEST_RATE: f64 = 12.0;
/// The latest line is quoted again when the run is a third longer, so an hour costs some 30 quotes.
const SAMPLE_SHARE: u32 = 3;
const SOONEST_SAMPLE: Duration = Duration::from_secs(1);

pub struct LogBudget {
    limit: usize,
    waiting: Waiting,
    /// Set once the log is over the limit.
    selection: Option<Selection>,
    failure_room: usize,
    latest_room: usize,
    last_tick: Duration,
    /// A mark has said that lines are held back.
    is_marked: bool,
    /// The number and length of the line that was quoted last.
    sampled: (u64, usize),
    next_sample: Duration,
}

impl LogBudget {
    pub fn new(limit: usize) -> Self {
        let (failure_room, latest_room) = (limit * 2 / 5, limit / 10);
        Self {
            limit,
            waiting: Waiting::default(),
            selection: None,
            failure_room,
            latest_room,
            last_tick: Duration::ZERO,
            is_marked: false,
            sampled: (0, 0),
            next_sample: Duration::ZERO,
        }
    }

    fn check(&mut self, page: &mut Page) {
        if self.selection.is_some() || page.length + self.waiting.bytes <= self.limit {
            return;
        }
        if page.archive.id().is_none() {
            return self.waiting.show(page);
        }
        let selection = self.selection.insert(Selection::new(self.limit, page.length == 0));
        for (held, ends_line) in self.waiting.take() {
            selection.push(held.line(), ends_line, page);
        }
        selection.end_opening();
    }

    fn unsampled(&self) -> Option<&Entry> {
        self.selection.as_ref()?.latest().filter(|entry| (entry.number, entry.length) != self.sampled)
    }

    /// The tool may be killed at any moment. A quote closes no gap, so the best lines can still follow.
    fn show_progress(&mut self, elapsed: Duration, page: &mut Page) {
        if let Some(lines) = self.selection.as_ref().and_then(Selection::unshown).filter(|_| !self.is_marked)
        {
            let (count, command) = (counted(lines.length(), "line"), page.command());
            page.mark(&format!("+{count} so far: {command} --from {}", lines.first));
            self.is_marked = true;
        }
        if let Some(entry) = self.unsampled().filter(|_| elapsed >= self.next_sample) {
            page.mark(&format!("running {}s, line {}: {}", elapsed.as_secs(), entry.number, entry.sample()));
            self.sampled = (entry.number, entry.length);
            self.next_sample = elapsed + (elapsed / SAMPLE_SHARE).max(SOONEST_SAMPLE);
        }
    }
}

impl Budget for LogBudget {
    fn line(&mut self, line: Line, ends_line: bool, page: &mut Page) {
        if let Some(selection) = &mut self.selection {
            return selection.push(line, ends_line, page);
        }
        self.waiting.push(line, ends_line);
        self.check(page);
    }

    /// A log that still runs may yet fail, and the agent then shows more of it.
    fn fit_preview(&mut self, bytes: usize, has_ended: bool, page: &mut Page) {
        if has_ended {
            self.limit = self.limit.min(bytes);
            self.check(page);
        }
    }

    fn tick(&mut self, tick: Tick, page: &mut Page) {
        let seconds =
            tick.elapsed.saturating_sub(std::mem::replace(&mut self.last_tick, tick.elapsed)).as_secs_f64();
        let Some(selection) = &mut self.selection else { return self.waiting.show(page) };
        self.failure_room = (self.failure_room + (seconds * FAILURE_RATE) as usize).min(self.limit * 2 / 5);
        self.latest_room = (self.latest_room + (seconds * LATEST_RATE) as usize).min(self.limit / 10);
        if tick.interrupted {
            return selection.show_best(self.limit * 9 / 20, None, page);
        }
        let before = page.length;
        selection.show_failures(self.failure_room, page);
        self.failure_room = self.failure_room.saturating_sub(page.length - before);
        if tick.quiet {
            let before = page.length;
            selection.show_latest(self.latest_room, page);
            self.latest_room = self.latest_room.saturating_sub(page.length - before);
        }
        self.show_progress(tick.elapsed, page);
    }

    fn due(&self) -> Option<Duration> {
        self.unsampled().map(|_| self.next_sample)
    }

    fn finish(&mut self, lines: u64, page: &mut Page) {
        let Some(selection) = &mut self.selection else { return self.waiting.show(page) };
        // However much has flowed, the end gets the room that the strictest agent leaves it.
        let room = (self.limit - self.limit / 20).saturating_sub(page.length).max(self.limit * 9 / 20);
        selection.show_best(room, Some(lines), page);
    }
}
