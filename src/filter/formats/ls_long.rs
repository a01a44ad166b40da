//! `ls -l`: what most entries have in common is said once, and each line has the rest, name last.

use std::collections::HashMap;

use super::names::quoted;
use crate::filter::{Held, Line, Output, Recogniser};

/// Fewer entries stay as they are.
const FEW: usize = 4;
/// With more, dates, counts of links and exact sizes are left to `rtk recall`.
const MANY: usize = 50;
const MOST_HELD: usize = 5000;
const ARROW: &[u8] = b" -> ";
const LINK: Usual = Usual { mode: b"lrwxrwxrwx", links: b"1", size: b"" };

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    WhenFew,
    /// The user has sorted by time or size.
    Always,
}

pub struct LongListing {
    detail: Detail,
    held: Vec<Held>,
    is_fragment: bool,
}

struct Entry<'a> {
    mode: &'a [u8],
    links: &'a [u8],
    owner: Vec<u8>,
    size: Vec<u8>,
    date: Vec<u8>,
    name: &'a [u8],
}

impl<'a> Entry<'a> {
    fn parse(text: &'a [u8]) -> Option<Self> {
        let shape = crate::pattern!(
            r"^([-dlps][-rwxsStT]{9}[.+@]?) +(\d+) ([^ ]+) +([^ ]+) +([\d.,]+[BKMGTP]?) ([A-Z][a-z]{2}) +(\d+) +([\d:]{4,5}) (.+)$"
        );
        let Some(found) = shape.captures(text) else { return Self::of_child_item(text) };
        let (_, [mode, links, user, group, size, month, day, time, name]) = found.extract();
        Some(Self {
            mode,
            links,
            owner: [user, group].join(&b' '),
            size: size.to_vec(),
            date: [month, day, time].join(&b' '),
            name,
        })
    }

    /// A row of `Get-ChildItem`. On Windows it has no owner, and a folder has blanks for a size, more than
    /// stand before any number.
    fn of_child_item(text: &'a [u8]) -> Option<Self> {
        let shape = crate::pattern!(
            r"^([-dl][-a-zST]{4,9}) +((?:[^ ]+ [^ ]+ +)??)(\d+[-./]\d+[-./]\d+ +\d+[:.]\d\d(?: [AP]M)?)( {1,14}\d+| {15,}) ([^ ].*)$"
        );
        let (_, [mode, owner, date, size, name]) = shape.captures(text)?.extract();
        let tidy = |field: &[u8]| words(&Vec::from_iter(field.split(|&byte| byte == b' ')));
        Some(Self { mode, links: b"", owner: tidy(owner), size: tidy(size), date: tidy(date), name })
    }

    fn is_folder(&self) -> bool {
        self.mode[0] == b'd'
    }

    fn is_link(&self) -> bool {
        self.mode[0] == b'l'
    }

    /// Where a symbolic link's name ends. Its size is the length of its target.
    fn arrow(&self) -> Option<usize> {
        let arrows = memchr::memmem::find_iter(self.name, ARROW);
        let mut arrows = arrows.filter(|_| self.is_link());
        arrows.find(|at| (self.name.len() - at - ARROW.len()).to_string().as_bytes() == self.size)
    }

    /// Quoted, so that no part of it is read as a size or a date.
    fn shown_name(&self) -> Vec<u8> {
        let (name, target) = self.name.split_at(self.arrow().unwrap_or(self.name.len()));
        let slash: &[u8] = if self.is_folder() && !name.ends_with(b"/") { b"/" } else { b"" };
        // With its target not found, a link is shown with its mode and size.
        let name = if self.is_link() && target.is_empty() { name.to_vec() } else { quoted(name) };
        [&name, slash, target].concat()
    }
}

/// What most files, or most folders, have in common.
struct Usual<'a> {
    mode: &'a [u8],
    links: &'a [u8],
    /// Of folders only.
    size: &'a [u8],
}

impl<'a> Usual<'a> {
    fn of(entries: &'a [Entry], folders: bool) -> Self {
        let alike = || entries.iter().filter(|entry| entry.is_folder() == folders && !entry.is_link());
        Self {
            mode: usual(alike().map(|entry| entry.mode)),
            links: usual(alike().map(|entry| entry.links)),
            size: if folders { usual(alike().map(|entry| &entry.size[..])) } else { b"" },
        }
    }

