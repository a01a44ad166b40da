//! One stream's way from raw bytes to the page.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::budget::{self, Budget};
use super::page::Page;
use super::recogniser::Chain;
use super::splitter::{Piece, Splitter};
use super::{Archive, Line, Output, Recipe, Recogniser, Span};
use crate::Exit;
use crate::catalog::Kind;

/// Output up to this length passes untouched.
const SMALL: usize = 160;
/// Up to this length the raw bytes are kept too, in case the result turns out longer.
const UNDECIDED: usize = 256 * 1024;
const FIRST_SIGN_OF_LIFE: Duration = Duration::from_secs(5);
const RAREST_SIGN_OF_LIFE: Duration = Duration::from_secs(60);

/// Time has passed while the tool runs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tick {
    pub elapsed: Duration,
    /// It has stopped printing for now.
    pub quiet: bool,
    /// It has been sent a signal, and rtk may be killed next.
    pub interrupted: bool,
}

/// The end of the chain.
struct Sink {
    budget: Box<dyn Budget>,
    page: Page,
    /// The recognisers are catching up on text that has been shown raw.
    muted: bool,
    /// The lines that recognisers have left to `rtk recall` since the last mark.
    hidden: Option<Span>,
}

impl Output for Sink {
    fn keep(&mut self, line: Line) {
        if !self.muted {
            self.budget.line(line, true, &mut self.page);
        }
    }

    fn hide(&mut self, number: u64) -> bool {
        let can_hide = !self.muted && self.page.archive.id().is_some();
        if can_hide {
            self.page.archive.note_cut(Span::line(number));
            self.hidden = Some(Span::line(number).with(self.hidden));
        }
        can_hide
    }

    fn section(&mut self, name: Line) {
        self.budget.section(name, &mut self.page);
    }
}

pub struct Pipeline {
    splitter: Splitter,
    stages: Vec<Box<dyn Recogniser>>,
    sink: Sink,
    /// All the input, until some of the page has been handed over.
    undecided: Option<Vec<u8>>,
    /// How much of the input the splitter has had. Small output waits, and costs no pattern its compiling.
    split: usize,
    raw_length: usize,
    /// Set when a recogniser has panicked.
    broken: bool,
    /// The page's length and the time when it last grew, and how long it may then stand still.
    last_life: (usize, Duration),
    patience: Duration,
}

impl Pipeline {
    pub fn new(recipe: Recipe, archive: Box<dyn Archive>) -> Self {
        let budget = budget::for_recipe(&recipe);
        Self {
            splitter: Splitter::new(matches!(recipe.kind, Kind::Log | Kind::Report)),
            stages: recipe.stages,
            sink: Sink { budget, page: Page::new(archive), muted: false, hidden: None },
            undecided: (!recipe.is_users_own).then(Vec::new),
            split: 0,
            raw_length: 0,
            broken: false,
            last_life: (0, Duration::ZERO),
            patience: FIRST_SIGN_OF_LIFE,
        }
    }

    pub fn feed(&mut self, raw: &[u8]) {
        self.raw_length += raw.len();
        if self.broken {
            return self.sink.page.put(raw);
        }
        self.undecided.take_if(|undecided| undecided.len() > UNDECIDED);
        if let Some(undecided) = &mut self.undecided {
            undecided.extend_from_slice(raw);
        }
        if self.is_small() {
            return;
        }
        let waited = self.undecided.as_ref().filter(|all| all.len() > self.split + raw.len());
        let waited = waited.map(|all| all[self.split..].to_vec());
        let unseen = self.splitter.unseen().to_vec();
        self.guarded(&[&unseen, raw], |pipeline| pipeline.read(waited.as_deref().unwrap_or(raw)));
    }

    pub fn tick(&mut self, tick: Tick) {
        if self.raw_length == 0 {
            return;
        }
        self.guarded(&[], |pipeline| {
            if pipeline.is_small() {
                pipeline.show_small();
            } else {
                pipeline.chain().flush(tick.quiet);
                let Self { splitter, stages, sink, .. } = pipeline;
                splitter.pause(tick.quiet, &mut |piece| route(piece, stages, sink));
                sink.budget.tick(tick, &mut sink.page);
            }
            if tick.interrupted {
                pipeline.mark_hidden();
            }
            pipeline.show_life(tick.elapsed);
        });
        self.undecided.take_if(|_| self.sink.page.length > 0);
    }

    /// `None`: the status is not known, so no verdict is stated.
    pub fn finish(&mut self, exit: Option<Exit>) {
        if !self.is_small() {
            self.guarded(&[], |pipeline| pipeline.end(exit));
        }
        let is_raw_better = self.is_small() || self.sink.page.length > self.raw_length;
        if let Some(raw) = self.undecided.take().filter(|_| is_raw_better) {
            self.sink.page.text = raw;
        }
        self.sink.page.archive.close();
    }

    /// The text that is ready for the model.
    pub fn take(&mut self) -> Vec<u8> {
        if self.undecided.is_some() { Vec::new() } else { std::mem::take(&mut self.sink.page.text) }
    }

