//! What one conversation's model has been shown, as hashes of lines. It holds no text.
//!
//! One sparse file of a fixed size, so that a call costs the same however long the conversation is:
//!
//! ```text
//! header | the latest calls | a ring of the latest lines' hashes | where each run of lines was last seen
//! ```
//!
//! The index is only a hint: each run is compared with the ring before it counts.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{files, paths, sys};

pub const FOLDER: &str = "conversations";
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
const VERSION: u32 = 1;

/// A run is found by this many lines in a row.
pub const ANCHOR: usize = 3;
const CALLS: u32 = 1 << 12;
const RING: u32 = 1 << 18;
const SLOTS: u32 = 1 << 18;
/// A result with more lines is neither folded nor remembered.
pub const MOST_LINES: usize = 1 << 13;

// Where each part starts, in words of four bytes.
const CALLS_AT: u32 = 4;
const RING_AT: u32 = CALLS_AT + CALLS * Shown::WORDS;
const INDEX_AT: u32 = RING_AT + RING + MOST_LINES as u32;
const END: u32 = INDEX_AT + SLOTS * 2;
const _: () = assert!(END * 4 <= 4_000_000);

/// The hashes that tell one call from another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shown {
    /// Of the agent's name for the call.
    pub id: u32,
    pub label: u32,
    pub command: u32,
}

impl Shown {
    const WORDS: u32 = 5;
}

/// Lines of a result that an earlier one showed, in the same order.
pub struct Run {
    pub lines: Range<usize>,
    /// Whether the earlier result began, and ended, with them.
    pub was_first: bool,
    pub was_last: bool,
    pub by: Shown,
    /// 1 for the result just before.
    pub results_ago: u32,
}

pub fn hash(value: impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as u32
}

/// Locked for as long as it lives.
pub struct Conversation {
    file: File,
    calls: u32,
    /// How many places of the ring have ever been filled.
    lines: u32,
}

impl Conversation {
    pub fn open(name: &str) -> io::Result<Self> {
        let open_in = |folder: PathBuf| {
            let path = folder.join(file_name(name));
            if !path.exists() || is_stale(&path) {
                prune();
            }
            sys::files::create_private(&folder)?;
            Self::in_file(sys::files::options().read(true).write(true).create(true).open(path)?)
        };
        let in_home = paths::data_dir().ok_or(io::ErrorKind::NotFound.into());
        in_home
            .and_then(|data| open_in(data.join(FOLDER)))
            .or_else(|_| open_in(paths::create_in_temp(FOLDER)?))
    }

    pub fn in_file(file: File) -> io::Result<Self> {
        file.lock()?;
        let is_whole = file.metadata()?.len() == u64::from(END) * 4;
        let mut opened = Self { file, calls: 0, lines: 0 };
        match opened.read(0, 3).as_deref() {
            Ok(&[VERSION, calls, lines]) if is_whole && calls.max(lines) < u32::MAX / 2 => {
                (opened.calls, opened.lines) = (calls, lines)
            }
            _ => opened.file.set_len(0).and_then(|()| opened.file.set_len(u64::from(END) * 4))?,
        }
        Ok(opened)
    }

