//! How much of a repeated run can go, so that what is new can still be placed.

use std::ops::Range;

use super::mark::failed_tests;
use super::units::{Kind, Unit};
use crate::filter::formats::is_under_heading;
use crate::filter::layout::indent;
use crate::pattern;

/// Less is read more easily than looked up.
const LEAST_UNITS: usize = 2;
const LEAST_BYTES: usize = 140;
/// So much text is worth a mark in however few lines.
const LONG_BYTES: usize = 600;

/// What is known of a run beyond its lines.
#[derive(Clone, Copy, Default)]
pub struct Likeness {
    /// Both results begin with it, so nothing before it has gone.
    pub starts_both: bool,
    pub ends_both: bool,
    /// Nothing in the result is new but times.
    pub is_unchanged: bool,
}

/// The stretches of a run that are worth folding.
pub fn within(Range { start, end }: Range<usize>, likeness: Likeness, units: &[Unit]) -> Vec<Range<usize>> {
    // The last line leads up to what is new, or is a log's verdict.
    let keeps_last = match units.get(end) {
        _ if units[end - 1].kind == Kind::Removed => true,
        Some(next) => !is_file_heading(next.text),
        None => !(likeness.ends_both && is_of_diff_or_search(units[end - 1].text)),
    };
    let keeps_first = !(likeness.starts_both && keeps_last);
    let ends = keeps_first.then_some(start).into_iter().chain(keeps_last.then_some(end - 1));
    let mut spared = Vec::from_iter(ends.filter(|&at| units[at].text.len() < LONG_BYTES));
    spared.extend((start..end).filter(|&at| units[at].kind == Kind::Fixed));
    if let Some(next) =
        units.get(end).filter(|next| keeps_last && matches!(next.kind, Kind::Line | Kind::Removed))
    {
        spared.extend(headings(&units[start..end], next.text).map(|at| start + at));
        // What is new may be this test's.
        let is_failure = |&at: &usize| !failed_tests(&units[at..=at]).is_empty();
        spared.extend((start..end).rev().take_while(|_| !likeness.is_unchanged).find(is_failure));
    }
    spared.sort_unstable();
    let starts = [start].into_iter().chain(spared.iter().map(|at| at + 1));
    let stretches = starts.zip(spared.iter().copied().chain([end])).filter(|(from, to)| from < to);
    let is_worth_it = |gap: &Range<usize>| {
        let bytes: usize = units[gap.clone()].iter().map(|unit| unit.text.len()).sum();
        let least = if gap.len() >= LEAST_UNITS { LEAST_BYTES } else { LONG_BYTES };
        bytes >= least && bytes >= least + failed_tests(&units[gap.clone()]).len()
    };
    stretches.map(|(from, to)| from..to).filter(is_worth_it).collect()
}

fn is_of_diff_or_search(text: &[u8]) -> bool {
    matches!(text, [b'-' | b'+' | b' ', ..]) || is_under_heading(text)
}

fn is_file_heading(text: &[u8]) -> bool {
    pattern!(r"^(diff |\+\+\+ |== )").is_match(text)
}

/// The lines that `last` stands under: its file and hunk, or the line that it is indented from.
fn headings(above: &[Unit], last: &[u8]) -> impl Iterator<Item = usize> + use<> {
    let latest = |is_it: &dyn Fn(&[u8]) -> bool| above.iter().rposition(|line| is_it(line.text));
    let is_match = |text: &[u8]| is_under_heading(text.trim_ascii_end());
    let hunk = latest(&|text| text.starts_with(b"@@"));
    let inner = match last {
        _ if is_match(last) => latest(&|text| !is_match(text)),
        [b'+' | b'-' | b' ', ..] if hunk.is_some() => hunk,
        _ => latest(&|text| indent(text) < indent(last) && !text.trim_ascii().is_empty()),
    };
    latest(&is_file_heading).into_iter().chain(inner)
}