    fn text(&self) -> Vec<u8> {
        words(&[self.mode, self.links, self.size])
    }
}

/// The most frequent value; of equals, the first.
fn usual<'a>(values: impl Iterator<Item = &'a [u8]>) -> &'a [u8] {
    let mut counts: HashMap<&[u8], (usize, isize)> = HashMap::new();
    values.zip(0..).for_each(|(value, at)| counts.entry(value).or_insert((0, -at)).0 += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map_or(&[], |(value, _)| value)
}

fn words(words: &[&[u8]]) -> Vec<u8> {
    words.iter().copied().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(&b' ')
}

fn unless<'a>(usual: &[u8], value: &'a [u8]) -> &'a [u8] {
    if value == usual { b"" } else { value }
}

/// `23K` for 23456, rounded up as `ls -h` does, and nothing for a file under 4K that is not empty.
fn rounded(size: &[u8]) -> Vec<u8> {
    let Some(bytes) =
        str::from_utf8(size).ok().and_then(|size| size.parse::<u64>().ok()).filter(|&bytes| bytes > 0)
    else {
        return size.to_vec();
    };
    let unit = [(30, 'G'), (20, 'M'), (10, 'K')].into_iter().find(|(shift, _)| bytes >= 4 << shift);
    unit.map_or(Vec::new(), |(shift, unit)| format!("{}{unit}", bytes.div_ceil(1 << shift)).into_bytes())
}

impl LongListing {
    pub fn new(detail: Detail) -> Self {
        Self { detail, held: Vec::new(), is_fragment: false }
    }

    fn write(&self, out: &mut dyn Output) {
        let mut entries: Vec<Entry> = self.held.iter().filter_map(|held| Entry::parse(&held.text)).collect();
        let is_rough = self.detail == Detail::WhenFew
            && entries.len() > MANY
            && self.held.iter().all(|held| out.hide(held.number));
        for entry in entries.iter_mut().filter(|_| is_rough) {
            (entry.links, entry.date) = (b"", Vec::new());
            if !entry.is_link() {
                entry.size = if entry.is_folder() { Vec::new() } else { rounded(&entry.size) };
            }
        }
        let has_small = entries.iter().any(|entry| entry.size.is_empty() && !entry.is_folder());
        let (file, folder) = (Usual::of(&entries, false), Usual::of(&entries, true));
        let (owner, date) =
            (usual(entries.iter().map(|it| &it.owner[..])), usual(entries.iter().map(|it| &it.date[..])));
        let common =
            words(&[&file.text(), &folder.text(), owner, date, if has_small { b"under 4K" } else { b"" }]);
        // The count ends the heading's reach: another command's lines may follow.
        let next = if self.is_fragment { "next " } else { "" };
        let heading =
            [format!("[{next}{} entries, unless shown: ", entries.len()).as_bytes(), &common, b"]"].concat();
        out.keep(self.held[0].line().with(&heading));
        for (entry, held) in entries.iter().zip(&self.held) {
            let is_plain_link = entry.arrow().is_some();
            let usual = if is_plain_link {
                &LINK
            } else if entry.is_folder() {
                &folder
            } else {
                &file
            };
            let links = unless(usual.links, entry.links);
            out.keep(held.line().with(&words(&[
                unless(usual.mode, entry.mode),
                links,
                if links.is_empty() { b"" } else { b"links" },
                unless(owner, &entry.owner),
                if is_plain_link { b"" } else { unless(usual.size, &entry.size) },
                unless(date, &entry.date),
                &entry.shown_name(),
            ])));
        }
    }
}

impl Recogniser for LongListing {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        if Entry::parse(line.text).is_none() {
            self.flush(true, out);
            return out.keep(line);
        }
        self.held.push(line.hold());
        if self.held.len() >= MOST_HELD {
            self.flush(true, out);
        }
    }

    fn be_fragment(&mut self) {
        self.is_fragment = true;
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        if self.held.len() < FEW {
            self.held.iter().for_each(|held| out.keep(held.line()));
        } else {
            self.write(out);
        }
        self.held.clear();
    }
}
