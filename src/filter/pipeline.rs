//! One stream's way from raw bytes to the page.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::budget::{self, Preview, Tick};
use super::document::Documents;
use super::page::Page;
use super::recipe::Origin;
use super::sink::Sink;
use super::splitter::Splitter;
use super::stages::Stages;
use super::{Archive, NoArchive, Recipe};
use crate::Exit;
use crate::catalog::Kind;
use crate::text::utf8::starts_character;

/// Output up to this length passes untouched.
const SMALL: usize = 160;
/// Up to this length the raw bytes are kept too, in case the result turns out longer.
const UNDECIDED: usize = 256 * 1024;
const FIRST_SIGN_OF_LIFE: Duration = Duration::from_secs(5);
const RAREST_SIGN_OF_LIFE: Duration = Duration::from_secs(60);

/// A mark's digits cost more tokens than as many bytes of text: about so many bytes more.
const MARK_SURCHARGE: usize = 20;
/// More hidden lines than this are longer than their mark.
const FEW_HIDDEN: u64 = 16;

pub struct Pipeline {
    splitter: Splitter,
    stages: Stages,
    origin: Option<Origin>,
    preview: Option<Preview>,
    characters: usize,
    /// Some mark of hidden lines has told the ID.
    has_marked: bool,
    is_unterminated: bool,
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
        let is_log = matches!(recipe.kind, Kind::Log | Kind::Report);
        let sink = Sink::new(recipe.budget(), Page::new(archive), recipe.origin.is_some());
        // In content a document may need its recogniser, as a body does that curl's meter runs into.
        let documents = (is_log && recipe.origin.is_some()).then(Documents::default);
        Self {
            splitter: Splitter::new(is_log),
            stages: Stages { recognisers: recipe.stages, documents, sink },
            origin: recipe.origin,
            preview: recipe.preview,
            characters: 0,
            has_marked: false,
            is_unterminated: false,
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
        if self.preview.is_some_and(|preview| self.characters <= preview.over) {
            self.characters += raw.iter().filter(|&&byte| starts_character(byte)).count();
        }
        if self.broken {
            return self.stages.sink.page.put(raw);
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
                pipeline.show_held(tick);
            }
            pipeline.show_life(tick.elapsed);
        });
        self.undecided.take_if(|_| self.stages.sink.page.length > 0);
    }

    /// `None`: the status is not known, so no verdict is stated.
    pub fn finish(&mut self, exit: Option<Exit>) {
        let mut hidden = 0;
        if !self.is_small() {
            self.guarded(&[], |pipeline| {
                pipeline.end_recognisers(exit);
                hidden = pipeline.stages.sink.hidden_lines();
                pipeline.end(exit);
            });
        }
        let page = &mut self.stages.sink.page;
        let is_raw_better = self.raw_length <= SMALL || page.length > self.raw_length;
        if let Some(raw) = self.undecided.take() {
            let is_few = (1..=FEW_HIDDEN).contains(&hidden) && !is_raw_better;
            let uncut = self.origin.as_ref().filter(|_| is_few).map(|origin| {
                let mut uncut = Self::new(origin.recipe(), Box::new(NoArchive));
                uncut.feed(&raw);
                uncut.finish(exit);
                uncut.take()
            });
            let uncut = uncut.filter(|uncut| uncut.len() <= page.length + MARK_SURCHARGE);
            if let Some(text) = uncut.or(is_raw_better.then_some(raw)) {
                page.text = text;
                page.archive.discard();
            }
        }
        page.archive.close();
    }

    /// When to tick even if the tool stays silent, as time since its start.
    pub fn due(&self) -> Option<Duration> {
        self.stages.sink.budget.due().filter(|_| !self.broken)
    }

    /// The text that is ready for the model.
    pub fn take(&mut self) -> Vec<u8> {
        if self.undecided.is_some() { Vec::new() } else { std::mem::take(&mut self.stages.sink.page.text) }
    }

    fn is_small(&self) -> bool {
        self.raw_length <= SMALL && self.undecided.is_some()
    }

    fn show_held(&mut self, tick: Tick) {
        self.stages.chain().flush(tick.quiet);
        self.splitter.pause(tick.quiet, &mut |piece| self.stages.route(piece));
        self.fit_preview(false);
        let sink = &mut self.stages.sink;
        sink.show_document();
        let must_mark = sink.hidden_lines() > 0 && (!self.has_marked || tick.interrupted);
        // A mark splits no line, and a prompt stays the last thing on the page.
        if must_mark && self.splitter.is_mid_line() && !sink.page.mid_line {
            sink.mark_hidden();
        }
        sink.budget.tick(tick, &mut sink.page);
        if must_mark && (tick.interrupted || !sink.page.mid_line) {
            sink.mark_hidden();
        }
        self.has_marked |= must_mark && sink.hidden_lines() == 0;
    }

    fn fit_preview(&mut self, has_ended: bool) {
        if let Some(preview) = self.preview.filter(|preview| self.characters > preview.over) {
            let Sink { budget, page, .. } = &mut self.stages.sink;
            // The rest is for the last marks.
            budget.fit_preview(preview.bytes * 9 / 10, has_ended, page);
        }
    }

    fn read(&mut self, raw: &[u8]) {
        self.split += raw.len();
        if !self.stages.sink.page.archive.append(raw) {
            // What was cut so far is stored. From here on, nothing may be cut.
            self.stages.sink.show_document();
            let mut budget = std::mem::replace(&mut self.stages.sink.budget, Box::new(budget::Unlimited));
            budget.finish(self.splitter.lines(), &mut self.stages.sink.page);
            self.stages.sink.mark_hidden();
            std::mem::replace(&mut self.stages.sink.page.archive, Box::new(NoArchive)).close();
        }
        self.splitter.feed(raw, &mut |piece| self.stages.route(piece));
    }

    /// Output that is small so far goes out as it is.
    fn show_small(&mut self) {
        let raw = self.undecided.take().unwrap_or_default();
        self.stages.sink.muted = true;
        self.read(&raw);
        self.stages.chain().flush(true);
        self.splitter.pause(true, &mut |piece| self.stages.route(piece));
        self.splitter.take_as_shown();
        self.stages.sink.muted = false;
        self.stages.sink.page.put(&raw);
        self.stages.sink.page.last_line = Some(self.splitter.lines());
    }

    fn end_recognisers(&mut self, exit: Option<Exit>) {
        self.is_unterminated = self.splitter.is_mid_line();
        self.splitter.finish(&mut |piece| self.stages.route(piece));
        match exit {
            Some(exit) => self.stages.chain().finish(exit != Exit::SUCCESS),
            None => self.stages.chain().finish_without_status(),
        }
    }

    fn end(&mut self, exit: Option<Exit>) {
        self.stages.sink.show_document();
        if exit == Some(Exit::SUCCESS) {
            self.fit_preview(true);
        }
        let exit = exit.filter(|&exit| exit != Exit::SUCCESS);
        let lines = self.splitter.lines();
        self.stages.sink.budget.finish(lines, &mut self.stages.sink.page);
        let says_failure = exit.is_some() && self.stages.sink.page.ends_in_failure();
        self.stages.sink.mark_hidden();
        let page = &mut self.stages.sink.page;
        if self.is_unterminated && page.ends_with(lines) {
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

    /// One agent kills a command that prints nothing for a while, and this one has been printing.
    fn show_life(&mut self, elapsed: Duration) {
        let page = &mut self.stages.sink.page;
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
        let page = &mut self.stages.sink.page;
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
