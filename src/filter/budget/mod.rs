//! Cuts what is still too long after the recognisers, where an agent would cut blindly.

mod choice;
mod content;
mod entry;
mod log;
mod outline;
mod selection;

use std::time::Duration;

pub use content::ContentBudget;
pub use log::LogBudget;

use super::Line;
use super::page::Page;

/// Time has passed while the tool runs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tick {
    pub elapsed: Duration,
    /// It has stopped printing for now.
    pub quiet: bool,
    /// It has been sent a signal, and rtk may be killed next.
    pub interrupted: bool,
}

/// When a command succeeds with more than `over` characters of output, the agent shows only `bytes` of it.
#[derive(Clone, Copy, Debug)]
pub struct Preview {
    pub over: usize,
    pub bytes: usize,
}

/// In bytes.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// One agent shows only this much of a failing command.
    pub log: usize,
    /// Most agents cut at 30,000.
    pub content: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { log: 10_000, content: 28_000 }
    }
}

pub trait Budget {
    fn line(&mut self, line: Line, ends_line: bool, page: &mut Page);

    fn section(&mut self, _name: Line, _page: &mut Page) {}

    /// The output has grown past what the agent shows whole, so no more than `bytes` are to be shown.
    fn fit_preview(&mut self, _bytes: usize, _has_ended: bool, _page: &mut Page) {}

    fn tick(&mut self, _tick: Tick, _page: &mut Page) {}

    /// When it has something to show even if the tool stays silent.
    fn due(&self) -> Option<Duration> {
        None
    }

    /// `lines` is how many raw lines there were.
    fn finish(&mut self, _lines: u64, _page: &mut Page) {}
}

pub struct Unlimited;

impl Budget for Unlimited {
    fn line(&mut self, line: Line, ends_line: bool, page: &mut Page) {
        page.write(line, ends_line);
    }
}

/// Lines that wait to be shown or cut.
#[derive(Default)]
pub struct Waiting {
    lines: Vec<(super::Held, bool)>,
    pub bytes: usize,
}

impl Waiting {
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn push(&mut self, line: Line, ends_line: bool) {
        self.bytes += line.text.len() + 1;
        self.lines.push((line.hold(), ends_line));
    }

    pub fn take(&mut self) -> Vec<(super::Held, bool)> {
        std::mem::take(self).lines
    }

    pub fn show(&mut self, page: &mut Page) {
        self.take().iter().for_each(|(held, ends_line)| page.write(held.line(), *ends_line));
    }
}
