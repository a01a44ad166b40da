//! A file, or standard input, read in pieces of bounded size.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;

use tempfile::SpooledTempFile;

use crate::call::quote;
use crate::filter::{Archive, Span};
use crate::store::recall;
use crate::{Context, Error, Result};

const PIECE: u64 = 64 << 10;
const IN_MEMORY: usize = 8 << 20;
const MOST_COPIED: u64 = 1 << 30;

pub trait Rereadable: Read + Seek {}
impl<T: Read + Seek> Rereadable for T {}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn cannot_read(path: &Path) -> String {
    if is_stdin(path) {
        "cannot read standard input".into()
    } else {
        format!("cannot read `{}`", path.display())
    }
}

/// `-` is standard input.
pub fn open(path: &Path) -> Result<File> {
    let file = if is_stdin(path) {
        crate::sys::streams::STDIN.duplicate().map(File::from)
    } else {
        File::open(path)
    };
    let file = file.context(cannot_read(path))?;
    if file.metadata().is_ok_and(|meta| meta.is_dir()) {
        return Err(Error::new(format!("{}: it is a folder", cannot_read(path))));
    }
    Ok(file)
}

/// Whether reading `path` again gives the same bytes, so that a cut can point at it.
pub fn stays(path: &Path) -> bool {
    !is_stdin(path) && path.is_file() && !path.starts_with("/dev") && !path.starts_with("/proc")
}

/// For two passes. What can be read only once is copied first, to a temp file if it is long.
pub fn open_rereadable(path: &Path) -> Result<Box<dyn Rereadable>> {
    let file = open(path)?;
    if stays(path) {
        return Ok(Box::new(file));
    }
    let mut copy = SpooledTempFile::new(IN_MEMORY);
    if io::copy(&mut file.take(MOST_COPIED + 1), &mut copy).context(cannot_read(path))? > MOST_COPIED {
        let error = Error::new(format!("{}: it is over the limit of 1 GiB", cannot_read(path)));
        return Err(error.hint("give a regular file, which has no limit"));
    }
    copy.rewind().context(cannot_read(path))?;
    Ok(Box::new(copy))
}

/// A line, or a part of a very long one.
pub struct Piece<'a> {
    pub bytes: &'a [u8],
    /// From 1.
    pub line: u64,
    pub starts_line: bool,
    /// The next piece may have to be waited for.
    pub last_for_now: bool,
}

pub struct Pieces<R> {
    reader: BufReader<R>,
    buffer: Vec<u8>,
    line: u64,
}

impl<R: Read> Pieces<R> {
    pub fn new(reader: R) -> Self {
        Self { reader: BufReader::with_capacity(PIECE as usize, reader), buffer: Vec::new(), line: 0 }
    }

    pub fn read(&mut self) -> io::Result<Option<Piece<'_>>> {
        let starts_line = self.buffer.last().is_none_or(|last| *last == b'\n');
        self.buffer.clear();
        if (&mut self.reader).take(PIECE).read_until(b'\n', &mut self.buffer)? == 0 {
            return Ok(None);
        }
        self.line += u64::from(starts_line);
        let last_for_now = !self.reader.buffer().contains(&b'\n');
        Ok(Some(Piece { bytes: &self.buffer, line: self.line, starts_line, last_for_now }))
    }
}

/// The command that shows all of `source` again. `None` when there is none, so nothing may be cut.
pub fn way_back(path: &Path, label: &str, source: &mut dyn Rereadable) -> io::Result<Option<String>> {
    if let Some(name) = path.to_str().filter(|_| stays(path)) {
        return Ok(Some(format!(
            "rtk read {}{}",
            if name.starts_with('-') { "./" } else { "" },
            quote(name)
        )));
    }
    let (mut store, mut buffer) = (recall::Writer::new(label), vec![0; PIECE as usize]);
    let mut stored = true;
    source.rewind()?;
    while stored && let length @ 1.. = source.read(&mut buffer)? {
        stored = store.append(&buffer[..length]);
    }
    let rest = store.overflow().map_or(" --full".into(), |Span { first, last }| {
        format!("; lines {first}-{last} are past the store's limit and cannot be recalled")
    });
    let command = stored.then(|| store.id().map(|id| format!("rtk recall {id}{rest}"))).flatten();
    store.close();
    source.rewind().map(|()| command)
}
