//! What rtk changed in a text, apart from the user's own words, which may be secrets.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, DiffTag, TextDiff};

/// They end a word in every format that rtk edits.
const PUNCTUATION: &str = "{}[],\"'\\\u{feff}";
/// Only unlike texts take this long, and then a coarser answer is as true.
const PATIENCE: Duration = Duration::from_secs(5);

/// The `length` bytes that start `at` a byte give way to `text`.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Splice {
    at: usize,
    length: usize,
    text: String,
}

/// What turns `from` into `to`. Nothing that both have is in it.
pub fn splices(from: &str, to: &str) -> Vec<Splice> {
    let (mut splices, mut at) = (Vec::new(), 0);
    for (is_same, old, text) in pieces(from, to) {
        let length = old.len();
        splices.extend((!is_same).then_some(Splice { at, length, text }));
        at += length;
    }
    splices
}

/// `None` when the splices were not made for this text.
pub fn spliced(from: &str, splices: &[Splice]) -> Option<String> {
    let (mut text, mut copied) = (String::new(), 0);
    for splice in splices {
        text.extend([from.get(copied..splice.at)?, splice.text.as_str()]);
        copied = splice.at.checked_add(splice.length)?;
    }
    Some(text + from.get(copied..)?)
}

/// The hunks of a unified diff, with no context. With `discreet`, the words that stay are shown as `...`.
pub fn hunks(before: &str, after: &str, discreet: bool) -> String {
    let (mut old, mut new) = (String::new(), String::new());
    for (is_same, gone, added) in pieces(before, after) {
        let hidden: Option<String> =
            (is_same && discreet).then(|| gone.split_inclusive('\n').map(without_words).collect());
        old += hidden.as_ref().unwrap_or(&gone);
        new += hidden.as_ref().unwrap_or(&added);
    }
    let (old, new): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
    let lines = |text| str::split_inclusive(text, '\n').collect::<Vec<_>>();
    let (before, after) = (lines(before), lines(after));
    let mut diff = String::new();
    for hunk in TextDiff::from_slices(&before, &after).unified_diff().context_radius(0).iter_hunks() {
        diff += &format!("{}\n", hunk.header());
        for change in hunk.ops() {
            diff.extend(old[change.old_range()].iter().map(|line| format!("-{line}\n")));
            diff.extend(new[change.new_range()].iter().map(|line| format!("+{line}\n")));
        }
    }
    diff
}

fn without_words(line: &str) -> String {
    match (line.find(|c| !ends_word(c)), line.trim_end_matches(ends_word).len()) {
        (Some(start), end) => format!("{}...{}", &line[..start], &line[end..]),
        (None, _) => line.into(),
    }
}

/// Both texts from start to end: whether a piece is the same, and what it is in each.
fn pieces(old: &str, new: &str) -> Vec<(bool, String, String)> {
    let (old, new, deadline) = (words(old), words(new), Instant::now() + PATIENCE);
    let piece = |change: DiffOp| {
        (change.tag() == DiffTag::Equal, old[change.old_range()].concat(), new[change.new_range()].concat())
    };
    let changes = similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(deadline));
    changes.into_iter().map(piece).collect()
}

/// Each word, and each character between words.
fn words(text: &str) -> Vec<&str> {
    let apart = |piece| {
        let (word, end) = str::split_at(piece, str::trim_end_matches(piece, ends_word).len());
        [word, end]
    };
    text.split_inclusive(ends_word).flat_map(apart).filter(|word| !word.is_empty()).collect()
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || PUNCTUATION.contains(c)
}
