//! Ranks the lines of a long log in one pass and bounded memory, and shows the best that fit.

use std::collections::VecDeque;

use super::choice::{FILLER, best_first, choose, write};
use super::entry::{Entry, LONGEST_WHOLE, MARK_LENGTH};
use crate::filter::page::Page;
use crate::filter::severity::{self, GRAVE, Novelty};
use crate::filter::{Line, Span};

const RECENT_LINES: usize = 160;
const MOST_CANDIDATES: usize = 4000;
const LONGEST_DETAIL: usize = 160;
/// With more long lines than this, no room is left to show more of each.
const MOST_WIDENED: usize = 32;

/// A line's neighbours rank this much below it, and lower by the step for each line between.
const AFTER: (i32, i32) = (14, 3);
const BEFORE: (i32, i32) = (18, 7);
/// From this rank up, lines flow while the command runs.
const URGENT: i32 = 55;

pub struct Selection {
    limit: usize,
    long_lines: usize,
    candidates: Vec<Entry>,
    recent: VecDeque<Entry>,
    /// The lines forgotten between `candidates` and `recent`.
    forgotten: Option<Span>,
    novelty: Novelty,
    /// The rank that the next line gets for following a failure.
    afterglow: i32,
    after_trouble: bool,
    /// While the lines that fitted the budget are pushed: how many came before, if they start the log.
    opening: Option<Option<i32>>,
}

impl Selection {
    pub fn new(limit: usize, at_start: bool) -> Self {
        Self {
            limit,
            long_lines: 0,
            candidates: Vec::new(),
            recent: VecDeque::new(),
            forgotten: None,
            novelty: Novelty::default(),
            afterglow: 0,
            after_trouble: false,
            opening: Some(at_start.then_some(0)),
        }
    }

    pub fn end_opening(&mut self) {
        self.opening = None;
    }

    /// A line that comes in parts is shown or cut as a whole.
    pub fn push(&mut self, line: Line, ends_line: bool, page: &mut Page) {
        let start = self.recent.pop_back_if(|entry| !entry.ends_line && entry.number == line.number);
        let length = start.as_ref().map_or(0, |start| start.length) + line.text.len();
        let ends_shown_line = ends_line && self.recent.is_empty() && page.is_inside(line.number);
        let mut entry = start.unwrap_or_else(|| self.make_room());
        self.long_lines += usize::from(length > LONGEST_WHOLE && !entry.is_long());
        entry.append(line.text, if self.long_lines <= MOST_WIDENED { self.limit } else { 0 });
        (entry.number, entry.last, entry.ends_line) = (line.number, line.last, ends_line);
        if ends_shown_line && !entry.is_long() {
            return entry.write(page);
        }
        self.rank(entry, line.text, page);
    }

    fn rank(&mut self, mut entry: Entry, latest_part: &[u8], page: &mut Page) {
        entry.rank = entry.rank.max(self.afterglow);
        self.afterglow = (self.afterglow - AFTER.1).max(0);
        if let Some(place) = &mut self.opening {
            entry.rank = entry
                .rank
                .max(FILLER)
                .max(place.map_or(0, |place| if place == 0 { 2 * GRAVE } else { 60 - 6 * place }));
            *place = place.map(|place| place + 1);
        }
        let text = if entry.text.len() == entry.length { &entry.text } else { latest_part };
        let score = severity::score(text);
        let follows_trouble = std::mem::replace(&mut self.after_trouble, score > 0);
        entry.is_detail =
            follows_trouble && score == 0 && text.starts_with(b" ") && text.len() <= LONGEST_DETAIL;
        if score > 0 {
            let rank = self.novelty.weigh(&entry.text[..entry.text.len().min(LONGEST_WHOLE)], score);
            if score == GRAVE {
                page.archive.preserve(entry.number, text);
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
            return oldest.recycled();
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

    /// The lines that have been neither shown nor marked.
    pub fn unshown(&self) -> Option<Span> {
        let ends = [self.candidates.first(), self.recent.front(), self.recent.back()].into_iter().flatten();
        ends.fold(self.forgotten, |span, entry| Some(entry.span().with(span)))
    }

    pub fn latest(&self) -> Option<&Entry> {
        self.recent.iter().rfind(|entry| !entry.text.trim_ascii().is_empty())
    }

    /// For a command that still runs: failures with their context. Later lines stay for later.
    pub fn show_failures(&mut self, room: usize, page: &mut Page) {
        let open = self.recent.pop_back_if(|entry| !entry.ends_line && entry.is_long());
        let mut entries = self.take_all();
        let chosen = choose(&mut entries, URGENT, room);
        let mut later =
            entries.split_off(chosen.iter().rposition(|&chosen| chosen).map_or(0, |last| last + 1));
        self.recent = later.split_off(later.len().saturating_sub(RECENT_LINES)).into();
        self.recent.extend(open);
        self.candidates = later;
        write(&entries, &chosen, None, page);
    }

    /// For a command that has fallen quiet: its last few lines, which may be a prompt.
    pub fn show_latest(&mut self, room: usize, page: &mut Page) {
        let mut left = room.saturating_sub(MARK_LENGTH);
        let fits = |entry: &&Entry| {
            (entry.ends_line || !entry.is_long())
                && left.checked_sub(entry.cost()).map(|rest| left = rest).is_some()
        };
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
            let is_very_end = distance < 2 || (distance < 10 && entry.cost() <= end_room);
            end_room = end_room.saturating_sub(entry.cost());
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
        let chosen = choose(&mut entries, FILLER, room);
        write(&entries, &chosen, last_line, page);
    }
}
