//! A config file's text, and places in it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files;

#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn new(path: &Path, bytes: &[u8]) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), text: files::decode(bytes) })
    }

    pub fn at(self: &Arc<Self>, offset: usize) -> Place {
        Place { source: Arc::clone(self), offset }
    }
}

/// Shown as `file:line`.
#[derive(Clone)]
pub struct Place {
    pub source: Arc<Source>,
    offset: usize,
}

impl Place {
    pub fn line(&self) -> usize {
        self.source.text.bytes().take(self.offset).filter(|&byte| byte == b'\n').count() + 1
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.source.path.display(), self.line())
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A mistake in a config file.
#[derive(Clone, Debug)]
pub struct Problem {
    pub place: Place,
    pub cause: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.cause)
    }
}
