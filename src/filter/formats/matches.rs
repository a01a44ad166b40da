//! `path:line:text` from grep or ripgrep, under ripgrep's own headings where a file has several lines.
//!
//! Where no other file follows, the last line keeps its path. That ends the heading, so that it does not
//! reach over a message or another command's output.

use crate::filter::{Held, Line, Output, Recogniser};

const MOST_CONTEXT: usize = 200;

#[derive(Default)]
pub struct Matches {
    path: Vec<u8>,
    /// The file's latest lines: those before its heading, or else only the last.
    held: Vec<Held>,
    has_heading: bool,
    /// The line number in the file's latest line.
    position: u64,
    /// Lines that may be context of the next match.
    before: Vec<Held>,
}

/// The first number and the text that follow `path` in a match (`:12:text`, `:12,40:text`) or in context (`-12-text`).
fn after_path<'a>(path: &[u8], sign: u8, text: &'a [u8]) -> Option<(u64, &'a [u8])> {
    let rest = text.strip_prefix(path).filter(|_| !path.is_empty())?.strip_prefix(&[sign])?;
    let (digits, rest) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let further =
        rest.iter().take_while(|&&byte| sign == b':' && (byte == b',' || byte.is_ascii_digit())).count();
    Some((str::from_utf8(digits).ok()?.parse().ok()?, rest[further..].strip_prefix(&[sign])?))
}

/// The length of `C:`, where a path of Windows starts `text`.
pub fn drive_length(text: &[u8]) -> usize {
    if matches!(text, [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic()) { 2 } else { 0 }
}

/// Each start of `text` that a line number follows.
fn readings(text: &[u8], sign: u8) -> impl Iterator<Item = &[u8]> {
    let starts = memchr::memchr_iter(sign, text).map(|at| &text[..at]);
    starts.filter(move |path| after_path(path, sign, text).is_some())
}

fn has_extension(path: &[u8]) -> bool {
    let letters = path.iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
    letters > 0 && path[..path.len() - letters].ends_with(b".")
}

/// The file of a match, unless the line can be read in another way.
pub fn path_of(text: &[u8]) -> Option<&[u8]> {
    let drive = drive_length(text);
    let path = &text[..drive + memchr::memchr(b':', &text[drive..])?];
    after_path(path, b':', text)?;
    // `12:34:56 text` or `12-x:3:y` from a single file, or the context line `a.py-12-x:3:y`.
    let is_numbered =
        path.split(|&byte| byte == b'-').next()?.iter().all(|byte| *byte == b',' || byte.is_ascii_digit());
    let may_be_context = readings(path, b'-').next().is_some();
    // `job_09:15:00.log:2:text` names one file, and `job.log:2:at 09:15:00` another.
    let is_rival = |longer: &[u8]| !has_extension(path) || (has_extension(longer) && !longer.contains(&b' '));
    (!is_numbered && !may_be_context && !readings(text, b':').skip(1).any(is_rival)).then_some(path)
}

fn is_separator(held: &Held) -> bool {
    held.text == b"--"
}

/// Whether it is a line of the file that a heading names.
pub fn is_under_heading(line: &[u8]) -> bool {
    crate::pattern!(r"^(\d[\d,]*[:-]|--$)").is_match(line)
}

/// The compact text where nothing can follow it, so that its last heading needs no end.
pub fn open_ended(text: &[u8]) -> Option<Vec<u8>> {
    let mut lines = text.strip_suffix(b"\n").unwrap_or(text).rsplit(|&byte| byte == b'\n');
    let last = lines.next()?;
    let heading = lines.find(|line| !is_under_heading(line))?;
    b":-".iter().find_map(|&sign| after_path(heading, sign, last))?;
    let start = memchr::memmem::rfind(text, last)?;
    Some([&text[..start], &text[start + heading.len() + 1..]].concat())
}

impl Matches {
    /// Context follows its file's last line. `a.log-2031-1:7:text` after `a.log` is another file's match.
    fn continues_as_context(&self, text: &[u8]) -> bool {
        after_path(&self.path, b'-', text).is_some_and(|(position, _)| match self.before[..] {
            [] => position.checked_sub(1) == Some(self.position),
            _ => position > self.position && readings(text, b':').next().is_none(),
        })
    }

    fn add(&mut self, line: Line, out: &mut dyn Output) {
        if self.has_heading || self.held.len() > 1 {
            self.show_under_heading(out);
        }
        let found = b":-".iter().find_map(|&sign| after_path(&self.path, sign, line.text));
        self.position = found.map_or(self.position, |(position, _)| position);
        self.held.push(line.hold());
    }

    fn show_under_heading(&mut self, out: &mut dyn Output) {
        for held in self.held.drain(..) {
            if !std::mem::replace(&mut self.has_heading, true) {
                out.keep(held.line().with(&self.path));
            }
            let start = if is_separator(&held) { 0 } else { self.path.len() + 1 };
            out.keep(held.line().with(&held.text[start..]));
        }
    }
}

impl Recogniser for Matches {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let path = path_of(line.text);
        let is_own = path == Some(&self.path[..]) || self.continues_as_context(line.text);
        if is_own && self.before.iter().all(is_separator) {
            std::mem::take(&mut self.before).iter().for_each(|separator| self.add(separator.line(), out));
            return self.add(line, out);
        }
        let Some((path, (position, _))) = path.and_then(|it| Some((it, after_path(it, b':', line.text)?)))
        else {
            self.before.push(line.hold());
            if self.before.len() > MOST_CONTEXT {
                self.flush(true, out);
            }
            return;
        };
        let leads_up = |(held, position): &(&Held, u64)| {
            after_path(path, b'-', &held.text).is_some_and(|(own, _)| own == *position)
        };
        let own = self.before.iter().rev().zip((0..position).rev()).take_while(leads_up).count();
        let context = self.before.split_off(self.before.len() - own);
        // The next file's name ends the heading.
        if self.before.iter().all(is_separator) && (self.has_heading || self.held.len() > 1) {
            self.show_under_heading(out);
        }
        self.flush(true, out);
        path.clone_into(&mut self.path);
        out.section(line.with(path));
        context.iter().for_each(|held| self.add(held.line(), out));
        self.add(line, out);
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.held.drain(..).chain(self.before.drain(..)).for_each(|held| out.keep(held.line()));
        self.has_heading = false;
    }
}
