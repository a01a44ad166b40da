//! A file's BOM and line ends, taken off before an edit and put back after it.

use std::path::Path;

use crate::files::{self, Fault};
use crate::{Context, Result};

const BOM: char = '\u{feff}';

#[derive(Clone, Copy)]
pub struct Encoding {
    bom: bool,
    crlf: bool,
}

impl Encoding {
    /// A file with mixed line ends keeps each as it is.
    pub fn split(stored: &str) -> (Self, String) {
        let text = stored.strip_prefix(BOM).unwrap_or(stored);
        let crlf = text.contains("\r\n") && text.matches("\r\n").count() == text.matches('\n').count();
        let encoding = Self { bom: text.len() < stored.len(), crlf };
        (encoding, if crlf { text.replace("\r\n", "\n") } else { text.to_owned() })
    }

    pub fn join(self, text: &str) -> String {
        let text = if self.crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
        if self.bom { format!("{BOM}{text}") } else { text }
    }
}

/// The file as stored, or `None` when it does not exist. Only UTF-8 can be written back as it was.
pub fn read(path: &Path) -> Result<Option<String>> {
    let text = files::read(path).context(path.display())?.map(String::from_utf8).transpose();
    text.map_err(|error| {
        Fault::at_byte(error.as_bytes(), error.utf8_error().valid_up_to(), "not UTF-8 text").in_file(path)
    })
}
