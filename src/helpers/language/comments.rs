//! Follows a file line by line, to tell which lines hold nothing but a comment. In doubt, a line stays.

use std::collections::VecDeque;

use super::Language;
use super::strings::{self, Opening, Quote};

enum Open {
    Text(Quote),
    /// Code within a string, up to the second of these brackets.
    Code([u8; 2]),
    /// A `/* */` that is documentation or follows code is kept.
    Block {
        is_kept: bool,
    },
}

pub struct Comments {
    language: &'static Language,
    open: Vec<Open>,
    /// The words that will end the here-documents that have begun.
    documents: VecDeque<Vec<u8>>,
    /// The line before ended in a backslash.
    is_continued: bool,
    /// A line came in part, so what is open is unknown from there on.
    is_lost: bool,
}

impl Comments {
    pub fn new(language: &'static Language) -> Self {
        Self { language, open: Vec::new(), documents: VecDeque::new(), is_continued: false, is_lost: false }
    }

    /// Blank lines count as comments. Documentation and directives (`///`, `#!`, `//go:`) do not.
    pub fn is_comment(&mut self, line: &[u8]) -> bool {
        let Some(marker) = self.language.comment.filter(|_| !self.is_lost) else { return false };
        self.is_lost = !line.ends_with(b"\n");
        let line = line.trim_ascii();
        if let Some(end) = self.documents.front() {
            let rest = line.strip_prefix(&end[..]);
            // PHP's statement goes on after the word.
            let is_php_end =
                |rest: &[u8]| marker == "//" && rest.first().is_some_and(|it| b";,)".contains(it));
            if rest.is_some_and(|rest| rest.is_empty() || is_php_end(rest)) {
                self.documents.pop_front();
            }
            return false;
        }
        let was_continued = std::mem::replace(&mut self.is_continued, line.ends_with(b"\\"));
        let in_text = self.open.iter().any(|open| !matches!(open, Open::Block { is_kept: false }));
        let has_code = self.scan(line, marker.as_bytes());
        if !self.is_continued {
            self.open.pop_if(|open| matches!(open, Open::Text(quote) if !quote.spans_lines));
        }
        !(has_code || in_text || was_continued || self.is_continued)
    }

    /// Whether the line has anything to keep.
    fn scan(&mut self, line: &[u8], marker: &[u8]) -> bool {
        let (mut at, mut has_code) = (0, false);
        while let rest @ [first, ..] = &line[at.min(line.len())..] {
            let starts_block = marker == b"//" && rest.starts_with(b"/*");
            at += match self.open.last() {
                Some(Open::Text(_)) => self.in_text(rest),
                Some(Open::Block { .. }) if rest.starts_with(b"*/") => self.close(2),
                Some(&Open::Block { is_kept }) if starts_block && self.language.nests_comments() => {
                    self.enter(Open::Block { is_kept }, 2)
                }
                Some(Open::Block { .. }) => 1,
                _ if starts_block => {
                    has_code |= rest.starts_with(b"/**") || rest.starts_with(b"/*!");
                    self.enter(Open::Block { is_kept: has_code }, 2)
                }
                _ if rest.starts_with(marker) && self.language.may_start_comment(&line[..at]) => {
                    let text = &rest[marker.len()..];
                    let directives = ["!", "/", "{", "go:", " @ts-"];
                    return has_code || directives.iter().any(|start| text.starts_with(start.as_bytes()));
                }
                _ => {
                    has_code |= !first.is_ascii_whitespace();
                    self.in_code(&line[..at], rest)
                }
            };
        }
        has_code
    }

    /// This and the following give the number of bytes that they have read.
    fn in_text(&mut self, rest: &[u8]) -> usize {
        let Some(Open::Text(quote)) = self.open.last() else { return 1 };
        if quote.escape == Some(rest[0]) && (rest[0] == b'\\' || rest.get(1) == Some(&rest[0])) {
            2
        } else if rest.starts_with(&quote.end) {
            self.close(quote.end.len())
        } else if let Some(start) = quote.code.filter(|start| rest.starts_with(start)) {
            self.enter(Open::Code(if start[1] == b'(' { *b"()" } else { *b"{}" }), 2)
        } else if quote.nests == Some(rest[0]) {
            self.enter(Open::Text(quote.clone()), 1)
        } else {
            1
        }
    }

    fn in_code(&mut self, before: &[u8], rest: &[u8]) -> usize {
        match (strings::opening(self.language, before, rest), self.open.last()) {
            (Some((Opening::Text(quote), length)), _) => self.enter(Open::Text(quote), length),
            (Some((Opening::Document(end), length)), _) => {
                self.documents.push_back(end);
                length
            }
            (Some((Opening::Literal, length)), _) => length,
            (None, Some(&Open::Code(pair))) if rest[0] == pair[0] => self.enter(Open::Code(pair), 1),
            (None, Some(Open::Code(pair))) if rest[0] == pair[1] => self.close(1),
            (None, _) => 1,
        }
    }

    fn enter(&mut self, open: Open, length: usize) -> usize {
        self.open.push(open);
        length
    }

    fn close(&mut self, length: usize) -> usize {
        self.open.pop();
        length
    }
}
