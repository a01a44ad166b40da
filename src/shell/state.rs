//! `<session>.json`: what the dock, `rtk shell list` and `rtk shell log` show.
//! `docs/reference/shell-files.md` has the format.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::ending::Ending;
use super::folder::Folder;
use super::{Kind, Name};
use crate::files::sha256;
use crate::sys::{Moment, Pid, files};
use crate::{Error, Result};

const VERSION: u64 = 1;
/// A shell's history is cut to whichever of these comes first.
const KEPT_COMMANDS: usize = 50;
const KEPT_BYTES: usize = 100_000;
/// The file is written whole for every change, so many shells share this.
const KEPT_IN_SESSION: usize = 400_000;
const KEPT_ENDED_SHELLS: usize = 20;
const MOST_NOTES: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    version: u64,
    pub session: Name,
    pub supervisor: Option<Pid>,
    /// The shell that last began a command.
    pub current: Option<Name>,
    pub shells: Vec<Shell>,
    pub(super) inbox: BTreeMap<Name, Cursor>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Shell {
    pub name: Name,
    pub shell: Kind,
    pub alive: bool,
    pub running: bool,
    pub pid: Option<Pid>,
    /// Tells the shell from a later process with its pid.
    pub(super) pid_start: Option<Moment>,
    pub cwd: String,
    /// For a `cwd` that is not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    exact_cwd: Option<OsString>,
    /// Where the shell was last called from.
    #[serde(skip_serializing_if = "Option::is_none")]
    caller_cwd: Option<ExactPath>,
    pub(super) ended: Option<Ending>,
    /// The exports whose values are not stored.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) withheld: Vec<String>,
    pub history: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub command: String,
    pub source: Source,
    /// Milliseconds since 1970.
    pub started_at: u64,
    /// The end of it, with secrets masked.
    pub output: String,
    pub truncated: bool,
    pub notes: Vec<String>,
    /// `None` while the command runs, and for good if its supervisor was killed.
    pub code: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// `rtk shell run`.
    Agent,
    /// `rtk shell send`, or the inbox.
    User,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum ExactPath {
    Text(String),
    Bytes(OsString),
}

/// How much of an inbox has been taken. The hash shows when the file has been replaced.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Cursor {
    pub bytes: usize,
    sha256: String,
}

impl Cursor {
    pub fn after(taken: &[u8]) -> Self {
        Self { bytes: taken.len(), sha256: sha256(taken) }
    }
}

impl State {
    /// A file that is missing or damaged counts as empty: it holds nothing that cannot be done without.
    pub(super) fn load(folder: &Folder) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        let bytes = fs::read(folder.state()).unwrap_or_default();
        if serde_json::from_slice(&bytes).is_ok_and(|Versioned { version }| version > VERSION) {
            let error = Error::new(format!("`{}` was written by a newer rtk", folder.state().display()));
            return Err(error.hint("upgrade rtk, or delete the file"));
        }
        Ok(serde_json::from_slice(&bytes).unwrap_or_else(|_| Self::new(folder.session.clone())))
    }

    pub(super) fn new(session: Name) -> Self {
        Self {
            version: VERSION,
            session,
            supervisor: None,
            current: None,
            shells: Vec::new(),
            inbox: BTreeMap::new(),
        }
    }

    pub fn shell(&self, name: &Name) -> Option<&Shell> {
        self.shells.iter().find(|shell| shell.name == *name)
    }

    pub(super) fn shell_or_new(&mut self, name: &Name) -> &mut Shell {
        let index = self.shells.iter().position(|shell| shell.name == *name).unwrap_or(self.shells.len());
        if index == self.shells.len() {
            self.shells.push(Shell {
                name: name.clone(),
                shell: Kind::default(),
                alive: false,
                running: false,
                pid: None,
                pid_start: None,
                cwd: String::new(),
                exact_cwd: None,
                caller_cwd: None,
                ended: None,
                withheld: Vec::new(),
                history: Vec::new(),
            });
        }
        &mut self.shells[index]
    }

    /// Begins an entry in a shell's history.
    pub(super) fn record(&mut self, name: &Name, command: String, source: Source) {
        self.shell_or_new(name).history.push(Entry {
            command,
            source,
            started_at: UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
            output: String::new(),
            truncated: false,
            notes: Vec::new(),
            code: None,
        });
        let share = KEPT_BYTES.min(KEPT_IN_SESSION / self.shells.len());
        self.shells.iter_mut().for_each(|shell| shell.forget_beyond(share));
    }

    /// Adds a remark of rtk's to a shell's latest entry.
    pub(super) fn note(&mut self, name: &Name, text: &str) {
        if self.shell_or_new(name).history.is_empty() {
            self.record(name, String::new(), Source::User);
        }
        let notes = self.shell_or_new(name).history.last_mut().map(|entry| &mut entry.notes);
        notes.filter(|notes| notes.len() < MOST_NOTES).into_iter().for_each(|notes| notes.push(text.into()));
    }

    /// Forgets all but the latest of the shells that have ended, and gives the names of the forgotten.
    pub(super) fn forget_old_shells(&mut self) -> Vec<Name> {
        let mut ended: Vec<_> = self.shells.iter().filter(|shell| !shell.alive && !shell.running).collect();
        ended.sort_by_key(|shell| shell.history.last().map(|entry| entry.started_at));
        let old: Vec<_> =
            ended.iter().rev().skip(KEPT_ENDED_SHELLS).map(|shell| shell.name.clone()).collect();
        self.shells.retain(|shell| !old.contains(&shell.name));
        old
    }

    pub fn has_live_shell(&self) -> bool {
        self.shells.iter().any(|shell| shell.alive)
    }
}

impl Shell {
    pub(super) fn folder(&self) -> PathBuf {
        self.exact_cwd.clone().unwrap_or_else(|| self.cwd.clone().into()).into()
    }

    pub(super) fn set_folder(&mut self, folder: &Path) {
        self.cwd = folder.to_string_lossy().into();
        self.exact_cwd = folder.to_str().is_none().then(|| folder.into());
    }

    pub(super) fn set_caller(&mut self, folder: &Path) {
        self.caller_cwd =
            Some(folder.as_os_str().to_owned().into_string().map_or_else(ExactPath::Bytes, ExactPath::Text));
    }

    /// Whether a call from `caller` means that folder, and not the one that the shell was left in.
    pub(super) fn is_to_follow(&self, caller: &Path) -> bool {
        let last = match &self.caller_cwd {
            Some(ExactPath::Text(last)) => Path::new(last),
            Some(ExactPath::Bytes(last)) => Path::new(last),
            None => return !self.folder().starts_with(caller),
        };
        last != caller && files::id(last) != files::id(caller)
    }

    pub(super) fn end(&mut self, ending: Ending) {
        (self.alive, self.running, self.pid, self.pid_start) = (false, false, None, None);
        self.ended = Some(ending);
    }

    /// The latest command always stays, since it may be running.
    fn forget_beyond(&mut self, bytes: usize) {
        let mut size = 0;
        let fits = |entry: &&Entry| {
            size += entry.command.len() + entry.output.len();
            size <= bytes
        };
        let kept = self.history.iter().rev().take(KEPT_COMMANDS).take_while(fits).count().max(1);
        self.history.drain(..self.history.len().saturating_sub(kept));
    }
}
