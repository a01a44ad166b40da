//! Lines that the model still holds give way to one that says so.

mod gaps;
mod mark;
mod units;

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use gaps::Likeness;
use mark::{Seen, mark};
use units::{Kind, Unit};

use super::stage::{Piece, joined};
use super::{Request, Tool};
use crate::filter::layout::numbers;
use crate::filter::{Archive, Span};
use crate::pattern;
use crate::store::conversation::{ANCHOR, Conversation, MOST_LINES, Run, Shown, hash};

/// Within one result, a shorter repeat is likely to be chance.
const LEAST_ABOVE: usize = 5;
/// After so many results, the model is told again that line numbers are thinned.
const NOTE_LASTS: u32 = 100;

type Gap = (Range<usize>, Seen);

/// The text of `pieces`, which were made of `output`, with its repeats folded. The conversation learns what is shown.
pub fn fold(
    pieces: &[Piece],
    output: &[u8],
    request: &Request,
    label: &str,
    conversation: &mut Conversation,
    archive: impl FnOnce() -> Box<dyn Archive>,
) -> io::Result<Vec<u8>> {
    let own = Shown { id: hash(&request.call), label: hash(label), command: hash(&request.input) };
    let (mut text, mut shown) = (joined(pieces), Vec::new());
    if request.tool == Tool::Read {
        shown = units::hashes_of_file(&text);
    } else if let units = units::of(pieces.iter().map(|piece| (&*piece.text, piece.may_fold)))
        && units.len() <= MOST_LINES
        && units.iter().any(|unit| unit.kind != Kind::Fixed)
    {
        shown.extend(units.iter().map(Unit::hash));
        let mut gaps = shown_earlier(&units, held_runs(&shown, request, own, conversation)?);
        gaps.extend(shown_above(&units, &shown, &gaps));
        gaps.sort_by_key(|(gap, _)| gap.start);
        if let Some(id) = (!gaps.is_empty()).then(|| store(&units, &gaps, archive())).flatten() {
            (text, shown) = with_marks(&units, &shown, gaps, own, &id);
        }
    }
    shown.truncate(MOST_LINES - ANCHOR);
    if numbers::has_note(&text) && !numbers::has_note(output) {
        let note = [hash(numbers::NOTE); ANCHOR];
        if held_runs(&note, request, own, conversation)?.iter().any(|run| run.results_ago <= NOTE_LASTS) {
            text = numbers::without_note(&text);
        } else {
            shown.extend(note);
        }
    }
    conversation.add(own, &shown).map(|()| text)
}

fn shown_earlier(units: &[Unit], runs: Vec<Run>) -> Vec<Gap> {
    let mut is_new = vec![true; units.len()];
    runs.iter().for_each(|run| is_new[run.lines.clone()].fill(false));
    // Every run has its own times, and a filter may have dropped a bare verdict.
    let is_no_news = |unit: &Unit| pattern!(r"\d ?m?s\b|^(FAIL)?\s*$").is_match(unit.text);
    let is_unchanged = units.iter().zip(is_new).all(|(unit, is_new)| !is_new || is_no_news(unit));
    let gaps = runs.into_iter().flat_map(|run| {
        let starts_both = run.was_first && run.lines.start == 0;
        let likeness = Likeness { starts_both, ends_both: run.was_last, is_unchanged };
        let seen = Seen::Earlier { by: run.by, calls: run.results_ago, is_unchanged };
        gaps::within(run.lines, likeness, units).into_iter().map(move |gap| (gap, seen))
    });
    gaps.collect()
}

/// The text, and the hashes of its units.
fn with_marks(units: &[Unit], hashes: &[u32], gaps: Vec<Gap>, own: Shown, id: &str) -> (Vec<u8>, Vec<u32>) {
    let (mut text, mut shown, mut at) = (Vec::new(), Vec::new(), 0);
    for (gap, seen) in gaps {
        let mark = mark(&units[gap.clone()], seen, own, id);
        text.extend(units[at..gap.start].iter().flat_map(|unit| unit.text).chain(mark.as_bytes()));
        shown.extend(hashes[at..gap.start].iter().copied().chain([hash(&mark)]));
        at = gap.end;
    }
    text.extend(units[at..].iter().flat_map(|unit| unit.text));
    shown.extend(&hashes[at..]);
    (text, shown)
}

/// The runs among `hashes` that the model still holds.
fn held_runs(
    hashes: &[u32],
    request: &Request,
    own: Shown,
    conversation: &mut Conversation,
) -> io::Result<Vec<Run>> {
    // With how many calls ago each was: rtk may have missed some, or have seen some that were undone.
    let held: Option<HashMap<u32, u32>> =
        request.held.as_ref().map(|ids| ids.iter().rev().map(|id| hash(Some(id))).zip(1..).collect());
    // An agent may ask twice about one call, and then holds neither answer yet.
    let is_held = |by: &Shown| {
        (request.call.is_none() || by.id != own.id)
            && held.as_ref().is_none_or(|held| held.contains_key(&by.id))
    };
    let mut runs = conversation.runs(hashes, is_held)?;
    if let Some(held) = &held {
        runs.iter_mut().for_each(|run| run.results_ago = held[&run.by.id]);
    }
    Ok(runs)
}

/// The repeats of what this result itself shows, outside the gaps that it has.
fn shown_above(units: &[Unit], hashes: &[u32], taken: &[Gap]) -> Vec<Gap> {
    let mut open: Vec<Option<u32>> = hashes.iter().copied().map(Some).collect();
    taken.iter().for_each(|(gap, _)| open[gap.clone()].fill(None));
    let (mut first_at, mut gaps, mut at) = (HashMap::new(), Vec::new(), 0);
    while let Some(window) = hashes.get(at..at + LEAST_ABOVE) {
        let first = *first_at.entry(window).or_insert(at);
        let length = open[first..at]
            .iter()
            .zip(&open[at..])
            .take_while(|(one, other)| one.is_some() && one == other)
            .count();
        if length < LEAST_ABOVE {
            at += 1;
            continue;
        }
        for gap in gaps::within(at..at + length, Likeness::default(), units) {
            open[gap.clone()].fill(None);
            gaps.push((gap, Seen::Above));
        }
        at += length;
    }
    gaps
}

/// The model may lose the earlier result at any time, so what is folded can be recalled too.
fn store(units: &[Unit], gaps: &[Gap], mut archive: Box<dyn Archive>) -> Option<String> {
    let is_stored = archive.append(&Vec::from_iter(units.iter().map(|unit| unit.text)).concat());
    let id =
        is_stored.then(|| archive.id().map(String::from)).flatten().filter(|_| archive.overflow().is_none());
    gaps.iter().for_each(|(gap, _)| {
        archive.note_cut(Span { first: units[gap.start].line, last: units[gap.end - 1].line })
    });
    archive.close();
    id
}