    /// The runs among `lines` that were shown by a call which `is_held` accepts. They do not overlap.
    pub fn runs(&mut self, lines: &[u32], is_held: impl Fn(&Shown) -> bool) -> io::Result<Vec<Run>> {
        let (mut runs, mut at) = (Vec::<Run>::new(), 0);
        let mut earlier: Option<(u32, Shown, Vec<u32>)> = None;
        while let Some(anchor) = lines.get(at..at + ANCHOR) {
            let slot = self.read(slot_of(anchor), 2)?;
            let (call, line) = (slot[0] >> 16 | slot[1] & 0xffff_0000, slot[0] as usize & 0xffff);
            if slot[1] & 0xffff == tag_of(anchor) && earlier.as_ref().is_none_or(|it| it.0 != call) {
                earlier = self.call(call)?.map(|(shown, lines)| (call, shown, lines));
            }
            let found = earlier.as_ref().filter(|(known, by, old)| {
                *known == call && old.get(line..line + ANCHOR) == Some(anchor) && is_held(by)
            });
            let Some((_, by, old)) = found else {
                at += 1;
                continue;
            };
            let free = &lines[runs.last().map_or(0, |run| run.lines.end)..at];
            let back = free.iter().rev().zip(old[..line].iter().rev()).take_while(|(a, b)| a == b).count();
            let ahead = lines[at..].iter().zip(&old[line..]).take_while(|(a, b)| a == b).count();
            runs.push(Run {
                lines: at - back..at + ahead,
                was_first: back == line,
                was_last: line + ahead == old.len(),
                by: *by,
                results_ago: self.calls - call,
            });
            at += ahead;
        }
        Ok(runs)
    }

    /// Counts a result, and remembers these lines of it.
    pub fn add(&mut self, by: Shown, lines: &[u32]) -> io::Result<()> {
        let (call, start, count) = (self.calls, self.lines, lines.len() as u32);
        (self.calls, self.lines) = (call + 1, start + count);
        // First, so that a call which is killed here has given up the places that it writes over.
        self.write(0, &[VERSION, self.calls, self.lines])?;
        self.write(CALLS_AT + call % CALLS * Shown::WORDS, &[0; Shown::WORDS as usize])?;
        // The ring has room after its end, so that no call's lines are split.
        self.write(RING_AT + start % RING, lines)?;
        for (line, anchor) in (0..).zip(lines.windows(ANCHOR)) {
            self.write(slot_of(anchor), &[call << 16 | line, call & 0xffff_0000 | tag_of(anchor)])?;
        }
        self.write(CALLS_AT + call % CALLS * Shown::WORDS, &[start, count, by.id, by.label, by.command])
    }

    /// `None` once later calls have taken its place.
    fn call(&mut self, call: u32) -> io::Result<Option<(Shown, Vec<u32>)>> {
        let entry = self.read(CALLS_AT + call % CALLS * Shown::WORDS, Shown::WORDS)?;
        let [start, count, id, label, command] = entry[..] else { return Ok(None) };
        let is_kept = (1..=CALLS).contains(&self.calls.wrapping_sub(call))
            && self.lines.wrapping_sub(start) <= RING - MOST_LINES as u32
            && count as usize <= MOST_LINES;
        is_kept
            .then(|| Ok((Shown { id, label, command }, self.read(RING_AT + start % RING, count)?)))
            .transpose()
    }

    fn read(&mut self, at: u32, count: u32) -> io::Result<Vec<u32>> {
        let mut bytes = vec![0; count as usize * 4];
        self.file.seek(SeekFrom::Start(u64::from(at) * 4))?;
        self.file.read_exact(&mut bytes)?;
        Ok(bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect())
    }

    fn write(&mut self, at: u32, words: &[u32]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(u64::from(at) * 4))?;
        self.file.write_all(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
    }
}

fn slot_of(anchor: &[u32]) -> u32 {
    INDEX_AT + hash(anchor) % SLOTS * 2
}

/// Spares the reading of a call whose slot another run has taken.
fn tag_of(anchor: &[u32]) -> u32 {
    (anchor[0] ^ anchor[ANCHOR - 1] >> 16) & 0xffff | 1
}

fn file_name(conversation: &str) -> String {
    files::sha256(conversation.as_bytes())
}

fn is_stale(path: &Path) -> bool {
    path.metadata()
        .and_then(|file| file.modified())
        .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LIFETIME))
}

/// Deletes the conversations that have been silent for a day.
pub fn prune() {
    let all = paths::stored(FOLDER).flat_map(fs::read_dir).flatten().flatten().map(|file| file.path());
    all.filter(|path| is_stale(path)).for_each(|path| drop(fs::remove_file(path)));
}
