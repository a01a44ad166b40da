//! The whole result of a command that is running. If it runs on, the model gets it in pieces.

use std::mem::take;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::prospect::{Follower, follower};
use super::{Compacted, OnDisk, Request, Store, record, whole};
use crate::filter::layout::lines;
use crate::filter::{Flow, Pipeline, Tick};
use crate::{Exit, config};

const LARGEST_PIECE: usize = 4 << 20;
const MOST_BEFORE_FOLLOWING: usize = 256 << 10;
/// No agent shows more, so the journal needs no more.
const MOST_RECORDED: usize = 1 << 20;

/// What the model holds, in the terms of a [`Request`].
pub struct Memory {
    pub conversation: String,
    pub call: String,
    pub held: Vec<String>,
}

pub struct Live {
    request: Request,
    /// Asked for each piece, since the model may forget while a command runs.
    memory: fn() -> Option<Memory>,
    /// With whether the command's status is its tool's.
    follower: Option<(Pipeline, bool)>,
    waiting: Vec<u8>,
    ready: Vec<u8>,
    /// The start of a line has gone out as it was, so its rest does too.
    is_mid_line: bool,
    raw: Vec<u8>,
    shown: Compacted,
}

impl Live {
    pub fn new(request: Request, memory: fn() -> Option<Memory>) -> Self {
        let shown = Compacted { text: Vec::new(), label: String::new() };
        let (waiting, ready, raw) = Default::default();
        Self { request, memory, follower: None, waiting, ready, is_mid_line: false, raw, shown }
    }

    fn run_on(&mut self) {
        self.request.continues = true;
        if self.follower.is_some() || self.raw.len() > MOST_BEFORE_FOLLOWING {
            return;
        }
        let shown = &self.raw[..self.raw.len() - self.waiting.len()];
        let find = || follower(&self.request, config::get(), &self.raw, !shown.is_empty());
        let Ok(Some(Follower { label, recipe, has_own_status })) = catch_unwind(AssertUnwindSafe(find))
        else {
            return;
        };
        let mut pipeline = Pipeline::new(recipe, OnDisk.archive(&label));
        pipeline.feed(shown);
        pipeline.tick(Tick { quiet: true, ..Tick::default() });
        // Of what it makes of the lines that have gone out, only its marks are news.
        let (again, known) = (pipeline.take(), lines(shown));
        let is_mark = |line: &&[u8]| line.starts_with(b"[") && !known.contains(line);
        let marks = Vec::from_iter(lines(&again).into_iter().filter(is_mark)).concat();
        pipeline.feed(&std::mem::replace(&mut self.waiting, marks));
        self.follower = Some((pipeline, has_own_status));
    }

    /// Lets go of the lines that are complete and, if it may be a prompt, of the one that is not.
    fn release(&mut self, with_open_line: bool) {
        self.waiting.extend(self.follower.as_mut().map(|(pipeline, _)| pipeline.take()).unwrap_or_default());
        let mut text = take(&mut self.waiting);
        let open = text.split_off(memchr::memrchr(b'\n', &text).map_or(0, |end| end + 1));
        let rest = memchr::memchr(b'\n', &text).filter(|_| self.is_mid_line).map_or(0, |end| end + 1);
        self.show(&text[..rest]);
        self.compact(&text[rest..]);
        if with_open_line || open.len() >= LARGEST_PIECE {
            self.show(&open);
        } else {
            self.waiting = open;
        }
    }

    fn compact(&mut self, piece: &[u8]) {
        if piece.is_empty() {
            return;
        }
        let compacted = catch_unwind(AssertUnwindSafe(|| {
            let request = match (self.memory)() {
                Some(Memory { conversation, call, held }) => {
                    let (conversation, call, held) = (Some(conversation), Some(call), Some(held));
                    Request { conversation, call, held, ..self.request.clone() }
                }
                None => self.request.clone(),
            };
            whole(&request, piece, config::get(), &mut OnDisk)
        }));
        let Ok(Ok(Compacted { text, label })) = compacted else { return self.show(piece) };
        self.shown.label = label;
        self.show(&text);
    }

    fn show(&mut self, text: &[u8]) {
        self.is_mid_line = text.last().map_or(self.is_mid_line, |&last| last != b'\n');
        sample(&mut self.shown.text, text);
        self.ready.extend(text);
    }
}

fn sample(kept: &mut Vec<u8>, more: &[u8]) {
    kept.extend(&more[..more.len().min(MOST_RECORDED - kept.len())]);
}

impl Flow for Live {
    fn feed(&mut self, raw: &[u8]) {
        sample(&mut self.raw, raw);
        match &mut self.follower {
            Some((pipeline, _)) => {
                pipeline.feed(raw);
                self.waiting.extend(pipeline.take());
            }
            None => self.waiting.extend(raw),
        }
        if self.waiting.len() >= LARGEST_PIECE {
            self.run_on();
            self.release(false);
        }
    }

    fn tick(&mut self, tick: Tick) {
        if self.raw.is_empty() {
            return;
        }
        self.run_on();
        self.follower.iter_mut().for_each(|(pipeline, _)| pipeline.tick(tick));
        // A meter that is redrawn all the time never ends its line, and is never quiet.
        let is_stuck = !self.waiting.contains(&b'\n');
        self.release(tick.quiet || is_stuck);
    }

    fn due(&self) -> Option<Duration> {
        self.follower.as_ref()?.0.due()
    }

    fn finish(&mut self, exit: Option<Exit>) {
        let status = exit.map(|exit| exit.status().into());
        if self.request.continues {
            self.run_on();
            if let Some((pipeline, has_own_status)) = &mut self.follower {
                pipeline.finish(exit.filter(|_| *has_own_status));
            }
            // The status is no verdict on the last piece alone, so that goes first.
            self.release(true);
        }
        self.request.status = status;
        let all = take(&mut self.waiting);
        self.compact(&all);
        record(&self.request, &self.raw, Some(&self.shown));
    }

    fn take(&mut self) -> Vec<u8> {
        take(&mut self.ready)
    }
}
