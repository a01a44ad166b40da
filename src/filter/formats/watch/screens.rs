//! Any screen that is printed again and again. The first line to recur tells where one ends.

use std::collections::HashMap;

use super::{MOST_REMEMBERED, Repeated, tell_gone, without_ages, words};
use crate::filter::layout::indent;
use crate::filter::{Held, Line, Output, Recogniser};
use crate::text::colour::without_colour;

const LONGEST_KEY: usize = 2000;

/// The lines that a line stands under, and then its own text.
type Key = Vec<u8>;

struct Entry {
    place: u64,
    text: Vec<u8>,
    /// Its parents and its first word, by which a new line is known to take its place.
    label: Key,
}

struct Parent {
    depth: usize,
    key: Key,
    /// Until it has been shown.
    line: Option<Held>,
}

#[derive(Default)]
pub struct Screens {
    lines: u64,
    first_line: Option<Key>,
    before: HashMap<Key, Entry>,
    now: HashMap<Key, Entry>,
    parents: Vec<Parent>,
    repeated: Repeated,
    /// A screen holds one line twice, so a change to it could not be placed.
    has_twins: bool,
}

fn by_label(entries: &HashMap<Key, Entry>) -> HashMap<&[u8], usize> {
    let mut counts = HashMap::new();
    entries.values().for_each(|entry| *counts.entry(&entry.label[..]).or_default() += 1);
    counts
}

impl Screens {
    fn next_screen(&mut self, line: Line, out: &mut dyn Output) {
        let (old, new) = (by_label(&self.before), by_label(&self.now));
        let is_replaced = |entry: &Entry| old[&entry.label[..]] == 1 && new.contains_key(&entry.label[..]);
        let left =
            self.before.iter().filter(|(key, entry)| !self.now.contains_key(*key) && !is_replaced(entry));
        let mut left: Vec<_> = left.map(|(_, entry)| entry).collect();
        left.sort_by_key(|entry| entry.place);
        // What stood under a line that changed was shown anew with it, or went with it.
        let stays = |entry: &&&Entry| {
            memchr::memrchr(b'\n', &entry.label).is_none_or(|end| self.now.contains_key(&entry.label[..=end]))
        };
        left.iter().filter(stays).for_each(|entry| tell_gone(&entry.text, line, out));
        self.before = std::mem::take(&mut self.now);
    }
}

impl Recogniser for Screens {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        if line.is_blank() {
            return if self.first_line.is_some() { out.cut(line) } else { out.keep(line) };
        }
        self.lines += 1;
        let depth = indent(line.text);
        self.parents.retain(|parent| parent.depth < depth);
        let above = self.parents.last().map_or(&[][..], |parent| &parent.key);
        let own = without_ages(line.text);
        let label =
            [above, words(&own).find(|word| word.iter().any(u8::is_ascii_alphanumeric)).unwrap_or(&own)]
                .concat();
        let key = [above, &own, b"\n"].concat();
        if let Some(start) = self.now.get(&key).map(|entry| entry.place).filter(|_| self.first_line.is_none())
        {
            self.now.retain(|_, entry| entry.place >= start);
            self.first_line = Some(key.clone());
        }
        if self.first_line.as_ref() == Some(&key) {
            self.next_screen(line, out);
        }
        let is_twin = self.now.contains_key(&key);
        self.has_twins |= is_twin;
        let is_repeat = self.before.contains_key(&key) && !is_twin;
        if is_repeat {
            self.repeated.cut(line, out);
        } else {
            self.parents
                .iter_mut()
                .filter_map(|parent| parent.line.take())
                .for_each(|held| out.keep(held.line()));
            out.keep(line);
        }
        if self.now.len() < MOST_REMEMBERED && key.len() < LONGEST_KEY {
            let under = self.parents.last().map(|parent| &parent.key[..parent.key.len() - 1]);
            let parent = under.and_then(|key| key.rsplit(|&byte| byte == b'\n').next());
            let text =
                parent.map_or(line.text.to_vec(), |parent| [parent, b" > ", line.text.trim_ascii()].concat());
            self.now.insert(key.clone(), Entry { place: self.lines, text, label });
            let is_hidden = is_repeat && self.repeated.is_told;
            self.parents.push(Parent { depth, key, line: is_hidden.then(|| line.hold()) });
        }
    }
}

/// Whether most of `text` is one screen over again, in which every change can be placed.
pub fn is_redrawn(text: &[u8]) -> bool {
    struct Shown(usize);

    impl Output for Shown {
        fn keep(&mut self, line: Line) {
            self.0 += line.text.len() + 1;
        }

        fn hide(&mut self, _number: u64) -> bool {
            true
        }

        fn section(&mut self, _name: Line) {}
    }

    let (mut screens, mut shown, mut read) = (Screens::default(), Shown(0), 0);
    for (line, number) in text.split(|&byte| byte == b'\n').zip(1..=MOST_REMEMBERED as u64) {
        let line = without_colour(line);
        read += line.len() + 1;
        screens.line(Line::new(&line, number), &mut shown);
        if screens.has_twins {
            return false;
        }
    }
    shown.0 * 3 < read * 2
}
