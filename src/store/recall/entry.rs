//! Finds and reads a stored entry. A damaged index costs only the label and the list of cuts.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::{INDEX, OVERFLOW, RAW};
use crate::filter::Span;
use crate::{Context, Result, config};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// For an entry that names no project: it was stored with the promise of this many days.
const FORMER_RETENTION_DAYS: u64 = 30;

pub struct Entry {
    pub id: String,
    pub time: SystemTime,
    pub bytes: u64,
    path: PathBuf,
}

impl Entry {
    /// Newest first.
    pub(super) fn all_in(folder: &Path) -> Vec<Self> {
        let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path());
        let mut entries: Vec<_> = paths
            .filter(|path| path.extension().is_some_and(|extension| extension == RAW))
            .filter_map(|path| {
                let (id, metadata) = (path.file_stem()?.to_str()?.to_owned(), path.metadata().ok()?);
                metadata.is_file().then_some(Self {
                    id,
                    time: metadata.modified().ok()?,
                    bytes: metadata.len(),
                    path,
                })
            })
            .collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.time));
        entries
    }

    fn index(&self, key: &str) -> Vec<String> {
        let index = fs::read(self.path.with_extension(INDEX)).unwrap_or_default();
        let index = String::from_utf8_lossy(&index);
        index.lines().filter_map(|line| Some(line.strip_prefix(key)?.strip_prefix(' ')?.to_owned())).collect()
    }

    /// The tool and its subcommand.
    pub fn label(&self) -> String {
        self.index("label").pop().unwrap_or_default()
    }

    pub(super) fn project(&self) -> Option<String> {
        self.index("project").pop()
    }

    /// Empty when the command was killed before they were written.
    pub(super) fn cuts(&self) -> Vec<Span> {
        let parse = |text: &String| {
            let (first, last) = text.split_once(' ')?;
            Some(Span { first: first.parse().ok()?, last: last.parse().ok()? })
        };
        self.index("cut").iter().filter_map(parse).collect()
    }

    /// Its raw file is shorter than it was written.
    pub(super) fn is_truncated(&self) -> bool {
        let written = self.index("bytes").pop().and_then(|bytes| bytes.parse().ok());
        self.bytes < written.unwrap_or(1)
    }

    /// Its writer holds a lock on it, which ends with the process however that ends.
    pub(super) fn is_running(&self) -> bool {
        crate::sys::files::is_being_written(&self.path)
    }

    pub(super) fn has_expired(&self, limits: &config::Recall) -> bool {
        let is_older = |days: u64| self.time.elapsed().is_ok_and(|age| age.as_secs() / DAY.as_secs() >= days);
        is_older(limits.days())
            && (limits.retention_days.is_some()
                || is_older(FORMER_RETENTION_DAYS)
                || self.project().is_some())
    }

    /// False while its command runs: a mark may name it yet.
    pub(super) fn remove(&self) -> bool {
        let is_done = !self.is_running();
        if is_done {
            super::remove(&self.path);
        }
        is_done
    }

    /// Each line with its number and its newline. Numbers jump where the size limit has lost lines.
    pub(super) fn lines(&self) -> Result<impl Iterator<Item = (u64, Vec<u8>)>> {
        let raw = File::open(&self.path).context(format_args!("cannot read `{}`", self.path.display()))?;
        let overflow = File::open(self.path.with_extension(OVERFLOW)).into_iter().flat_map(lines_of);
        let overflow = overflow.filter_map(|line| {
            let tab = memchr::memchr(b'\t', &line)?;
            Some((str::from_utf8(&line[..tab]).ok()?.parse().ok()?, line[tab + 1..].to_vec()))
        });
        Ok((1..).zip(lines_of(raw)).chain(overflow))
    }
}

fn lines_of(file: File) -> impl Iterator<Item = Vec<u8>> {
    let mut reader = BufReader::new(file);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        reader.read_until(b'\n', &mut line).ok().filter(|&length| length > 0).map(|_| line)
    })
}
