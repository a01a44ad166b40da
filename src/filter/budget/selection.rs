//! Ranks the lines of a long log in one pass and bounded memory, and shows the best that fit.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::severity::{self, GRAVE, Novelty};
use crate::filter::page::Page;
use crate::filter::repeats::REPEATED;
use crate::filter::{Line, Span};
use crate::text::utf8::prefix;

const RECENT_LINES: usize = 160;
const MOST_CANDIDATES: usize = 4000;
/// A longer line keeps its start and its end.
const LONGEST_SHOWN: usize = 640;
const MARK_LENGTH: usize = 58;

/// A line's neighbours rank this much below it, and lower by the step for each line between.
const AFTER: (i32, i32) = (14, 3);
const BEFORE: (i32, i32) = (18, 7);
/// Lines that only fill what room is left.
const FILLER: i32 = 2;
/// From this rank up, lines flow while the command runs.
const URGENT: i32 = 55;

#[derive(Default)]
struct Entry {
    text: Vec<u8>,
    number: u64,
    last: u64,
    ends_line: bool,
    rank: i32,
    /// How many bytes of its middle are missing.
    clipped: usize,
    /// The lines forgotten since the entry before.
    forgotten: Option<Span>,
}

pub struct Selection {
    candidates: Vec<Entry>,
    recent: VecDeque<Entry>,
    /// The lines forgotten between `candidates` and `recent`.
    forgotten: Option<Span>,
    novelty: Novelty,
    /// The rank that the next line gets for following a failure.
    afterglow: i32,
    /// While the lines that fitted the budget are pushed: how many came before, if they start the log.
    opening: Option<Option<i32>>,
}

impl Selection {
    pub fn new(at_start: bool) -> Self {
        Self {
            candidates: Vec::new(),
            recent: VecDeque::new(),
            forgotten: None,
            novelty: Novelty::default(),
            afterglow: 0,
            opening: Some(at_start.then_some(0)),
        }
    }

    pub fn end_opening(&mut self) {
        self.opening = None;
    }

    /// A short line that a pause has split is shown or cut as a whole.
    pub fn push(&mut self, line: Line, ends_line: bool, page: &mut Page) {
        let is_start = |entry: &mut Entry| {
            !entry.ends_line
                && entry.number == line.number
                && entry.text.len() + line.text.len() <= LONGEST_SHOWN
        };
        let start = self.recent.pop_back_if(is_start);
        let joined = start.as_ref().map(|start| [&start.text, line.text].concat());
        let line = joined.as_ref().map_or(line, |joined| line.with(joined));
        if ends_line
            && self.recent.is_empty()
            && page.is_inside(line.number)
            && line.text.len() <= LONGEST_SHOWN
        {
            return page.write(line, true);
        }
        self.rank(line, ends_line, start.and_then(|start| start.forgotten), page);
    }

    fn rank(&mut self, line: Line, ends_line: bool, forgotten: Option<Span>, page: &mut Page) {
        let mut entry = self.make_room();
        (entry.number, entry.last) = (line.number, line.last);
        (entry.ends_line, entry.forgotten) = (ends_line, forgotten);
        clip(line.text, &mut entry);
        entry.rank = self.afterglow;
        self.afterglow = (self.afterglow - AFTER.1).max(0);
        if let Some(place) = &mut self.opening {
            entry.rank = entry.rank.max(FILLER).max(place.map_or(0, |place| 60 - 6 * place));
            *place = place.map(|place| place + 1);
        }
        let score = severity::score(line.text);
        if score > 0 {
            let rank = self.novelty.weigh(&entry.text, score);
            if score == GRAVE {
                page.archive.preserve(line.number, line.text);
            }
            entry.rank = entry.rank.max(rank);
            self.afterglow = self.afterglow.max(rank - AFTER.0);
            let ranks =
                (0..).map(|distance| rank - BEFORE.0 - distance * BEFORE.1).take_while(|&rank| rank > 0);
            self.recent
                .iter_mut()
                .rev()
                .zip(ranks)
                .for_each(|(earlier, rank)| earlier.rank = earlier.rank.max(rank));
        }
        self.recent.push_back(entry);
    }

