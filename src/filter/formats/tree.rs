//! `tree`: indentation for the drawn branches, and a folder's files in rows. No folder gets a slash, since
//! one that is empty or at the depth limit looks like a file.

use super::names::{Row, is_word};
use crate::filter::{Held, Line, Output, Recogniser};

const TRUNKS: [&str; 4] = ["│\u{a0}\u{a0} ", "│   ", "|   ", "    "];
const BRANCHES: [&str; 4] = ["├── ", "└── ", "|-- ", "`-- "];

#[derive(Default)]
pub struct Tree {
    /// The last entry and its depth. The next line tells whether it has entries.
    last: Option<(Held, usize)>,
    row: Row,
}

fn entry(mut text: &[u8]) -> Option<(&[u8], usize)> {
    let after = |starts: [&str; 4], text| {
        starts.iter().find_map(|start| <[u8]>::strip_prefix(text, start.as_bytes()))
    };
    let mut depth = 1;
    while let Some(rest) = after(TRUNKS, text) {
        (text, depth) = (rest, depth + 1);
    }
    Some((after(BRANCHES, text)?, depth))
}

impl Tree {
    fn place_last(&mut self, next_depth: usize, out: &mut dyn Output) {
        let Some((name, depth)) = self.last.take() else { return };
        let (indent, has_entries) = (b"  ".repeat(depth), next_depth > depth);
        let is_word = is_word(&name.text) && name.text != b"-";
        if is_word && !has_entries {
            self.row.add(&indent, name.line(), out);
        } else {
            self.row.end(out);
            // A name with spaces, or with the columns of `tree -h`, keeps a branch: it is no row.
            let branch: &[u8] = if is_word { b"" } else { b"- " };
            out.keep(name.line().with(&[&indent, branch, &name.text].concat()));
        }
        if next_depth != depth {
            self.row.end(out);
        }
    }
}

impl Recogniser for Tree {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let entry = entry(line.text);
        self.place_last(entry.map_or(0, |(_, depth)| depth), out);
        match entry {
            Some((name, depth)) => self.last = Some((line.with(name).hold(), depth)),
            None => out.keep(line),
        }
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        // Its entries may be yet to come.
        self.place_last(usize::MAX, out);
    }
}
