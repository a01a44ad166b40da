//! What is compared with earlier results: lines, and the sentences of a long string in JSON.

use crate::filter::layout::lines;
use crate::pattern;

/// A line of JSON may hold a whole page.
const LONG_STRING: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Line,
    /// A piece of a string, after its first.
    Sentence,
    /// A file's text, or the JSON around a string.
    Fixed,
}

pub struct Unit<'a> {
    pub text: &'a [u8],
    pub kind: Kind,
    /// The number of its line.
    pub line: u64,
}

/// Of texts in a row, each with whether it may be folded.
pub fn of<'a>(texts: impl Iterator<Item = (&'a [u8], bool)>) -> Vec<Unit<'a>> {
    let all = texts.flat_map(|(text, may_fold)| lines(text).into_iter().map(move |line| (line, may_fold)));
    let mut units = Vec::new();
    for (line, (text, may_fold)) in (1..).zip(all) {
        let mut add = |text, kind| units.push(Unit { text, kind, line });
        let mut copied = 0;
        if may_fold && text.len() > LONG_STRING && matches!(text.trim_ascii_start(), [b'{' | b'[' | b'"', ..])
        {
            for string in
                pattern!(r#"":\s?"(?:[^"\\]|\\.)*""#).find_iter(text).filter(|it| it.len() > LONG_STRING)
            {
                let breaks = pattern!(r"\\.|\. ").find_iter(string.as_bytes());
                let ends = breaks
                    .filter(|it| matches!(it.as_bytes(), b"\\n" | b". "))
                    .map(|it| string.start() + it.end());
                for (at, end) in ends.chain([string.end() - 1]).enumerate() {
                    add(&text[copied..end], if at == 0 { Kind::Fixed } else { Kind::Sentence });
                    copied = end;
                }
            }
        }
        add(&text[copied..], if may_fold && copied == 0 { Kind::Line } else { Kind::Fixed });
    }
    units
}
