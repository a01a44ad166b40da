//! The tests that `pytest -v` names as passed, in rows by file and class.

use crate::filter::formats::names::Row;
use crate::filter::passes::Passes;
use crate::filter::{Line, Output};

#[derive(Default)]
pub struct Passed {
    parent: Vec<u8>,
    row: Row,
    pub passes: Passes,
}

impl Passed {
    pub fn add(&mut self, test: Line, out: &mut dyn Output) {
        if self.passes.hides(test, out) {
            return;
        }
        let parameters = memchr::memchr(b'[', test.text).unwrap_or(test.text.len());
        let split = memchr::memmem::rfind(&test.text[..parameters], b"::");
        let Some(at) = split.filter(|_| !test.text.contains(&b' ')) else {
            self.end(out);
            return out.keep(test.with(&[b"PASSED ", test.text].concat()));
        };
        let parent = &test.text[..at];
        if parent != self.parent {
            self.end(out);
            parent.clone_into(&mut self.parent);
        }
        self.row.add(&[b"PASSED ", parent, b": "].concat(), test.with(&test.text[at + 2..]), out);
    }

    pub fn finish(&mut self, out: &mut dyn Output) {
        self.end(out);
        self.passes.finish(out);
    }

    pub fn end(&mut self, out: &mut dyn Output) {
        self.row.end(out);
    }
}
