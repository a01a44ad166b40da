//! Stores one stream while it is filtered, with secrets masked. Short output that is not cut never reaches the disk.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{FOLDER, HEADER, INDEX, OVERFLOW, RAW};
use crate::filter::{Archive, Span};
use crate::text::secrets::{self, Masker};
use crate::{config, paths};

const IN_MEMORY: usize = 1 << 20;
/// Past the size limit, the failures and the end each get this much.
const OVERFLOW_ROOM: usize = 256 * 1024;
const MOST_CUTS: usize = 10_000;

pub struct Writer {
    label: String,
    limits: config::Recall,
    /// The output so far, until there is a file.
    memory: Vec<u8>,
    stored: Option<Stored>,
    has_failed: bool,
    /// Whether a mark may name the entry. If not, it is removed at the end.
    is_wanted: bool,
    cuts: Vec<Span>,
    /// Bytes and complete lines before the limit.
    length: u64,
    lines: u64,
    overflow: Option<Overflow>,
}

struct Stored {
    id: String,
    path: PathBuf,
    file: File,
    masker: Masker,
}

impl Stored {
    fn write(&mut self, raw: &[u8]) -> io::Result<()> {
        self.file.write_all(&self.masker.feed(raw))
    }
}

#[derive(Default)]
struct Overflow {
    /// The latest reads, and the number of the line in which the first of them begins.
    end: VecDeque<Vec<u8>>,
    end_bytes: usize,
    end_starts_in: u64,
    has_lost: bool,
    failures: VecDeque<(u64, Vec<u8>)>,
    failure_bytes: usize,
}

impl Writer {
    pub fn new(label: &str) -> Self {
        let limits = config::get().recall.clone();
        Self {
            label: label.to_owned(),
            has_failed: !limits.enabled || limits.max_entries == 0 || limits.max_entry_bytes == 0,
            limits,
            memory: Vec::new(),
            stored: None,
            is_wanted: false,
            cuts: Vec::new(),
            length: 0,
            lines: 0,
            overflow: None,
        }
    }

    fn open(&mut self) {
        if self.stored.is_some() || self.has_failed {
            return;
        }
        let preferred = self.limits.directory.clone().or_else(paths::data_dir).map(|root| root.join(FOLDER));
        self.stored = preferred
            .and_then(|folder| self.create_in(&folder).ok())
            .or_else(|| self.create_in(&paths::create_in_temp(FOLDER).ok()?).ok());
        self.has_failed = self.stored.is_none();
        self.memory = Vec::new();
    }

    fn create_in(&self, folder: &Path) -> io::Result<Stored> {
        paths::create_private(folder)?;
        super::prune(folder, &self.limits);
        let id = crate::sys::random_name();
        let path = folder.join(&id).with_extension(RAW);
        let file = crate::sys::files::options().append(true).create_new(true).open(&path)?;
        // Where files cannot be locked, the entry merely lacks the protection of a running one.
        crate::sys::files::announce_writing(&file);
        let mut stored = Stored { id, path: path.clone(), file, masker: Masker::default() };
        let index =
            format!("{HEADER}\nlabel {}\nproject {}\n", self.label.replace('\n', " "), super::project());
        let written = add_to(&path, INDEX, index.as_bytes()).and_then(|()| stored.write(&self.memory));
        written.inspect_err(|_| super::remove(&path)).map(|()| stored)
    }

    fn store(&mut self, raw: &[u8]) {
        self.length += raw.len() as u64;
        self.lines += count_lines(raw);
        match &mut self.stored {
            Some(stored) => self.has_failed |= stored.write(raw).is_err(),
            None => self.memory.extend_from_slice(raw),
        }
        if self.memory.len() > IN_MEMORY {
            self.open();
        }
    }
}

impl Archive for Writer {
    fn append(&mut self, raw: &[u8]) -> bool {
        if self.has_failed {
            return false;
        }
        let room = usize::try_from(self.limits.max_entry_bytes - self.length).unwrap_or(usize::MAX);
        let (fits, rest) = raw.split_at(room.min(raw.len()));
        self.store(fits);
        if !rest.is_empty() {
            let end_starts_in = self.lines + 1;
            self.overflow.get_or_insert_with(|| Overflow { end_starts_in, ..Overflow::default() }).push(rest);
        }
        !self.has_failed
    }

