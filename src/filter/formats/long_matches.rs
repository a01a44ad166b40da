//! A search's hit in a minified or generated file: the line's start, and the text round each match.

use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};

use crate::filter::{Line, Output, Recogniser};
use crate::text::utf8::prefix;

/// Prose and JSON reach a few thousand bytes, and are shown whole.
const LONGEST_LINE: usize = 8000;
const AROUND: usize = 200;
const MOST_SHOWN: usize = LONGEST_LINE / 2;

pub struct LongMatches {
    sought: Vec<String>,
    /// Compiled for the first long line.
    readings: Option<Vec<Regex>>,
}

/// A basic regular expression as an extended one: its operators are the other's literals.
fn extended(basic: &str) -> String {
    let (mut text, mut characters) = (String::new(), basic.chars());
    let is_swapped = |character: char| "(){}|+?".contains(character);
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            Some(escaped) if is_swapped(escaped) => text.push(escaped),
            Some(escaped) => text.extend(['\\', escaped]),
            None if is_swapped(character) => text.extend(['\\', character]),
            None => text.push(character),
        }
    }
    text
}

/// Flags, settings and the tool's name all bear on the syntax, so each one is tried.
fn readings(sought: &[String]) -> Vec<Regex> {
    let forms = sought.iter().flat_map(|text| [text.clone(), extended(text), regex::escape(text)]);
    let valid: Vec<_> =
        forms.filter(|form| Regex::new(form).is_ok()).map(|form| format!("(?:{form})")).collect();
    let any_case = |any| RegexBuilder::new(&valid.join("|")).case_insensitive(any).build().ok();
    [false, true].into_iter().filter_map(any_case).collect()
}

/// The parts to show, and how many matches lie beyond them. `None` if there is no match to show.
fn excerpts(pattern: &Regex, text: &[u8]) -> Option<(Vec<Range<usize>>, usize)> {
    let boundary = |at: usize| prefix(text, at).len();
    let mut matches = pattern.find_iter(text).filter(|found| !found.is_empty()).peekable();
    matches.peek()?;
    let (mut parts, mut last) = (Vec::new(), 0..boundary(AROUND));
    let mut shown = 0;
    while let Some(found) = matches.next_if(|_| shown + last.len() < MOST_SHOWN) {
        let start = boundary(found.start().saturating_sub(AROUND));
        if start > last.end + AROUND {
            shown += last.len();
            parts.push(std::mem::replace(&mut last, start..start));
        }
        last.end = last.end.max(boundary(found.end().min(found.start() + MOST_SHOWN) + AROUND));
    }
    let more = matches.filter(|found| found.end() > last.end).count();
    parts.push(last);
    Some((parts, more))
}

impl LongMatches {
    pub fn of(sought: &[String]) -> Self {
        Self { sought: sought.to_vec(), readings: None }
    }

    fn shortened(&mut self, text: &[u8]) -> Option<Vec<u8>> {
        let readings = self.readings.get_or_insert_with(|| readings(&self.sought));
        let (parts, more) = readings.iter().find_map(|pattern| excerpts(pattern, text))?;
        let (mut short, mut end) = (Vec::new(), 0);
        for part in parts {
            if part.start > end {
                short.extend(format!(" [+{} bytes] ", part.start - end).bytes());
            }
            end = part.end;
            short.extend(&text[part]);
        }
        if end < text.len() {
            let more = if more > 0 { format!(", with {more} more matches") } else { String::new() };
            short.extend(format!(" [+{} bytes{more}]", text.len() - end).bytes());
        }
        Some(short).filter(|short| short.len() + AROUND < text.len())
    }
}

impl Recogniser for LongMatches {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let short = (line.text.len() > LONGEST_LINE).then(|| self.shortened(line.text)).flatten();
        match short {
            Some(short) if out.hide(line.number) => out.keep(line.with(&short)),
            _ => out.keep(line),
        }
    }
}
