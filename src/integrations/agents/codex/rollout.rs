//! What Codex's model holds, as the record of its thread tells.
//!
//! The record has each result as the model got it, after Codex's own cut, and each loss of history.
//! Hooks would tell the same, but Codex runs none until the user has trusted it.

use std::collections::HashMap;
use std::env;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Deserialize;

use crate::agent::Agent;
use crate::compact::Memory;
use crate::reader::witness;

/// Only so much of its end is read, so that a call costs no more in a long thread.
const MOST_BYTES: u64 = 4 << 20;
/// An entry's kind is within so many bytes of its start.
const HEAD: usize = 200;
/// A thread is filed under the day of its start.
const MOST_DAYS: usize = 60;
/// Entries that take nothing from the model. Any other may, as `compacted` does.
const HARMLESS: [&str; 5] =
    ["response_item", "event_msg", "turn_context", "world_state", "token_usage_record"];
/// In the names of the events of a compaction, a rewind and a change of model.
const RESETS: [&str; 4] = ["compact", "roll", "revert", "thread_settings"];

pub fn memory() -> Option<Memory> {
    let thread = env::var(Agent::Codex.marker()?).ok().filter(|thread| !thread.is_empty())?;
    let call = env::var(witness::CODEX_CALL).ok().filter(|_| !witness::script_may_parse())?;
    let path = find(&thread)?;
    let (mut file, mut end) = (File::open(&path).ok()?, Vec::new());
    let start = file.metadata().ok()?.len().saturating_sub(MOST_BYTES);
    file.seek(SeekFrom::Start(start)).and_then(|_| file.read_to_end(&mut end)).ok()?;
    let (mut history, mut from) = (History::default(), 0);
    for to in memchr::memchr_iter(b'\n', &end) {
        if history.read(&end[from..to], start + from as u64).is_none() {
            history = History::default();
        }
        from = to + 1;
    }
    // Without this call in it, the record is behind, or is of a history that has been replaced.
    let own = history.calls.iter().rposition(|it| it.id == call)?;
    let name = |call: &Call| call.place.to_string();
    let name_if_held = |call: &Call| if call.has_ended && !call.is_cut { name(call) } else { String::new() };
    Some(Memory {
        conversation: format!("{} {:?}", path.display(), loaded(&thread)),
        call: name(&history.calls[own]),
        held: history.calls[..own].iter().map(name_if_held).collect(),
    })
}

/// When Codex took the thread up, which a resume changes.
fn loaded(thread: &str) -> Option<SystemTime> {
    let lock = Agent::Codex.home().ok()?.join(format!("thread-writer-locks/{thread}.lock"));
    lock.metadata().and_then(|file| file.modified()).ok()
}

fn find(thread: &str) -> Option<PathBuf> {
    let latest_first = |folder: PathBuf| {
        let mut paths =
            Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()));
        paths.sort_unstable();
        paths.into_iter().rev()
    };
    let is_its = |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().contains(thread));
    let years = latest_first(Agent::Codex.home().ok()?.join("sessions"));
    let days = years.flat_map(latest_first).flat_map(latest_first).take(MOST_DAYS);
    days.flat_map(latest_first).find(|path| is_its(path))
}

/// A call of the shell tool.
struct Call {
    id: String,
    /// Where it stands in the record. Some providers use an ID twice.
    place: u64,
    /// The model has been given the last of its output.
    has_ended: bool,
    is_cut: bool,
}

#[derive(Default)]
struct History {
    calls: Vec<Call>,
    /// The calls that ran on, by the number with which the model polls them.
    sessions: HashMap<u64, usize>,
    /// The call whose output an awaited result will hold.
    awaited: HashMap<String, usize>,
}

#[derive(Deserialize)]
struct Entry {
    payload: Item,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Item {
    call_id: String,
    name: String,
    arguments: String,
    output: serde_json::Value,
}

impl History {
    /// `None` where the model may have lost what came before.
    fn read(&mut self, line: &[u8], place: u64) -> Option<()> {
        let mut kinds = kinds(&line[..line.len().min(HEAD)]);
        let outer = kinds.next().filter(|kind| HARMLESS.contains(kind))?;
        let item = || serde_json::from_slice(line).ok().map(|entry: Entry| entry.payload);
        match (outer, kinds.next().unwrap_or_default()) {
            ("event_msg" | "response_item", kind) if RESETS.iter().any(|word| kind.contains(word)) => {
                return None;
            }
            ("response_item", "function_call") => self.note_call(item()?, place),
            ("response_item", "function_call_output") => self.note_result(&item()?),
            _ => {}
        }
        Some(())
    }

    fn note_call(&mut self, item: Item, place: u64) {
        if item.name == "exec_command" {
            self.awaited.insert(item.call_id.clone(), self.calls.len());
            self.calls.push(Call { id: item.call_id, place, has_ended: false, is_cut: false });
        } else if item.name == "write_stdin" {
            let arguments: serde_json::Value = serde_json::from_str(&item.arguments).unwrap_or_default();
            let polled = arguments["session_id"].as_u64().and_then(|session| self.sessions.get(&session));
            self.awaited.extend(polled.map(|&at| (item.call_id, at)));
        }
    }

    fn note_result(&mut self, item: &Item) {
        let Some(at) = self.awaited.remove(&item.call_id) else { return };
        let text = item.output.as_str().unwrap_or_default();
        let header = text.split_once("\nOutput:").map(|(header, _)| header);
        let field = |start: &str| header?.lines().find_map(|line| line.strip_prefix(start));
        let session = field("Process running with session ID ").and_then(|number| number.parse::<u64>().ok());
        self.sessions.extend(session.map(|session| (session, at)));
        self.calls[at].has_ended = field("Process exited with code ").is_some();
        self.calls[at].is_cut |=
            header.is_none() || text.contains("truncated") || text.contains("bytes omitted");
    }
}

/// The entry's `type`, and then its payload's.
fn kinds(head: &[u8]) -> impl Iterator<Item = &str> {
    const KEY: &[u8] = br#""type":""#;
    memchr::memmem::find_iter(head, KEY)
        .filter_map(|at| str::from_utf8(head[at + KEY.len()..].split(|&byte| byte == b'"').next()?).ok())
}