    fn id(&mut self) -> Option<&str> {
        self.open();
        self.is_wanted = true;
        self.stored.as_ref().map(|stored| stored.id.as_str())
    }

    fn note_cut(&mut self, lines: Span) {
        let is_full = self.cuts.len() >= MOST_CUTS;
        match self.cuts.last_mut() {
            Some(last) if is_full || last.contains(lines.first - 1) || last.contains(lines.first) => {
                *last = lines.with(Some(*last))
            }
            _ => self.cuts.push(lines),
        }
    }

    fn preserve(&mut self, number: u64, text: &[u8]) {
        if let Some(overflow) = self.overflow.as_mut().filter(|_| number > self.lines + 1) {
            overflow.preserve(number, text);
        }
    }

    fn overflow(&self) -> Option<Span> {
        let overflow = self.overflow.as_ref().filter(|overflow| overflow.has_lost)?;
        Some(Span { first: self.lines + 1, last: overflow.end_starts_in })
    }

    fn discard(&mut self) {
        self.is_wanted = false;
    }

    fn close(&mut self) {
        let Some(mut stored) = self.stored.take() else { return };
        if !self.is_wanted {
            return super::remove(&stored.path);
        }
        // On a full disk these fail, and what the raw file holds can still be read.
        let _ = match self.overflow.take() {
            Some(overflow) if overflow.has_lost => add_to(&stored.path, OVERFLOW, &overflow.numbered()),
            Some(overflow) => {
                self.length += overflow.end_bytes as u64;
                overflow.end.iter().try_for_each(|raw| stored.write(raw))
            }
            None => Ok(()),
        };
        let _ = stored.file.write_all(&stored.masker.finish());
        let cuts: String = self.cuts.iter().map(|cut| format!("cut {} {}\n", cut.first, cut.last)).collect();
        let _ = add_to(&stored.path, INDEX, format!("{cuts}bytes {}\n", self.length).as_bytes());
        // Its age counts from its last mark, however long the tool was silent before it ended.
        let _ = stored.file.set_modified(SystemTime::now());
        let _ = stored.file.unlock();
    }
}

impl Overflow {
    fn push(&mut self, raw: &[u8]) {
        let mut spare = Vec::new();
        self.end_bytes += raw.len();
        while let Some(oldest) =
            self.end.pop_front_if(|oldest| self.end_bytes - oldest.len() >= OVERFLOW_ROOM)
        {
            self.end_bytes -= oldest.len();
            self.end_starts_in += count_lines(&oldest);
            (self.has_lost, spare) = (true, oldest);
        }
        raw.clone_into(&mut spare);
        self.end.push_back(spare);
    }

    /// When there are too many, those in the middle go.
    fn preserve(&mut self, number: u64, text: &[u8]) {
        let cost = |text: &[u8]| text.len() + size_of::<(u64, Vec<u8>)>();
        self.failure_bytes += cost(text);
        self.failures.push_back((number, secrets::mask(text)));
        if self.failure_bytes > OVERFLOW_ROOM {
            let quarter = self.failures.len() / 4;
            let middle = self.failures.drain(quarter..self.failures.len() - quarter);
            self.failure_bytes -= middle.map(|(_, text)| cost(&text)).sum::<usize>();
        }
    }

    fn numbered(&self) -> Vec<u8> {
        let end = secrets::mask(&self.end.iter().flatten().copied().collect::<Vec<u8>>());
        let end =
            (self.end_starts_in..).zip(end.strip_suffix(b"\n").unwrap_or(&end).split(|&byte| byte == b'\n'));
        let earlier = self.failures.iter().filter(|(number, _)| *number < self.end_starts_in);
        let lines = earlier.map(|(number, text)| (*number, text.as_slice())).chain(end);
        lines.flat_map(|(number, text)| [format!("{number}\t").as_bytes(), text, b"\n"].concat()).collect()
    }
}

fn count_lines(raw: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', raw).count() as u64
}

fn add_to(raw_file: &Path, extension: &str, bytes: &[u8]) -> io::Result<()> {
    crate::sys::files::options()
        .append(true)
        .create(true)
        .open(raw_file.with_extension(extension))?
        .write_all(bytes)
}
