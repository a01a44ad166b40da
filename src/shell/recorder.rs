//! Keeps a session's files in step with its shells, without a write for every chunk of output.
//! No secret gets past it: those stay in memory.

use std::collections::BTreeMap;
use std::fs;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Name;
use super::exports::{self, Change, Variables};
use super::folder::Folder;
use super::output::{KEPT_CHARACTERS, Tail, kept_end};
use super::secrets::{Secrets, is_secret};
use super::state::{Shell, Source, State};
use crate::paths;

/// Opens a file of exported variables, and gives its format's version.
const EXPORTS_HEADER: &[u8] = b"rtk-exports 1\0";
/// This many results a second are on disk before their callers have them. Of a faster run of calls, the
/// rest wait for the supervisor's next round.
const PROMPT_SAVES: u32 = 20;

pub struct Recorder {
    /// `None` for a one-off shell.
    folder: Option<Folder>,
    held: Mutex<Held>,
    /// Held while writing. Counts the prompt saves of the current second.
    writing: Mutex<(Instant, u32)>,
}

struct Held {
    state: State,
    is_saved: bool,
    exports: BTreeMap<Name, Exports>,
    /// The unmasked output of each shell's latest command, and whether `state` has caught up with it.
    outputs: BTreeMap<Name, (Tail, bool)>,
    secrets: Secrets,
}

/// What a shell has changed in its environment.
struct Exports {
    changes: Vec<Change>,
    /// The file's content, until it is written.
    unsaved: Option<Vec<u8>>,
    has_secret: bool,
}

/// What a shell's successor starts from.
#[derive(Default)]
pub struct Legacy {
    pub changes: Vec<Change>,
    /// The names of secrets that were kept in memory only, and have gone with it.
    pub lost: Vec<String>,
}

impl Held {
    fn mask_outputs(&mut self) {
        for (name, (tail, is_masked)) in self.outputs.iter_mut().filter(|(_, (_, is_masked))| !is_masked) {
            if let Some(entry) = self.state.shell_or_new(name).history.last_mut() {
                (entry.output, entry.truncated) = kept_end(&self.secrets.mask(tail.bytes()));
            }
            *is_masked = true;
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Recorder {
    pub fn new(folder: Option<Folder>, state: State) -> Self {
        let held = Held {
            state,
            is_saved: true,
            exports: BTreeMap::new(),
            outputs: BTreeMap::new(),
            secrets: Secrets::default(),
        };
        Self { folder, held: Mutex::new(held), writing: Mutex::new((Instant::now(), 0)) }
    }

    pub fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&lock(&self.held).state)
    }

    pub fn change_state<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut held = lock(&self.held);
        held.is_saved = false;
        change(&mut held.state)
    }

    pub fn change<T>(&self, name: &Name, change: impl FnOnce(&mut Shell) -> T) -> T {
        self.change_state(|state| change(state.shell_or_new(name)))
    }

    /// Starts a shell's next entry. True if no file may hold the command.
    pub fn begin(&self, name: &Name, command: &[u8], source: Source, keeps_history: bool) -> bool {
        let mut held = lock(&self.held);
        held.mask_outputs();
        held.outputs.remove(name);
        let masked = held.secrets.mask_command(command);
        if keeps_history {
            let kept = String::from_utf8_lossy(&masked).chars().take(KEPT_CHARACTERS).collect();
            held.state.record(name, kept, source);
            held.outputs.insert(name.clone(), (Tail::default(), true));
        } else {
            held.state.record(name, String::new(), source);
            held.state.note(name, "the command and its output are not kept, as recall is off");
        }
        held.state.current = Some(name.clone());
        held.state.shell_or_new(name).running = true;
        held.is_saved = false;
        for old in held.state.forget_old_shells() {
            held.exports.remove(&old);
            held.outputs.remove(&old);
            self.folder.iter().for_each(|folder| drop(fs::remove_file(folder.exports(&old))));
        }
        !keeps_history || masked != command
    }