    /// Retires the oldest recent line, and gives an entry to fill.
    fn make_room(&mut self) -> Entry {
        let is_full = self.recent.len() >= RECENT_LINES;
        let Some(mut oldest) = self.recent.pop_front_if(|_| is_full) else { return Entry::default() };
        if oldest.rank == 0 {
            self.forgotten = Some(oldest.span().with(self.forgotten));
            return oldest;
        }
        oldest.forget_also(self.forgotten.take());
        self.candidates.push(oldest);
        if self.candidates.len() >= MOST_CANDIDATES {
            let mut stays = vec![false; self.candidates.len()];
            best_first(&self.candidates)
                .into_iter()
                .take(MOST_CANDIDATES / 2)
                .for_each(|at| stays[at] = true);
            let mut stays = stays.into_iter();
            self.candidates.retain_mut(|entry| {
                entry.forget_also(self.forgotten.take());
                self.forgotten = stays.next().filter(|stays| !stays).map(|_| entry.span());
                self.forgotten.is_none()
            });
        }
        Entry::default()
    }

    fn take_all(&mut self) -> Vec<Entry> {
        if let Some(oldest) = self.recent.front_mut() {
            oldest.forget_also(self.forgotten.take());
        }
        self.candidates.drain(..).chain(self.recent.drain(..)).collect()
    }

    /// For a command that still runs: failures with their context. Later lines stay for later.
    pub fn show_failures(&mut self, room: usize, page: &mut Page) {
        let mut entries = self.take_all();
        let chosen = choose(&entries, URGENT, room);
        let mut later =
            entries.split_off(chosen.iter().rposition(|&chosen| chosen).map_or(0, |last| last + 1));
        self.recent = later.split_off(later.len().saturating_sub(RECENT_LINES)).into();
        self.candidates = later;
        write(&entries, &chosen, None, page);
    }

    /// For a command that has fallen quiet: its last few lines, which may be a prompt.
    pub fn show_latest(&mut self, room: usize, page: &mut Page) {
        let mut left = room.saturating_sub(MARK_LENGTH);
        let fits = |entry: &&Entry| left.checked_sub(entry.text.len() + 1).map(|rest| left = rest).is_some();
        let count = self.recent.iter().rev().take(6).take_while(fits).count();
        // Showing them would close the gap over failures that are waiting for room.
        let is_waiting = |entry: &Entry| entry.rank >= GRAVE - AFTER.0;
        if count > 0 && !self.candidates.iter().chain(self.recent.iter().rev().skip(count)).any(is_waiting) {
            let entries = self.take_all();
            let chosen: Vec<bool> = (0..entries.len()).map(|at| at + count >= entries.len()).collect();
            write(&entries, &chosen, None, page);
        }
    }

    /// Closes the log so far: its end, and the best of the rest.
    pub fn show_best(&mut self, room: usize, last_line: Option<u64>, page: &mut Page) {
        let mut end_room = room / 8;
        for (distance, entry) in self.recent.iter_mut().rev().enumerate() {
            let is_very_end = distance < 2 || (distance < 10 && entry.text.len() < end_room);
            end_room = end_room.saturating_sub(entry.text.len());
            entry.rank =
                entry.rank.max(if is_very_end { 2 * GRAVE } else { 64 - distance as i32 }).max(FILLER + 1);
        }
        let mut entries = self.take_all();
        // A build stops soon after the failure that matters, and survives those long before.
        let (first, last) =
            (entries.first().map_or(0, |it| it.number), entries.last().map_or(0, |it| it.number));
        for entry in entries.iter_mut().filter(|entry| entry.rank > FILLER + 1) {
            let lateness =
                entry.number.saturating_sub(first) as f64 / (last.saturating_sub(first) + 1) as f64;
            entry.rank += (16.0 * lateness.min(1.0)) as i32;
        }
        write(&entries, &choose(&entries, FILLER, room), last_line, page);
    }
}

