//! `path:line:text` from grep or ripgrep, under ripgrep's own headings where a file has several lines.

use crate::filter::{Held, Line, Output, Recogniser};

/// Only a minified or generated file has a longer line. Prose and JSON reach a few thousand bytes, and the
/// match may be anywhere in them.
const LONGEST_LINE: usize = 8000;
const SHOWN_OF_LONG: usize = 400;
const MOST_CONTEXT: usize = 200;

#[derive(Default)]
pub struct Matches {
    path: Vec<u8>,
    /// The file's first line, until a second one earns it a heading.
    first: Option<Held>,
    has_heading: bool,
    /// Lines that may be context of the next match.
    before: Vec<Held>,
}

/// What follows `path` in a match (`:12:text`) or in a line of context (`-12-text`), less the first sign.
fn after_path<'a>(path: &[u8], text: &'a [u8]) -> Option<&'a [u8]> {
    let (sign, rest) = text.strip_prefix(path)?.split_first().filter(|(sign, _)| b":-".contains(sign))?;
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (!path.is_empty() && digits > 0 && rest.get(digits) == Some(sign)).then_some(rest)
}

fn path_of(text: &[u8]) -> Option<&[u8]> {
    let path = &text[..memchr::memchr(b':', text)?];
    // `12:34:56 text` from a single file, or the context line `a.py-12-x:3:y`.
    let is_number = path.iter().all(u8::is_ascii_digit);
    let may_be_context = (0..path.len()).any(|at| at > 0 && after_path(&path[..at], path).is_some());
    let is_numbered_context =
        path.split(|&byte| byte == b'-').next().is_some_and(|it| it.iter().all(u8::is_ascii_digit));
    (!is_number && !may_be_context && !is_numbered_context && after_path(path, text).is_some())
        .then_some(path)
}

fn keep_clipped(line: Line, out: &mut dyn Output) {
    if line.text.len() <= LONGEST_LINE || !out.hide(line.number) {
        return out.keep(line);
    }
    let end = crate::text::utf8::prefix(line.text, SHOWN_OF_LONG).len();
    out.keep(
        line.with(&[&line.text[..end], format!(" [+{} bytes]", line.text.len() - end).as_bytes()].concat()),
    );
}

impl Matches {
    fn add(&mut self, line: Line, out: &mut dyn Output) {
        if !self.has_heading {
            let Some(first) = self.first.take() else { return self.first = Some(line.hold()) };
            out.keep(first.line().with(&self.path));
            self.has_heading = true;
            self.add(first.line(), out);
        }
        keep_clipped(line.with(after_path(&self.path, line.text).unwrap_or(line.text)), out);
    }

    fn end_file(&mut self, out: &mut dyn Output) {
        self.first.take().inspect(|first| keep_clipped(first.line(), out));
        self.has_heading = false;
    }
}

impl Recogniser for Matches {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let is_separator = |held: &Held| held.text == b"--";
        if after_path(&self.path, line.text).is_some() && self.before.iter().all(is_separator) {
            std::mem::take(&mut self.before).iter().for_each(|separator| self.add(separator.line(), out));
            return self.add(line, out);
        }
        let Some(path) = path_of(line.text) else {
            self.before.push(line.hold());
            if self.before.len() > MOST_CONTEXT {
                self.flush(true, out);
            }
            return;
        };
        let own = self.before.iter().rev().take_while(|held| after_path(path, &held.text).is_some()).count();
        let context = self.before.split_off(self.before.len() - own);
        self.flush(true, out);
        path.clone_into(&mut self.path);
        out.section(line.with(path));
        context.iter().for_each(|held| self.add(held.line(), out));
        self.add(line, out);
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.end_file(out);
        self.before.drain(..).for_each(|held| keep_clipped(held.line(), out));
    }
}
