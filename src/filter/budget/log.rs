//! The budget of a log: all of it while it fits, then its failures and its end.

use std::time::Duration;

use super::selection::Selection;
use super::{Budget, Waiting};
use crate::filter::page::Page;
use crate::filter::{Line, Tick};

/// Past the budget, a running command earns this many bytes a second for failures, and for its latest lines.
const FAILURE_RATE: f64 = 40.0;
const LATEST_RATE: f64 = 12.0;

pub struct LogBudget {
    limit: usize,
    waiting: Waiting,
    /// Set once the log is over the limit.
    selection: Option<Selection>,
    failure_room: usize,
    latest_room: usize,
    last_tick: Duration,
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
        }
    }
}

impl Budget for LogBudget {
    fn line(&mut self, line: Line, ends_line: bool, page: &mut Page) {
        if let Some(selection) = &mut self.selection {
            return selection.push(line, ends_line, page);
        }
        self.waiting.push(line, ends_line);
        if page.length + self.waiting.bytes <= self.limit {
            return;
        }
        if page.archive.id().is_none() {
            return self.waiting.show(page);
        }
        let selection = self.selection.insert(Selection::new(page.length == 0));
        self.waiting
            .take()
            .iter()
            .for_each(|(held, ends_line)| selection.push(held.line(), *ends_line, page));
        selection.end_opening();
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
    }

    fn finish(&mut self, lines: u64, page: &mut Page) {
        let Some(selection) = &mut self.selection else { return self.waiting.show(page) };
        // However much has flowed, the end gets the room that the strictest agent leaves it.
        let room = (self.limit - self.limit / 20).saturating_sub(page.length).max(self.limit * 9 / 20);
        selection.show_best(room, Some(lines), page);
    }
}