    /// Adds to the output of the shell's latest command.
    pub fn output(&self, name: &Name, text: &[u8]) {
        let mut held = lock(&self.held);
        if let Some((tail, is_masked)) = held.outputs.get_mut(name).filter(|_| !text.is_empty()) {
            tail.push(text);
            *is_masked = false;
            held.is_saved = false;
        }
    }

    pub fn learn_secrets(&self, inherited: &Variables) {
        for (_, value) in inherited.iter().filter(|(name, value)| is_secret(name, value)) {
            lock(&self.held).secrets.learn(value.as_encoded_bytes());
        }
    }

    /// A secret is stored as unset, so that an inherited value does not take its place unnoticed.
    pub fn set_exports(&self, name: &Name, changes: Vec<Change>) {
        let held = &mut *lock(&self.held);
        if held.exports.get(name).is_some_and(|old| old.changes == changes) {
            return;
        }
        let (mut stored, mut withheld) = (changes.clone(), Vec::new());
        for (variable, value) in &mut stored {
            if let Some(secret) = value.take_if(|value| is_secret(variable, value)) {
                held.secrets.learn(secret.as_encoded_bytes());
                withheld.push(variable.display().to_string());
            }
        }
        let unsaved = Some([EXPORTS_HEADER, &exports::pack(stored.into_iter())].concat());
        held.exports.insert(name.clone(), Exports { changes, unsaved, has_secret: !withheld.is_empty() });
        held.outputs.entry(name.clone()).and_modify(|(_, is_masked)| *is_masked = false);
        held.state.shell_or_new(name).withheld = withheld;
        held.is_saved = false;
    }

    /// `None` when the exports have been forgotten.
    pub fn legacy(&self, name: &Name) -> Option<Legacy> {
        let held = lock(&self.held);
        if let Some(Exports { changes, .. }) = held.exports.get(name) {
            return Some(Legacy { changes: changes.clone(), lost: Vec::new() });
        }
        let stored = fs::read(self.folder.as_ref()?.exports(name)).ok()?;
        let changes = exports::unpack(stored.strip_prefix(EXPORTS_HEADER)?).collect();
        Some(Legacy { changes, lost: held.state.shell(name)?.withheld.clone() })
    }

    /// Whether a successor would need what only this process has.
    pub fn holds_secrets(&self) -> bool {
        lock(&self.held).exports.values().any(|exports| exports.has_secret)
    }

    /// Leaves a successor only what is on disk.
    pub fn drop_secrets(&self, name: &Name) {
        lock(&self.held).exports.remove(name);
    }

    pub fn forget_exports(&self, name: &Name) {
        let _writing = lock(&self.writing);
        self.drop_secrets(name);
        self.change_state(|state| {
            state.shells.iter_mut().filter(|it| it.name == *name).for_each(|it| it.withheld.clear())
        });
        self.folder.iter().for_each(|folder| drop(fs::remove_file(folder.exports(name))));
    }

    pub fn save_promptly(&self) {
        let mut writing = lock(&self.writing);
        if writing.0.elapsed() > Duration::from_secs(1) {
            *writing = (Instant::now(), 0);
        }
        writing.1 += 1;
        if writing.1 <= PROMPT_SAVES {
            self.write();
        }
    }

    /// False when the disk did not take it. Commands run all the same.
    pub fn save(&self) -> bool {
        let _writing = lock(&self.writing);
        self.write()
    }

    fn write(&self) -> bool {
        let Some(folder) = &self.folder else { return true };
        let mut held = lock(&self.held);
        let mut files = Vec::new();
        for (name, exports) in &mut held.exports {
            files.extend(exports.unsaved.take().map(|bytes| (folder.exports(name), bytes)));
        }
        held.mask_outputs();
        if !std::mem::replace(&mut held.is_saved, true) {
            files.extend(serde_json::to_vec(&held.state).map(|json| (folder.state(), json)));
        }
        drop(held);
        files.iter().filter(|(path, bytes)| paths::write_atomically(path, bytes, None).is_err()).count() == 0
    }
}
