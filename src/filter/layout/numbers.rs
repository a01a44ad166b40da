//! Line numbers beside a file's text. Models count well over a few lines, so most can go.

use super::lines;

pub const NOTE: &[u8] = b"[every tenth line is numbered]\n";
/// What agents' read tools, `nl` and `cat -n` put after the number.
const SEPARATORS: &[&str] = &["\t", "→", ": ", ". ", "|"];
/// The others are also how a list in a text is numbered.
pub const OF_ANY_HARNESS: &[&str] = &["\t", "→"];
/// Fewer numbers cost less than the note.
const LEAST_DROPPED: usize = 6;

#[derive(Clone, Copy)]
struct Numbered<'a> {
    number: u64,
    /// The line from its number on.
    unpadded: &'a [u8],
    text: &'a [u8],
}

fn numbered<'a>(line: &'a [u8], separator: &str) -> Option<Numbered<'a>> {
    let unpadded = &line[line.iter().take_while(|&&byte| byte == b' ').count()..];
    let (digits, rest) = unpadded.split_at(unpadded.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let text = rest.strip_prefix(separator.as_bytes())?;
    Some(Numbered { number: str::from_utf8(digits).ok()?.parse().ok()?, unpadded, text })
}

/// A file's own part of a line of any listing.
pub fn without_number(line: &[u8]) -> &[u8] {
    SEPARATORS.iter().find_map(|separator| numbered(line, separator)).map_or(line, |line| line.text)
}

/// Whether every line has a number, but for a few of the agent's own.
pub fn is_listing(text: &[u8], separator: &str) -> bool {
    let lines = lines(text);
    lines.iter().filter(|line| numbered(line, separator).is_some()).count() * 2 > lines.len()
}

pub fn has_note(text: &[u8]) -> bool {
    memchr::memmem::find(text, NOTE).is_some()
}

/// For a model that knows.
pub fn without_note(text: &[u8]) -> Vec<u8> {
    lines(text).into_iter().filter(|line| *line != NOTE).flatten().copied().collect()
}

/// Drops the padding, and with `thin` most numbers. The file's text keeps every byte.
pub fn lay_out(text: &[u8], separator: &str, thin: bool, ends_result: bool) -> Vec<u8> {
    let lines = lines(text);
    let read: Vec<_> = lines.iter().map(|line| numbered(line, separator)).collect();
    let looks_numbered = |text: &[u8]| [separator, "\t", "→"].iter().any(|it| numbered(text, it).is_some());
    let follows = |at: usize| matches!(read.get(at - 1..=at), Some([Some(one), Some(next)]) if next.number.checked_sub(1) == Some(one.number));
    // The last line of a run keeps its number, so that what follows is not taken for the file's.
    // So does a blank one at the end, which an agent may trim.
    let is_open = |at: usize| {
        ends_result && at + 1 == read.len() && read[at].is_some_and(|it| !it.text.trim_ascii().is_empty())
    };
    let is_spare = |at: usize| {
        at > 0
            && follows(at)
            && (follows(at + 1) || is_open(at))
            && read[at].is_some_and(|it| it.number % 10 != 0)
    };
    if has_note(text) {
        return text.to_vec();
    }
    let thin = thin
        && !read.iter().flatten().any(|line| looks_numbered(line.text))
        && (0..read.len()).filter(|&at| is_spare(at)).count() >= LEAST_DROPPED;
    let mut laid_out = Vec::with_capacity(text.len());
    let first = read.iter().position(Option::is_some);
    for (at, line) in lines.iter().enumerate() {
        laid_out.extend_from_slice(if thin && Some(at) == first { NOTE } else { b"" });
        laid_out.extend_from_slice(match read[at] {
            Some(line) if thin && is_spare(at) => line.text,
            Some(line) => line.unpadded,
            None => line,
        });
    }
    laid_out
}
