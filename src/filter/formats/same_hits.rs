//! Hits in one file that have the same text become one line with all their numbers: `12,40,77:text`.
//! The numbers rise, so they tell the order in which the hits came.

use std::collections::HashMap;

use super::matches::path_of;
use crate::filter::layout::indent;
use crate::filter::{Held, Line, Output, Recogniser};
use crate::pattern;

/// A shorter line saves little, and reads better in its place.
const LEAST_BYTES: usize = 8;
/// A search that finds more than one line in so many is a way to read the file.
const LEAST_SPREAD: u64 = 3;
const MOST_HELD: usize = 2000;

struct Hit {
    held: Held,
    position: u64,
    /// Where its number ends.
    colon: usize,
}

#[derive(Default)]
pub struct SameHits {
    /// With its colon. Empty in the search of a single file.
    path: Vec<u8>,
    hits: Vec<Hit>,
    /// A hit must stay among its context.
    has_context: bool,
    /// Lines without a path may stand under a heading, and then have been here before.
    has_heading: bool,
}

impl SameHits {
    /// The line's path, and the hit.
    fn read<'a>(&self, line: Line<'a>) -> Option<(&'a [u8], Hit)> {
        let start = path_of(line.text).map_or(0, |path| path.len() + 1);
        let digits = pattern!(r"^([1-9]\d*):").captures(&line.text[start..])?.get(1)?.as_bytes();
        let position = str::from_utf8(digits).ok()?.parse().ok()?;
        let hit = Hit { held: line.hold(), position, colon: start + digits.len() };
        (start > 0 || !self.has_heading).then_some((&line.text[..start], hit))
    }

    fn is_spread(&self) -> bool {
        let ends = self.hits.first().zip(self.hits.last());
        ends.is_some_and(|(first, last)| {
            last.position - first.position >= LEAST_SPREAD * self.hits.len() as u64
        })
    }
}

impl Recogniser for SameHits {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let Some((path, hit)) = (!self.has_context).then(|| self.read(line)).flatten() else {
            self.has_context = self.has_context || pattern!(r"^--$|(^|-)\d+-").is_match(line.text);
            self.has_heading = true;
            self.flush(true, out);
            return out.keep(line);
        };
        let rises = self.hits.last().is_none_or(|last| last.position < hit.position);
        if path != self.path || !rises || self.hits.len() == MOST_HELD {
            self.flush(true, out);
            path.clone_into(&mut self.path);
        }
        self.hits.push(hit);
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        let merges = !self.has_context && self.is_spread();
        let mut firsts: Vec<(&Hit, String)> = Vec::new();
        let mut places: HashMap<&[u8], usize> = HashMap::new();
        let mut depth = 0;
        for hit in &self.hits {
            let text = &hit.held.text[hit.colon + 1..];
            // A hit that is indented less may be the head of another function, and those after it are its own.
            if std::mem::replace(&mut depth, indent(text)) > depth {
                places.retain(|earlier, _| indent(earlier) <= depth);
            }
            let may_merge = merges && text.trim_ascii().len() >= LEAST_BYTES;
            let place = if may_merge { *places.entry(text).or_insert(firsts.len()) } else { firsts.len() };
            match firsts.get_mut(place) {
                Some((_, further)) => further.push_str(&format!(",{}", hit.position)),
                None => firsts.push((hit, String::new())),
            }
        }
        for (hit, further) in firsts {
            let (start, rest) = hit.held.text.split_at(hit.colon);
            out.keep(hit.held.line().with(&[start, further.as_bytes(), rest].concat()));
        }
        self.hits.clear();
    }
}