    fn is_small(&self) -> bool {
        self.raw_length <= SMALL && self.undecided.is_some()
    }

    fn chain(&mut self) -> Chain<'_> {
        Chain { stages: &mut self.stages, end: &mut self.sink }
    }

    fn read(&mut self, raw: &[u8]) {
        self.split += raw.len();
        if !self.sink.page.archive.append(raw) {
            // What was cut so far is stored. From here on, nothing may be cut.
            let mut budget = std::mem::replace(&mut self.sink.budget, Box::new(budget::Unlimited));
            budget.finish(self.splitter.lines(), &mut self.sink.page);
            self.mark_hidden();
            std::mem::replace(&mut self.sink.page.archive, Box::new(super::NoArchive)).close();
        }
        self.splitter.feed(raw, &mut |piece| route(piece, &mut self.stages, &mut self.sink));
    }

    /// Output that is small so far goes out as it is.
    fn show_small(&mut self) {
        let raw = self.undecided.take().unwrap_or_default();
        self.sink.muted = true;
        self.read(&raw);
        self.chain().flush(true);
        self.splitter.take_as_shown();
        self.sink.muted = false;
        self.sink.page.put(&raw);
        self.sink.page.last_line = Some(self.splitter.lines());
    }

    fn end(&mut self, exit: Option<Exit>) {
        let is_unterminated = self.splitter.is_mid_line();
        let Self { splitter, stages, sink, .. } = self;
        splitter.finish(&mut |piece| route(piece, stages, sink));
        match exit {
            Some(exit) => self.chain().finish(exit != Exit::SUCCESS),
            None => self.chain().finish_without_status(),
        }
        let exit = exit.filter(|&exit| exit != Exit::SUCCESS);
        let lines = self.splitter.lines();
        self.sink.budget.finish(lines, &mut self.sink.page);
        let says_failure = exit.is_some() && self.sink.page.ends_in_failure();
        self.mark_hidden();
        let page = &mut self.sink.page;
        if is_unterminated && page.last_line == Some(lines) {
            page.reopen_line();
        }
        let status = match exit {
            None => return,
            Some(Exit::Code(..126)) if says_failure => return,
            Some(Exit::Code(code)) => format!("exit {code}"),
            Some(Exit::Signal(signal)) => format!("killed by signal {signal}"),
        };
        // Without it, a failure whose lines were all noise would read as a success.
        let has_room = page.length + status.len() + "\n[]\n".len() < self.raw_length;
        if page.length < self.raw_length && (has_room || self.undecided.is_some()) {
            page.mark(&status);
        }
    }

    fn mark_hidden(&mut self) {
        let Sink { page, hidden, .. } = &mut self.sink;
        if let Some(lines) = hidden.take() {
            let (lost, id) = (page.lost_of(lines), page.archive.id().unwrap_or_default().to_owned());
            page.mark(&format!("more detail: rtk recall {id}{lost}"));
        }
    }

    /// One agent kills a command that prints nothing for a while, and this one has been printing.
    fn show_life(&mut self, elapsed: Duration) {
        let page = &mut self.sink.page;
        if page.length == self.last_life.0 && elapsed >= self.last_life.1 + self.patience {
            page.mark(&format!(
                "still running after {}s, {} lines so far",
                elapsed.as_secs(),
                self.splitter.lines()
            ));
            self.patience = RAREST_SIGN_OF_LIFE.min(self.patience * 2);
        }
        if page.length != self.last_life.0 {
            self.last_life = (page.length, elapsed);
        }
    }

    /// After a panic, `in_hand` and all later input flow raw.
    fn guarded(&mut self, in_hand: &[&[u8]], step: impl FnOnce(&mut Self)) {
        if self.broken || catch_unwind(AssertUnwindSafe(|| step(self))).is_ok() {
            return;
        }
        self.broken = true;
        let page = &mut self.sink.page;
        if let Some(raw) = self.undecided.take() {
            page.text = raw;
            return;
        }
        let earlier = page.archive.id().map(|id| format!("rtk recall {id} --full shows what came before"));
        page.mark(&format!(
            "rtk's filter failed, so the rest is raw; {}",
            earlier.unwrap_or("lines may be missing".into())
        ));
        in_hand.iter().for_each(|raw| page.put(raw));
    }
}

fn route(piece: Piece, stages: &mut [Box<dyn Recogniser>], sink: &mut Sink) {
    match piece {
        Piece::Whole(line) => Chain { stages, end: sink }.keep(line),
        Piece::Redrawn(line) => Chain { stages, end: sink }.cut(line),
        Piece::Part { part, ends_line } => {
            Chain { stages, end: sink }.flush(true);
            sink.budget.line(part, ends_line, &mut sink.page);
        }
        Piece::Shown(line) => {
            sink.muted = true;
            let mut chain = Chain { stages, end: sink };
            chain.keep(line);
            chain.flush(true);
            sink.muted = false;
        }
    }
}
