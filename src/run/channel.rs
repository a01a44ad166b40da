//! One pipe from the tool, through a pipeline, to a descriptor that the model reads.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::time::{Duration, Instant};

use crate::Exit;
use crate::filter::{Flow, Tick};
use crate::store::journal::Meter;
use crate::sys::Running;
use crate::sys::streams::{SAFE_WRITE, Stream, Watch};

/// Agents kill with SIGKILL and read partial output, so nothing waits longer than this.
pub const HOLD: Duration = Duration::from_millis(700);
const QUIET: Duration = Duration::from_millis(300);
/// With this much unwritten, the tool waits for the reader as it would without rtk.
const MOST_QUEUED: usize = 64 * 1024;

/// What the channels of one call share.
pub struct Meters {
    buffer: Vec<u8>,
    pub raw: Meter,
    pub shown: Meter,
}

impl Default for Meters {
    fn default() -> Self {
        Self { buffer: vec![0; 64 * 1024], raw: Meter::default(), shown: Meter::default() }
    }
}

pub struct Channel {
    source: Option<File>,
    target: Stream,
    /// The reader has gone, or the descriptor takes no more.
    is_broken: bool,
    pipeline: Box<dyn Flow>,
    queue: VecDeque<u8>,
    /// When held output must go out, and when the tool will count as quiet.
    release_at: Option<Instant>,
    quiet_at: Option<Instant>,
    last_input: Instant,
    /// When the pipeline wants a tick though nothing comes.
    wake_at: Option<Instant>,
}

impl Channel {
    pub fn new(source: File, target: Stream, pipeline: Box<dyn Flow>) -> Self {
        Self {
            source: Some(source),
            target,
            is_broken: false,
            pipeline,
            queue: VecDeque::new(),
            release_at: None,
            quiet_at: None,
            wake_at: None,
            last_input: Instant::now(),
        }
    }

    /// For the source and for the target.
    pub fn watches(&self, reading: bool) -> [Watch; 2] {
        let source = self.source.as_ref().filter(|_| reading && self.queue.len() < MOST_QUEUED);
        let target = match (self.is_broken, self.queue.is_empty()) {
            (true, _) => Watch::nothing(),
            (false, true) => Watch::broken(self.target),
            (false, false) => Watch::writable(self.target),
        };
        [source.map_or(Watch::nothing(), Watch::readable), target]
    }

    pub fn serve(&mut self, watches: &[Watch], meters: &mut Meters) {
        if watches[1].is_broken() {
            self.break_off();
        } else if watches[1].woke() {
            self.write();
        }
        if watches[0].woke() {
            self.read(meters);
        }
    }

    pub fn last_input(&self) -> Instant {
        self.last_input
    }

    pub fn is_open(&self) -> bool {
        self.source.is_some()
    }

    pub fn has_unwritten(&self) -> bool {
        !self.queue.is_empty()
    }

    pub fn due(&self) -> Option<Instant> {
        self.release_at.or(self.quiet_at).or(self.wake_at)
    }

    pub fn tick(&mut self, elapsed: Duration, interrupted: bool, meters: &mut Meters) {
        // On a busy machine the pause may be rtk's own, while the tool waits to be read.
        if self.unread() > 0 {
            self.last_input = Instant::now();
        }
        let quiet = interrupted || self.last_input.elapsed() >= QUIET;
        self.pipeline.tick(Tick { elapsed, quiet, interrupted });
        (self.release_at, self.quiet_at) = (None, (!quiet).then(|| self.last_input + QUIET));
        self.wake_at = self.pipeline.due().map(|due| Instant::now() + due.saturating_sub(elapsed).max(QUIET));
        self.collect(meters);
    }

    /// Reads what the tool wrote before it ended, and waits until `patience` for the pipe to close.
    pub fn drain(&mut self, patience: Instant, meters: &mut Meters) {
        let mut owed = self.unread();
        while let Some(source) = &self.source {
            let left = patience.saturating_duration_since(Instant::now());
            let is_ready = Watch::readable(source).wait(Some(left)).woke();
            if !is_ready {
                break;
            }
            owed = owed.saturating_sub(self.read(meters));
            if owed == 0 && left.is_zero() {
                break;
            }
        }
    }

    pub fn finish(&mut self, exit: Option<Exit>, meters: &mut Meters) {
        self.pipeline.finish(exit);
        (self.release_at, self.quiet_at, self.wake_at) = (None, None, None);
        self.collect(meters);
    }

    /// If a daemon of the tool's still holds the pipe, leaves a process to copy from it raw. The daemon's
    /// next write would kill it otherwise.
    pub fn leave_relay(&mut self) {
        if let Some(source) = self.source.take() {
            Running::leave_relay(source, self.target);
        }
    }

    fn unread(&self) -> usize {
        self.source.as_ref().map_or(0, |source| Stream::from(source).unread())
    }

    fn read(&mut self, meters: &mut Meters) -> usize {
        let length = match self.source.as_mut().map(|source| source.read(&mut meters.buffer)) {
            Some(Ok(length @ 1..)) => length,
            Some(Err(error)) if is_transient(&error) => return 0,
            _ => {
                self.source = None;
                return 0;
            }
        };
        self.last_input = Instant::now();
        self.release_at.get_or_insert(self.last_input + HOLD);
        meters.raw.feed(&meters.buffer[..length]);
        self.pipeline.feed(&meters.buffer[..length]);
        self.collect(meters);
        length
    }

    fn collect(&mut self, meters: &mut Meters) {
        let text = self.pipeline.take();
        meters.shown.feed(&text);
        if !self.is_broken {
            self.queue.extend(text);
        }
    }

    fn write(&mut self) {
        let next = self.queue.as_slices().0;
        match self.target.try_write(&next[..next.len().min(SAFE_WRITE)]) {
            Ok(written) => drop(self.queue.drain(..written)),
            Err(error) if is_transient(&error) => {}
            Err(_) => self.break_off(),
        }
    }

    /// Closing the tool's pipe lets it find out in the usual way, at its next write.
    fn break_off(&mut self) {
        (self.is_broken, self.source) = (true, None);
        self.queue.clear();
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock)
}