impl Entry {
    fn span(&self) -> Span {
        Span { first: self.number, last: self.last }.with(self.forgotten)
    }

    fn forget_also(&mut self, lines: Option<Span>) {
        self.forgotten = lines.map(|lines| lines.with(self.forgotten)).or(self.forgotten);
    }

    fn cost(&self) -> usize {
        self.text.len() + 1 + if self.clipped > 0 { MARK_LENGTH } else { 0 }
    }
}

fn clip(text: &[u8], entry: &mut Entry) {
    entry.text.clear();
    if text.len() <= LONGEST_SHOWN + 2 * MARK_LENGTH {
        entry.clipped = 0;
        return entry.text.extend_from_slice(text);
    }
    let start = prefix(text, LONGEST_SHOWN * 3 / 4);
    let end = &text[prefix(text, text.len() - LONGEST_SHOWN / 4).len()..];
    entry.clipped = text.len() - start.len() - end.len();
    entry.text.extend([start, b" ... ", end].concat());
}

/// Indexes by rank, less something for length. Among equals, the first and the last come before the middle.
fn best_first(entries: &[Entry]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by_key(|&at| {
        let entry = &entries[at];
        let for_length = if entry.rank > FILLER + 1 { entry.text.len() as i32 / 64 } else { 0 };
        (Reverse(entry.rank - for_length), at.min(entries.len() - 1 - at))
    });
    order
}

fn choose(entries: &[Entry], least_rank: i32, room: usize) -> Vec<bool> {
    let mut chosen = vec![false; entries.len()];
    let mut spent = MARK_LENGTH;
    for at in best_first(entries).into_iter().filter(|&at| entries[at].rank >= least_rank) {
        let joins_earlier = entries[at].forgotten.is_none() && (at == 0 || chosen[at - 1]);
        let joins_later = entries.get(at + 1).is_none_or(|next| next.forgotten.is_none() && chosen[at + 1]);
        // Alone, it splits a gap in two. Between two chosen lines, it closes one.
        let marks = usize::from(!joins_earlier) + usize::from(!joins_later);
        let total = (spent + entries[at].cost() + marks * MARK_LENGTH).saturating_sub(MARK_LENGTH);
        let needs_earlier = entries[at].text.starts_with(REPEATED.as_bytes());
        if total <= room && (joins_earlier || !needs_earlier) && (marks < 2 || entries[at].rank > FILLER + 1)
        {
            (chosen[at], spent) = (true, total);
        }
    }
    chosen
}

fn write(entries: &[Entry], chosen: &[bool], last_line: Option<u64>, page: &mut Page) {
    let mut start = 0;
    for at in (0..=entries.len()).filter(|&at| at == entries.len() || chosen[at]) {
        let (skipped, next) = (&entries[start..at], entries.get(at));
        let forgotten = next.and_then(|next| next.forgotten);
        let is_whole = forgotten.is_none() && skipped.iter().all(|entry| entry.forgotten.is_none());
        if is_whole && skipped.iter().map(Entry::cost).sum::<usize>() <= MARK_LENGTH {
            skipped.iter().for_each(|entry| write_entry(entry, page));
        } else if let Some(gap) = skipped.iter().fold(forgotten, |gap, entry| Some(entry.span().with(gap))) {
            // A line that a recogniser made of several bears the number of the first.
            let end = next.map(|next| next.number - 1).or(last_line).filter(|&end| end > gap.last);
            page.gap(gap.with(end.map(Span::line)));
        }
        if let Some(entry) = next {
            write_entry(entry, page);
        }
        start = at + 1;
    }
}

fn write_entry(entry: &Entry, page: &mut Page) {
    page.write(Line::new(&entry.text, entry.number), entry.ends_line);
    if entry.clipped > 0 {
        let (command, lost) = (page.recall(Span::line(entry.number)), page.lost_of(Span::line(entry.number)));
        page.mark(&format!("+{} bytes: {command} --from {} --lines 1{lost}", entry.clipped, entry.number));
    }
}
