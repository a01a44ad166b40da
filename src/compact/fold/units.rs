//! What is compared with earlier results: lines, and the sentences of a long string in JSON.

use std::ops::Range;

use crate::filter::layout::{lines, numbers};
use crate::pattern;
use crate::store::conversation::hash;

/// A line of JSON may hold a whole page.
const LONG_STRING: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Line,
    /// A piece of a string, after its first.
    Sentence,
    /// One that a diff removes.
    Removed,
    /// A file's text, or the JSON around a string.
    Fixed,
}

pub struct Unit<'a> {
    pub text: &'a [u8],
    pub kind: Kind,
    /// The number of its line.
    pub line: u64,
}

impl Unit<'_> {
    /// A line that a diff removes has the hash that it had in its file.
    pub fn hash(&self) -> u32 {
        let text = self.text.strip_suffix(b"\n").unwrap_or(self.text);
        match self.kind {
            Kind::Removed => hash_in_file(&text[1..]),
            kind => hash((text, kind)),
        }
    }
}

/// Of each line that a read tool showed.
pub fn hashes_of_file(listing: &[u8]) -> Vec<u32> {
    listing.split(|&byte| byte == b'\n').map(|line| hash_in_file(numbers::without_number(line))).collect()
}

fn hash_in_file(line: &[u8]) -> u32 {
    hash((line, Kind::Removed))
}

/// Of texts in a row, each with whether it may be folded.
pub fn of<'a>(texts: impl Iterator<Item = (&'a [u8], bool)>) -> Vec<Unit<'a>> {
    let all = texts.flat_map(|(text, may_fold)| lines(text).into_iter().map(move |line| (line, may_fold)));
    let (mut units, mut is_in_hunk) = (Vec::new(), false);
    for (line, (text, may_fold)) in (1..).zip(all) {
        let mut add = |text, kind| units.push(Unit { text, kind, line });
        is_in_hunk = may_fold && (text.starts_with(b"@@ ") || is_in_hunk && b"-+ \\".contains(&text[0]));
        if is_in_hunk && text[0] == b'-' {
            add(text, Kind::Removed);
            continue;
        }
        let mut copied = 0;
        for string in if may_fold && !is_in_hunk { long_strings(text) } else { Vec::new() } {
            let breaks = pattern!(r"\\.|[.,] ").find_iter(&text[string.clone()]);
            let ends = breaks
                .filter(|it| it.as_bytes()[0] != b'\\' || it.as_bytes() == b"\\n")
                .map(|it| string.start + it.end());
            for (at, end) in ends.chain([string.end - 1]).enumerate() {
                add(&text[copied..end], if at == 0 { Kind::Fixed } else { Kind::Sentence });
                copied = end;
            }
        }
        add(&text[copied..], if may_fold && copied == 0 { Kind::Line } else { Kind::Fixed });
    }
    units
}

/// With their quotes. A line that is no JSON may be a failed test's evidence, which stays in one piece.
fn long_strings(line: &[u8]) -> Vec<Range<usize>> {
    if line.len() <= LONG_STRING || !matches!(line.trim_ascii_start(), [b'{' | b'[' | b'"', ..]) {
        return Vec::new();
    }
    let strings = pattern!(r#""(?:[^"\\]|\\.)*""#).find_iter(line);
    strings.filter(|it| it.len() > LONG_STRING).map(|it| it.range()).collect()
}
