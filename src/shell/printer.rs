//! Writes a result for whoever reads it.

use std::borrow::Cow;
use std::io::{self, Write};
use std::time::Duration;

use super::Name;
use super::excerpt::Excerpt;
use super::held::Held;
use super::wire::{Outcome, Readers};
use crate::Exit;
use crate::bash::Dialect;
use crate::reader::{self, Reader};
use crate::sys::streams::{STDERR, STDOUT, Stream};

pub struct Printer {
    pub readers: Readers,
    /// Where rtk's own lines go, and whether that is at the start of a line.
    own: Stream,
    is_mid_line: bool,
    is_one_file: bool,
    /// An agent's plugin gets no more than the agent will show.
    excerpt: Option<Excerpt>,
    is_cut_mid_line: bool,
    held: Option<Held>,
}

impl Printer {
    /// As for a typed `rtk git status`, an unknown reader is taken for the model.
    pub fn new(for_model: bool, disabled: bool) -> Self {
        let is_one_file = STDOUT.identity() == STDERR.identity();
        let is_exact = |fd| !for_model && reader::judge(fd) == Reader::Program;
        let exact_stdout = is_exact(STDOUT);
        let exact_stderr = if is_one_file { exact_stdout } else { is_exact(STDERR) };
        let merged = is_one_file || !(exact_stdout || exact_stderr);
        Self {
            readers: Readers { merged, exact_stdout, exact_stderr, compact: !exact_stdout && !disabled },
            own: if exact_stdout { STDERR } else { STDOUT },
            is_mid_line: false,
            is_one_file,
            excerpt: for_model.then(Excerpt::new),
            is_cut_mid_line: false,
            held: None,
        }
    }

    /// Where the model reads it all, the output of `command` is compacted as a whole result.
    pub fn expect(&mut self, command: &[u8], shell: Dialect) {
        let is_person = STDOUT.is_terminal() && !reader::is_model(STDOUT);
        self.held = (self.readers.compact && self.readers.merged && !is_person)
            .then(|| Held::of(command, shell))
            .flatten();
    }

    pub fn output(&mut self, fd: Stream, bytes: &[u8]) -> io::Result<()> {
        match self.held.as_mut().map(|held| held.push(bytes)) {
            Some(ready) => self.write(STDOUT, &ready),
            None => self.write(fd, bytes),
        }
    }

    /// How long until `release` must be called, though no more output comes.
    pub fn patience(&self) -> Option<Duration> {
        self.held.as_ref()?.patience()
    }

    pub fn release(&mut self, is_quiet: bool) -> io::Result<()> {
        let ready = self.held.as_mut().map(|held| held.release(is_quiet)).unwrap_or_default();
        self.write(STDOUT, &ready)
    }

    pub fn write(&mut self, mut fd: Stream, mut bytes: &[u8]) -> io::Result<()> {
        if fd == self.own || self.is_one_file {
            self.is_mid_line = bytes.last().map_or(self.is_mid_line, |&last| last != b'\n');
        }
        if let Some(excerpt) = &mut self.excerpt {
            bytes = excerpt.push(bytes);
            self.is_cut_mid_line = bytes.last().map_or(self.is_cut_mid_line, |&last| last != b'\n');
        }
        fd.write_all(bytes)
    }

    pub fn note(&mut self, text: &str) {
        let _ = self.release(true);
        self.line(&format!("[rtk] {text}"));
    }

    pub fn status(&mut self, name: &Name, Outcome { code, cwd }: &Outcome) {
        if let Some(held) = self.held.take() {
            let _ = self.write(STDOUT, &held.finish(Exit::Code(*code as u32)));
        }
        if let Some((mark, end)) = self.excerpt.take().map(Excerpt::finish) {
            self.is_mid_line = self.is_cut_mid_line;
            mark.iter().for_each(|mark| self.note(mark));
            let _ = self.write(STDOUT, &end);
        }
        self.line(&format!("[ocps] shell={name} ok={} code={code} cwd={cwd}", *code == 0));
    }

    /// The command has run whether or not this arrives, and its status is what counts.
    fn line(&mut self, text: &str) {
        let start = if self.is_mid_line { "\n" } else { "" };
        let _ = self.write(self.own, format!("{start}{}\n", visible(text).replace('\n', "␊")).as_bytes());
    }
}

/// `text` with pictures for the characters that would control a terminal. Newlines and tabs stay.
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| c.is_control() && c != '\n' && c != '\t';
    let picture = |c| match c {
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32),
        '\x7f' => Some('␡'),
        _ => None,
    };
    if !text.contains(is_active) {
        return text.into();
    }
    let text = text.replace("\r\n", "\n");
    text.chars()
        .map(|c| if is_active(c) { picture(c).unwrap_or(char::REPLACEMENT_CHARACTER) } else { c })
        .collect()
}
