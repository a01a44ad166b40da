//! JSON without its indentation. It goes by lines, so that a document with a piece cut out gains too.

use super::lines;
use crate::pattern;

/// A shorter run may be a part of some other text.
const LEAST_LINES: usize = 6;
/// A line ends after the first object that closes past this, so that a reader can page and search.
const LINE_BYTES: usize = 400;

/// The key, if any, and what follows it on a line of indented JSON.
fn member(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let line = line.trim_ascii();
    let key = &line[..string_length(line).unwrap_or(0)];
    let (key, rest) = match line[key.len()..].strip_prefix(b":").filter(|_| !key.is_empty()) {
        Some(rest) => (&line[..=key.len()], rest.trim_ascii_start()),
        None => (&line[..0], line),
    };
    let value = rest.strip_suffix(b",").unwrap_or(rest);
    let is_value = string_length(value) == Some(value.len())
        || pattern!(r"^([\[\]{}]|\[\]|\{\}|true|false|null|-?\d[\d.eE+-]*)$").is_match(value);
    is_value.then_some((key, rest))
}

fn string_length(text: &[u8]) -> Option<usize> {
    let mut at = usize::from(text.first() == Some(&b'"')).checked_sub(1)? + 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// `is_fragment`: the text may begin inside a document.
pub fn unindent(text: &[u8], is_fragment: bool) -> Vec<u8> {
    let lines = lines(text);
    let (mut laid_out, mut at, mut is_open) = (Vec::with_capacity(text.len()), 0, false);
    while let Some(&first) = lines.get(at) {
        is_open |= matches!(first.trim_ascii_end(), b"{" | b"[") || is_fragment && at == 0;
        let run: Vec<_> = lines[at..].iter().take_while(|_| is_open).map_while(|line| member(line)).collect();
        let taken = &lines[at..at + run.len().max(1)];
        at += taken.len();
        let is_document = run.len() >= LEAST_LINES
            && run.iter().any(|(key, _)| !key.is_empty())
            && taken.iter().any(|line| line[0].is_ascii_whitespace());
        if is_document {
            join(&run, &mut laid_out);
            laid_out.extend(taken.last().and_then(|line| line.last()).filter(|&&end| end == b'\n'));
        } else {
            laid_out.extend(taken.concat());
        }
        is_open &= !matches!(taken[taken.len() - 1].trim_ascii_end(), b"}" | b"]");
    }
    laid_out
}

fn join(run: &[(&[u8], &[u8])], laid_out: &mut Vec<u8>) {
    let (mut start, mut previous) = (laid_out.len(), &b"["[..]);
    for &(key, rest) in run {
        let closes = key.is_empty() && matches!(rest[0], b'}' | b']');
        // With no comma between them, these are two documents, as `jq` prints them.
        let is_apart = !closes && !matches!(previous.last(), Some(b',' | b'[' | b'{'));
        if is_apart || previous == b"}," && laid_out.len() - start > LINE_BYTES {
            laid_out.push(b'\n');
            start = laid_out.len();
        }
        laid_out.extend([key, rest].concat());
        previous = rest;
    }
}
