//! Lines that the model still holds give way to one that says so.

mod gaps;
mod mark;
mod units;

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use mark::{Seen, mark};
use units::{Kind, Unit};

use super::{Request, Tool};
use crate::filter::{Archive, Span};
use crate::store::conversation::{Conversation, MOST_LINES, Shown, hash};

/// Within one result, a shorter repeat is likely to be chance.
const LEAST_ABOVE: usize = 5;

type Gap = (Range<usize>, Seen);

/// `texts` are the result's parts, each with whether it may be folded. `None` leaves them as they are.
/// Either way the conversation learns what is shown.
pub fn fold<'a>(
    mut texts: impl Iterator<Item = (&'a [u8], bool)>,
    request: &Request,
    label: &str,
    conversation: &mut Conversation,
    archive: impl FnOnce() -> Box<dyn Archive>,
) -> io::Result<Option<Vec<u8>>> {
    let own = Shown { id: hash(&request.call), label: hash(label), command: hash(&request.input) };
    if request.tool == Tool::Read {
        let lines = texts.next().map_or(Vec::new(), |(listing, _)| units::hashes_of_file(listing));
        return conversation.add(own, &lines[..lines.len().min(MOST_LINES)]).map(|()| None);
    }
    let units = units::of(texts);
    if units.len() > MOST_LINES || units.iter().all(|unit| unit.kind == Kind::Fixed) {
        return conversation.add(own, &[]).map(|()| None);
    }
    let hashes = Vec::from_iter(units.iter().map(Unit::hash));
    let mut gaps = shown_earlier(&units, &hashes, request, own, conversation)?;
    gaps.extend(shown_above(&units, &hashes, &gaps));
    gaps.sort_by_key(|(gap, _)| gap.start);
    let id = if gaps.is_empty() { None } else { store(&units, &gaps, archive()) };
    let Some(id) = id else { return conversation.add(own, &hashes).map(|()| None) };
    let (mut text, mut shown, mut at) = (Vec::new(), Vec::new(), 0);
    for (gap, seen) in gaps {
        let mark = mark(&units[gap.clone()], seen, own, &id);
        text.extend(units[at..gap.start].iter().flat_map(|unit| unit.text).chain(mark.as_bytes()));
        shown.extend(hashes[at..gap.start].iter().copied().chain([hash(&mark)]));
        at = gap.end;
    }
    text.extend(units[at..].iter().flat_map(|unit| unit.text));
    shown.extend(&hashes[at..]);
    conversation.add(own, &shown).map(|()| Some(text))
}

fn shown_earlier(
    units: &[Unit],
    hashes: &[u32],
    request: &Request,
    own: Shown,
    conversation: &mut Conversation,
) -> io::Result<Vec<Gap>> {
    // With how many calls ago each was: rtk may have missed some, or have seen some that were undone.
    let held: Option<HashMap<u32, u32>> =
        request.held.as_ref().map(|ids| ids.iter().rev().map(|id| hash(Some(id))).zip(1..).collect());
    // An agent may ask twice about one call, and then holds neither answer yet.
    let is_held = |by: &Shown| {
        (request.call.is_none() || by.id != own.id)
            && held.as_ref().is_none_or(|held| held.contains_key(&by.id))
    };
    let gaps = conversation.runs(hashes, is_held)?.into_iter().flat_map(|run| {
        let seen = Seen::Earlier(run.by, held.as_ref().map_or(run.results_ago, |held| held[&run.by.id]));
        gaps::within(run.lines, units).into_iter().map(move |gap| (gap, seen))
    });
    Ok(gaps.collect())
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
        for gap in gaps::within(at..at + length, units) {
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
