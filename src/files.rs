//! Reads the files that people edit: rtk's own, and the settings of agents.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{Context, Error, Result};

const MAX_BYTES: u64 = 1 << 20;

/// JSON with comments and trailing commas, and nothing else that is loose.
pub const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// `None` where there is no file. A pipe or a device is not opened, so nothing waits.
pub fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let size = match fs::metadata(path) {
        Ok(meta) if !meta.is_file() => return Err(io::Error::other("not a regular file")),
        Ok(meta) if meta.len() > MAX_BYTES => return Err(io::Error::other("larger than the limit of 1 MiB")),
        Ok(meta) => meta.len(),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        // A folder on the way is closed to this user, so no file is known to be there.
        Err(_) if path.symlink_metadata().is_err() => return Ok(None),
        Err(error) => return Err(error),
    };
    let mut bytes = Vec::with_capacity(size as usize);
    File::open(path)?.take(size).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// UTF-8, or what a byte order mark says.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// A missing file is empty.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read(path).context(path.display())?.unwrap_or_default()))
}

/// `Null` when the file is missing, empty or all comments.
pub fn read_json(path: &Path) -> Result<Value> {
    jsonc_parser::parse_to_serde_value(&read_text(path)?, &JSONC)
        .map_err(|error| Fault::on_line(error.line_display(), error.kind()).in_file(path))
}

/// As JSON's values, which can be indexed without a check at each step.
pub fn read_toml(path: &Path) -> Result<Value> {
    let text = read_text(path)?;
    toml::from_str(&text).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        Fault::at_byte(text.as_bytes(), start, error.message()).in_file(path)
    })
}

/// The entries of a folder, in the order of their names.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

/// The files with this extension in a folder, or the path itself if it is a file.
pub fn with_extension(path: &Path, extension: &str) -> Vec<PathBuf> {
    let mut paths = entries(path);
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.extend(path.is_file().then(|| path.into()));
    paths
}

/// In hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Why a text cannot be read or edited. The caller knows which file it came from.
#[derive(Debug)]
pub struct Fault {
    pub line: Option<usize>,
    cause: String,
}

impl Fault {
    pub fn new(cause: impl Display) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    pub fn on_line(line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }

    pub fn at_byte(text: &[u8], offset: usize, cause: impl Display) -> Self {
        Self::on_line(1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count(), cause)
    }

    pub fn in_file(self, path: &Path) -> Error {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        Error::new(format!("{}{line}: {}", path.display(), self.cause.replace('\n', " ")))
    }
}
