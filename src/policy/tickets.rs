//! Small files that let something happen once, for a short time.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::sys::{self, process};
use crate::{files, paths};

const VERSION: u32 = 1;
/// No ticket lasts longer, so older files are litter.
const LONGEST: Duration = Duration::from_secs(12 * 3600);

#[derive(Serialize, Deserialize)]
pub struct Ticket {
    version: u32,
    /// Tells this ticket from a later one of the same name.
    pub nonce: String,
    /// Seconds since 1970.
    expires: u64,
    /// What it is for.
    pub subject: String,
    /// The children of one process may all use it, as in a loop.
    pub repeats: bool,
}

impl Ticket {
    pub fn new(subject: &str, lifetime: Duration) -> Self {
        Self {
            version: VERSION,
            nonce: [(); 4].map(|()| sys::random_name()).concat(),
            expires: now() + lifetime.as_secs(),
            subject: subject.into(),
            repeats: false,
        }
    }

    /// `None` unless the file holds a ticket that is still valid.
    pub fn read(path: &Path) -> Option<Self> {
        let ticket: Self = serde_json::from_slice(&files::read(path).ok()??).ok()?;
        let is_sound = ticket.version == VERSION && is_name(&ticket.nonce);
        (is_sound && now() < ticket.expires).then_some(ticket)
    }

    pub fn write(&self, folder: &Path, name: &str) -> io::Result<()> {
        paths::create_private(folder)?;
        sweep(folder);
        paths::write_atomically(&folder.join(name), &serde_json::to_vec(self)?, None).map(drop)
    }

    /// Uses the ticket at `path` up. Of several processes that try at once, one succeeds.
    pub fn spend(&self, path: &Path) -> bool {
        let mut marks = paths::stored("spent").map(|folder| folder.join(&self.nonce));
        if let Some(holder) = marks.find_map(|mark| fs::read_to_string(mark).ok()) {
            return self.repeats && holder == process::parent().to_string();
        }
        if !self.repeats {
            match fs::remove_file(path) {
                Ok(()) => return true,
                Err(error) if error.kind() == ErrorKind::NotFound => return false,
                // An agent's sandbox can read the data folder, but write only the temp folder.
                Err(_) => {}
            }
        }
        match paths::create_in_temp("spent").and_then(|folder| self.mark(folder)) {
            Ok(()) => true,
            Err(error) => self.repeats && error.kind() == ErrorKind::AlreadyExists,
        }
    }

    fn mark(&self, folder: PathBuf) -> io::Result<()> {
        sweep(&folder);
        let mut mark = tempfile::NamedTempFile::new_in(&folder)?;
        mark.write_all(process::parent().to_string().as_bytes())?;
        mark.persist_noclobber(folder.join(&self.nonce)).map(|_: File| ()).map_err(Into::into)
    }
}

/// Whether text from outside is safe as a ticket's file name.
pub fn is_name(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|meta| meta.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > LONGEST) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
