//! Edits of files that belong to the user: gathered in a [`Edits`], then shown as a diff or applied.

mod block;
mod commit;
mod encoding;
mod json;
mod plan;
mod receipts;
mod toml;
mod yaml;

use std::fmt::Display;
use std::path::Path;

pub use block::Markers;
pub use json::{Json, read_json};
pub use plan::Edits;
pub use receipts::sha256;
pub use toml::{Toml, read_toml};
pub use yaml::Yaml;

use crate::{Error, Result};

/// The most that a settings file may hold.
const MAX_BYTES: u64 = 16 << 20;

/// A text file with LF line ends and no BOM, or `None` when it does not exist.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    Ok(encoding::read(path)?.map(|stored| encoding::Encoding::split(&stored).1))
}

/// Why a text cannot be read or edited. The caller knows which file it came from.
#[derive(Debug)]
pub struct Fault {
    line: Option<usize>,
    cause: String,
}

impl Fault {
    pub fn new(cause: impl Display) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    fn on_line(line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }

    fn at_byte(text: &[u8], offset: usize, cause: impl Display) -> Self {
        Self::on_line(1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count(), cause)
    }

    fn in_file(self, path: &Path) -> Error {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        Error::new(format!("{}{line}: {}", path.display(), self.cause.replace('\n', " ")))
    }
}

/// What an edit of one file returns.
pub type Edited<T = ()> = std::result::Result<T, Fault>;
