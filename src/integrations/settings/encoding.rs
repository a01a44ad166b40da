//! A file's BOM and line ends, taken off before an edit and put back after it.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::{Fault, MAX_BYTES};
use crate::Result;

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

/// The file as stored, or `None` when it does not exist.
pub fn read(path: &Path) -> Result<Option<String>> {
    let bytes = match fs::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        Err(error) => Err(Fault::new(error)),
        Ok(meta) if !meta.is_file() => Err(Fault::new("not a regular file")),
        Ok(meta) if meta.len() > MAX_BYTES => {
            Err(Fault::new(format!("larger than {} MiB, the limit for settings", MAX_BYTES >> 20)))
        }
        Ok(_) => fs::read(path).map_err(Fault::new),
    };
    let text = bytes.and_then(|bytes| {
        String::from_utf8(bytes).map_err(|error| {
            Fault::at_byte(error.as_bytes(), error.utf8_error().valid_up_to(), "not UTF-8 text")
        })
    });
    text.map(Some).map_err(|fault| fault.in_file(path))
}
