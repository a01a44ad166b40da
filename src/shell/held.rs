//! A command's output, kept back for a moment so that it can be compacted as a whole result.

use std::time::{Duration, Instant};

use crate::bash::Dialect;
use crate::compact::{self, Live, Request};
use crate::filter::{Flow, Tick};
use crate::reader::witness;
use crate::run::HOLD;
use crate::{Exit, config};

pub struct Held {
    live: Live,
    started: Instant,
    /// When what has come must go out.
    due: Option<Instant>,
}

impl Held {
    /// `None` where there is nothing to gain.
    pub fn of(command: &[u8], shell: Dialect) -> Option<Self> {
        // With no `cwd`, as the shell's folder need not be its caller's.
        let request = Request {
            agent: witness::agent().unwrap_or_default().into(),
            input: str::from_utf8(command).ok()?.into(),
            shell: Some(shell),
            script: witness::script_may_parse(),
            ..Request::default()
        };
        let has_prospect = compact::has_prospect(&request, config::get(), false);
        has_prospect.then(|| Self { live: Live::new(request, || None), started: Instant::now(), due: None })
    }

    /// This and the next two give the text that is ready.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.live.feed(bytes);
        let due = *self.due.get_or_insert(Instant::now() + HOLD);
        if due <= Instant::now() { self.release(false) } else { self.live.take() }
    }

    pub fn release(&mut self, quiet: bool) -> Vec<u8> {
        self.live.tick(Tick { elapsed: self.started.elapsed(), quiet, interrupted: false });
        self.due = (!quiet).then(|| Instant::now() + HOLD);
        self.live.take()
    }

    pub fn finish(mut self, exit: Exit) -> Vec<u8> {
        self.live.finish(Some(exit));
        self.live.take()
    }

    pub fn patience(&self) -> Option<Duration> {
        let due = self.due.or_else(|| Some((self.started + self.live.due()?).max(Instant::now() + HOLD)))?;
        Some(due.saturating_duration_since(Instant::now()))
    }
}
