//! One hunk of a unified diff. With less context it still has the right numbers and a true heading.

use super::Context;
use crate::filter::layout::indent;
use crate::filter::{Held, Output};
use crate::text::utf8::prefix;

/// Unchanged lines kept before a hunk's first change and after its last.
const CONTEXT: usize = 1;
/// A hunk with more than this shows that the user has asked for more, in a setting or a variable.
const USUAL_CONTEXT: usize = 3;
/// As in git.
const LONGEST_HEADING: usize = 80;
/// Deeper lines may follow these, but no language takes them for a heading.
const STATEMENTS: &str = "} catch elif else else: except finally: for if return switch try try: while with";

/// A hunk's header, and how many lines of each side are still to come.
pub struct Hunk {
    starts: [u64; 2],
    lengths: [u64; 2],
    pub left: [u64; 2],
    /// Its header and lines, unless some have gone out already.
    pub held: Option<Vec<Held>>,
}

impl Hunk {
    pub fn parse(text: &[u8]) -> Option<Self> {
        let ranges = text.strip_prefix(b"@@ -")?;
        let (old, new) =
            str::from_utf8(&ranges[..memchr::memmem::find(ranges, b" @@")?]).ok()?.split_once(" +")?;
        let range = |text: &str| {
            let (start, length) = text.split_once(',').unwrap_or((text, "1"));
            Some((start.parse::<u32>().ok()?.into(), length.parse::<u32>().ok()?.into()))
        };
        let (old, new) = (range(old)?, range(new)?);
        Some(Self { starts: [old.0, new.0], lengths: [old.1, new.1], left: [old.1, new.1], held: None })
    }

    pub fn release(&mut self, out: &mut dyn Output) {
        self.held.take().iter().flatten().for_each(|held| out.keep(held.line()));
    }

    /// Writes it, and tells whether its last line was cut.
    pub fn close(mut self, context: Context, out: &mut dyn Output) -> bool {
        let Some([header, lines @ ..]) = self.held.as_deref() else { return false };
        let is_unchanged = |held: &&Held| matches!(held.text.first(), Some(b' ') | None);
        let leading = lines.iter().take_while(is_unchanged).count();
        let after = lines[leading..].iter().rev().take_while(is_unchanged).count().saturating_sub(CONTEXT);
        let heading = memchr::memmem::find(&header.text, b" @@").map_or(&[][..], |at| &header.text[at + 3..]);
        let (before, heading) = new_start(lines, leading, heading.trim_ascii());
        let mut outer = lines[..before].iter().chain(&lines[lines.len() - after..]);
        let is_asked_for = context == Context::Whole || leading.max(after + CONTEXT) > USUAL_CONTEXT;
        if is_asked_for || before + after == 0 || !outer.all(|held| out.hide_as("context", held.number)) {
            self.release(out);
            return false;
        }
        let [old, new] = [0, 1].map(|side| {
            format!("{},{}", self.starts[side] + before as u64, self.lengths[side] - (before + after) as u64)
        });
        let renumbered = [format!("@@ -{old} +{new} @@ ").as_bytes(), without_parameters(heading)].concat();
        out.keep(header.line().with(renumbered.trim_ascii_end()));
        lines[before..lines.len() - after].iter().for_each(|held| out.keep(held.line()));
        after > 0
    }
}

/// How many of the `leading` unchanged lines can go, and the heading of the line that is then the first.
///
/// A line that git's own rule takes for a heading becomes the heading. One that a language's rule might
/// take, such as an indented method or a `[section]`, stays.
fn new_start<'a>(lines: &'a [Held], leading: usize, mut heading: &'a [u8]) -> (usize, &'a [u8]) {
    let source = |held: &'a Held| held.text.get(1..).unwrap_or_default().trim_ascii_end();
    let starts_name = |first: &u8| first.is_ascii_alphabetic() || b"_$".contains(first);
    let most = leading.saturating_sub(CONTEXT);
    for (at, text) in lines[..most].iter().map(source).enumerate() {
        let below = lines[at + 1..].iter().map(source).filter(|text| !text.is_empty());
        let encloses = below.take(leading - at).any(|next| indent(next) > indent(text));
        let has_words = text.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
        if text.first().is_some_and(starts_name) && heading.first().is_none_or(starts_name) {
            // No heading is as true as one that encloses nothing.
            if encloses || !heading.is_empty() {
                heading = prefix(text, LONGEST_HEADING);
            }
        } else if has_words && (encloses || indent(text) == 0) && !is_statement(text) {
            return (at, heading);
        }
    }
    (most, heading)
}

fn is_statement(text: &[u8]) -> bool {
    let first_word = text.trim_ascii_start().split(|byte| b" (".contains(byte)).next();
    STATEMENTS.split(' ').any(|word| first_word == Some(word.as_bytes()))
}

/// A hunk's header names the function that it is in. The name is enough to find it.
fn without_parameters(function: &[u8]) -> &[u8] {
    let opens_list =
        |pair: &[u8]| pair[1] == b'(' && (pair[0].is_ascii_alphanumeric() || b"_>".contains(&pair[0]));
    function.windows(2).position(opens_list).map_or(function, |at| &function[..=at])
}
