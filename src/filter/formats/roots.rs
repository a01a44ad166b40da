//! Absolute paths at the start of a search's or a list's lines. The working folder goes, and another long
//! folder that several share is named once, with `…` in its place.

use std::path::Path;

use super::matches::drive_length;
use crate::filter::{Held, Line, Output, Recogniser};

const STAND_IN: &str = "…";
const SHORTEST_ROOT: usize = 20;
/// What naming a folder must save, in bytes.
const LEAST_SAVED: usize = 80;
const MOST_HELD: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
pub enum Lines {
    Paths,
    /// `path:12:text`
    Numbered,
    /// `path:text`, or a single file's text alone.
    Bare,
}

pub struct Roots {
    lines: Lines,
    /// Without the slash at its end.
    working_folder: Vec<u8>,
    /// The lines that share `root`.
    held: Vec<Held>,
    root: Vec<u8>,
    /// How often `root` would be shown under the layout's headings, and the last of those.
    mentions: usize,
    heading: Vec<u8>,
    /// What the stand-in means now.
    named: Vec<u8>,
}

fn is_slash(byte: &u8, path: &[u8]) -> bool {
    *byte == b'/' || (*byte == b'\\' && drive_length(path) > 0)
}

/// With its slash.
pub fn folder_of(path: &[u8]) -> &[u8] {
    &path[..path.iter().rposition(|byte| is_slash(byte, path)).map_or(0, |at| at + 1)]
}

impl Roots {
    pub fn new(lines: Lines) -> Self {
        let (working_folder, held, root, heading, named) = Default::default();
        Self { lines, working_folder, held, root, mentions: 0, heading, named }
    }

    /// As much of the line's start as is surely an absolute path.
    fn path<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        let drive = drive_length(text);
        // Windows has several spellings of one folder, so a hit keeps the one that the next read needs.
        (drive > 0 && self.lines == Lines::Paths || text.starts_with(b"/")).then_some(())?;
        let colon = memchr::memchr(b':', &text[drive..]).map(|at| drive + at);
        match self.lines {
            Lines::Paths => colon.is_none().then_some(text),
            Lines::Numbered => Some(&text[..crate::pattern!(r":\d+:|-\d+-").find(text)?.start()]),
            Lines::Bare => super::bare_matches::path_of(text),
        }
    }

    fn is_in_working_folder(&self, text: &[u8]) -> bool {
        let same = |(one, other): (&u8, &u8)| one == other || (is_slash(one, text) && is_slash(other, text));
        let length = self.working_folder.len();
        length > 0
            && text.len() > length + 1
            && text.iter().zip(self.working_folder.iter().chain(b"/")).all(same)
            && !is_slash(&text[length + 1], text)
    }
}

impl Recogniser for Roots {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let path = self.path(line.text);
        if path.is_some() && self.is_in_working_folder(line.text) {
            self.flush(true, out);
            return out.keep(line.with(&line.text[self.working_folder.len() + 1..]));
        }
        if line.text == b"--" && (1..MOST_HELD).contains(&self.held.len()) {
            return self.held.push(line.hold());
        }
        let Some(path) = path.filter(|path| folder_of(path).len() >= SHORTEST_ROOT) else {
            self.flush(true, out);
            return out.keep(line);
        };
        let shared =
            folder_of(&path[..path.iter().zip(&self.root).take_while(|(one, other)| one == other).count()]);
        if shared.len() < SHORTEST_ROOT || self.held.len() >= MOST_HELD {
            self.flush(true, out);
        }
        self.root = if self.held.is_empty() { folder_of(path) } else { shared }.to_vec();
        let heading = if self.lines == Lines::Paths { folder_of(path) } else { path };
        if heading != self.heading {
            (self.mentions, self.heading) = (self.mentions + 1, heading.to_vec());
        }
        self.held.push(line.hold());
    }

    fn be_in(&mut self, folder: &Path) {
        self.working_folder = folder.as_os_str().as_encoded_bytes().to_vec();
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        let Some(first) = self.held.first() else { return };
        let known = if self.root.starts_with(&self.named) { self.named.len() } else { 0 };
        if self.mentions * (self.root.len() - known) >= self.root.len() + LEAST_SAVED {
            self.named.clone_from(&self.root);
            let folder = &self.root[..self.root.len() - 1];
            out.keep(first.line().with(&[b"[", STAND_IN.as_bytes(), b" stands for ", folder, b"]"].concat()));
        }
        for held in self.held.drain(..) {
            if !self.named.is_empty() && held.text.starts_with(&self.named) {
                out.keep(
                    held.line().with(&[STAND_IN.as_bytes(), &held.text[self.named.len() - 1..]].concat()),
                );
            } else {
                out.keep(held.line());
            }
        }
        (self.mentions, self.root, self.heading) = Default::default();
    }
}
