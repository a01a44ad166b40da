//! Picks the ranked lines that fit, and writes them with a mark in each gap.

use std::cmp::Reverse;

use super::entry::{Entry, MARK_LENGTH, SHORT_MARK_LENGTH};
use crate::filter::Span;
use crate::filter::page::Page;
use crate::filter::repeats::REPEATED;

/// Lines that only fill what room is left.
pub const FILLER: i32 = 2;
/// The largest gaps get their command. The others only count their lines, or marks would crowd out failures.
const FULL_MARKS: usize = 3;

/// Where a line was made of several that lay apart, a count alone would not tell which are missing.
fn full_marks(entries: &[Entry]) -> usize {
    if entries.iter().any(|entry| entry.last > entry.number) { usize::MAX } else { FULL_MARKS }
}

/// Indexes by rank, less something for length. Among equals, the first and the last come before the middle.
pub fn best_first(entries: &[Entry]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by_key(|&at| {
        let entry = &entries[at];
        let for_length = if entry.rank > FILLER + 1 { entry.cost() as i32 / 64 } else { 0 };
        (Reverse(entry.rank - for_length), at.min(entries.len() - 1 - at))
    });
    order
}

/// Long lines share the room that is left.
pub fn choose(entries: &mut [Entry], least_rank: i32, room: usize) -> Vec<bool> {
    let full = full_marks(entries);
    let marks = |gaps: usize| gaps * SHORT_MARK_LENGTH + gaps.min(full) * (MARK_LENGTH - SHORT_MARK_LENGTH);
    let mut chosen = vec![false; entries.len()];
    let (mut text, mut gaps) = (0, 1_usize);
    for at in best_first(entries).into_iter().filter(|&at| entries[at].rank >= least_rank) {
        if chosen[at] {
            continue;
        }
        let follows = |at: usize| entries.get(at).filter(|next| next.forgotten.is_none());
        let end = at + 1 + usize::from(follows(at + 1).is_some_and(|next| next.is_detail && !chosen[at + 1]));
        let joins_earlier = follows(at).is_some() && (at == 0 || chosen[at - 1]);
        let joins_later = end == entries.len() || follows(end).is_some() && chosen[end];
        // Alone, it splits a gap in two. Between two chosen lines, it closes one.
        let then = (gaps + usize::from(!joins_earlier) + usize::from(!joins_later)).saturating_sub(1);
        let cost: usize = entries[at..end].iter().map(Entry::cost).sum();
        let needs_earlier = entries[at].text.starts_with(REPEATED.as_bytes());
        if text + cost + marks(then) <= room
            && (joins_earlier || !needs_earlier)
            && (joins_earlier || joins_later || entries[at].rank > FILLER + 1)
        {
            chosen[at..end].fill(true);
            (text, gaps) = (text + cost, then);
        }
    }
    let clipped: Vec<_> = (0..entries.len()).filter(|&at| chosen[at] && entries[at].is_clipped()).collect();
    let spare = room.saturating_sub(text + marks(gaps) + MARK_LENGTH);
    clipped.iter().for_each(|&at| entries[at].widen(spare / clipped.len()));
    chosen
}

pub fn write(entries: &[Entry], chosen: &[bool], last_line: Option<u64>, page: &mut Page) {
    let mut start = 0;
    let stops = (0..=entries.len()).filter(|&at| at == entries.len() || chosen[at]);
    let steps: Vec<Step> = stops
        .map(|at| Step {
            skipped: &entries[std::mem::replace(&mut start, at + 1)..at],
            next: entries.get(at),
        })
        .collect();
    let mut largest: Vec<usize> =
        (0..steps.len()).filter(|&at| steps[at].size() > SHORT_MARK_LENGTH).collect();
    largest.sort_by_key(|&at| Reverse((steps[at].size(), steps[at].gap().map(Span::length))));
    // A short mark needs a full one beside it.
    let needed = largest.first().copied().filter(|_| largest.len() > full_marks(entries));
    largest.truncate(full_marks(entries));
    for (at, step) in steps.iter().enumerate() {
        let is_full = largest.contains(&at);
        if step.size() <= if is_full && needed != Some(at) { MARK_LENGTH } else { SHORT_MARK_LENGTH } {
            step.skipped.iter().for_each(|entry| entry.write(page));
        } else if let Some(gap) = step.gap() {
            // A line that a recogniser made of several bears the number of the first.
            let end = step.next.map(|next| next.number - 1).or(last_line).filter(|&end| end > gap.last);
            let gap = gap.with(end.map(Span::line));
            if is_full { page.gap(gap) } else { page.short_gap(gap) }
        }
        step.next.inspect(|entry| entry.write(page));
    }
}

/// A chosen line, or the end, and what is left out before it.
struct Step<'a> {
    skipped: &'a [Entry],
    next: Option<&'a Entry>,
}

impl Step<'_> {
    /// In bytes. Forgotten lines cannot be shown, however short they were.
    fn size(&self) -> usize {
        let has_forgotten = self.skipped.iter().chain(self.next).any(|entry| entry.forgotten.is_some());
        if has_forgotten { usize::MAX } else { self.skipped.iter().map(Entry::cost).sum() }
    }

    fn gap(&self) -> Option<Span> {
        let forgotten = self.next.and_then(|next| next.forgotten);
        self.skipped.iter().fold(forgotten, |gap, entry| Some(entry.span().with(gap)))
    }
}
