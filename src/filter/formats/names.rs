//! Lists with one name or path on each line, set in rows. The order stays.

use super::matches::drive_length;
use crate::filter::{Held, Line, Output, Recogniser};

const LONGEST_ROW: usize = 400;
const MOST_EARLY: usize = 10_000;
/// Fewer paths in one folder stay as they are.
const LEAST_GROUPED: usize = 3;

/// Whether a name can stand between spaces and still be told from its neighbours.
pub fn is_word(name: &[u8]) -> bool {
    !name.is_empty() && !name.iter().any(|byte| byte.is_ascii_control() || b" :'\"\\".contains(byte))
}

/// A name as one word, in the quotes that `ls` uses on a terminal.
pub fn quoted(name: &[u8]) -> Vec<u8> {
    if !name.iter().any(|byte| b" \t'\"".contains(byte)) {
        name.to_vec()
    } else if name.contains(&b'\'') && !name.contains(&b'"') {
        [b"\"", name, b"\""].concat()
    } else {
        [b"'", &name.split(|&byte| byte == b'\'').collect::<Vec<_>>().join(&br"'\''"[..])[..], b"'"].concat()
    }
}

/// Names on one line, with spaces between.
#[derive(Default)]
pub struct Row(Option<Held>);

impl Row {
    /// `start` goes before the first name of each line.
    pub fn add(&mut self, start: &[u8], name: Line, out: &mut dyn Output) {
        match &mut self.0 {
            Some(row) if row.text.len() + name.text.len() < LONGEST_ROW => {
                row.text.extend([b" ", name.text].concat());
                row.last = name.last;
            }
            _ => {
                self.end(out);
                self.0 = Some(name.with(&[start, name.text].concat()).hold());
            }
        }
    }

    pub fn end(&mut self, out: &mut dyn Output) {
        self.0.take().inspect(|row| out.keep(row.line()));
    }
}

/// `ls`, as it prints to a terminal.
#[derive(Default)]
pub struct Names {
    row: Row,
    /// The lines before two that can share a row. Without a row nothing needs quotes, and the text may be in rows already.
    early: Vec<Held>,
    has_rows: bool,
}

impl Names {
    fn add(&mut self, line: Line, out: &mut dyn Output) {
        if is_word(line.text) {
            return self.row.add(b"", line, out);
        }
        self.row.end(out);
        // No row has a colon, so a folder's heading and a message can stay as they are.
        let is_name = !line.text.ends_with(b":") && memchr::memmem::find(line.text, b": ").is_none();
        if is_name { out.keep(line.with(&quoted(line.text))) } else { out.keep(line) }
    }
}

impl Recogniser for Names {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        self.has_rows |= self.early.len() >= MOST_EARLY
            || (is_word(line.text) && self.early.last().is_some_and(|last| is_word(&last.text)));
        if !self.has_rows {
            return self.early.push(line.hold());
        }
        std::mem::take(&mut self.early).iter().for_each(|held| self.add(held.line(), out));
        self.add(line, out);
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.early.drain(..).for_each(|held| out.keep(held.line()));
        self.row.end(out);
    }
}

/// `find`: a run of paths in one folder becomes `folder/: a b c`.
#[derive(Default)]
pub struct Paths {
    folder: Vec<u8>,
    /// The run's paths, while it is too short.
    few: Vec<Held>,
    is_grouped: bool,
    row: Row,
}

/// With its slash, if the line is a path and nothing else.
fn folder_of(text: &[u8]) -> Option<&[u8]> {
    let sign = if text.contains(&b'/') { b'/' } else { b'\\' };
    // A colon is a message's or a row's, and a mark before a space is `git branch`'s.
    let mut words = text[drive_length(text)..].split(|&byte| byte == b' ');
    let is_plain = words.all(|word| {
        !word.is_empty() && word.split(|&byte| byte == sign).all(|it| it.is_empty() || is_word(it))
    });
    let slash = memchr::memrchr(sign, text).filter(|&at| at > 0 && at + 1 < text.len())?;
    (is_plain && text[1] != b' ').then_some(&text[..=slash])
}

impl Recogniser for Paths {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let folder = folder_of(line.text).unwrap_or_default();
        if folder != self.folder {
            self.flush(true, out);
            folder.clone_into(&mut self.folder);
        }
        if folder.is_empty() {
            return out.keep(line);
        }
        if self.few.is_empty() && !self.is_grouped {
            out.section(line.with(folder));
        }
        self.few.push(line.hold());
        self.is_grouped |= self.few.len() >= LEAST_GROUPED;
        if self.is_grouped {
            let start = [folder, b": "].concat();
            self.few.drain(..).for_each(|path| {
                self.row.add(&start, path.line().with(&quoted(&path.text[folder.len()..])), out)
            });
        }
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.row.end(out);
        self.few.drain(..).for_each(|path| out.keep(path.line()));
        self.is_grouped = false;
    }
}
