//! Breaks loops with other tools' shims.
//!
//! A version manager's shim may look the tool up on PATH again, and find our link. The links must stay on
//! PATH for rules to reach nested calls, so each call leaves a note in the environment instead. When the
//! same call comes back, it moves on to the next tool of that name.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fmt};

use crate::{Call, Error, Result, sys};

const VARIABLE: &str = "RTK_HOPS";
/// A wrapper may call other tools before it comes back.
const NOTES_KEPT: usize = 6;
/// A call that returns later is a program restarting itself.
const LOOP_SECONDS: u64 = 10;
/// A real tool may repeat its own call, as `make` does with other variables. Not this often, though.
const REPEATS_OF_A_REAL_TOOL: u64 = 16;
const MOST_REPEATS: u64 = 64;

#[derive(Clone, Copy)]
struct Note {
    call: u64,
    skipped: u64,
    repeats: u64,
    time: u64,
}

/// Picks from `tools`, the files of the call's name in PATH order, and leaves the note.
pub fn choose(call: &Call, tools: impl Iterator<Item = PathBuf>) -> Result<Option<PathBuf>> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs());
    let mut note = Note { call: fingerprint(call), skipped: 0, repeats: 0, time: now };
    let mut notes: Vec<Note> = env::var(VARIABLE).unwrap_or_default().split(',').filter_map(parse).collect();
    notes.retain(|earlier| now.abs_diff(earlier.time) <= LOOP_SECONDS);
    let chosen = match notes.iter().position(|earlier| earlier.call == note.call) {
        None => tools.into_iter().next(),
        Some(at) => {
            let earlier = notes.remove(at);
            (note.skipped, note.repeats) = (earlier.skipped, earlier.repeats.saturating_add(1));
            after_return(call, &mut note, tools)?
        }
    };
    notes.insert(0, note);
    let kept: Vec<String> = notes.iter().take(NOTES_KEPT).map(Note::to_string).collect();
    sys::set_variable(VARIABLE, kept.join(","));
    Ok(chosen)
}

fn after_return(
    call: &Call,
    note: &mut Note,
    tools: impl Iterator<Item = PathBuf>,
) -> Result<Option<PathBuf>> {
    let mut distinct: Vec<PathBuf> = Vec::new();
    for tool in tools {
        if !distinct.iter().any(|seen| fs::canonicalize(seen).ok() == fs::canonicalize(&tool).ok()) {
            distinct.push(tool);
        }
    }
    let Some(last_place) = distinct.len().checked_sub(1) else { return Ok(None) };
    let mut place = last_place.min(note.skipped as usize);
    if place < last_place && (note.repeats > REPEATS_OF_A_REAL_TOOL || may_delegate(&distinct[place])) {
        place += 1;
        (note.skipped, note.repeats) = (place as u64, 0);
    }
    if note.repeats > MOST_REPEATS {
        let (wrapper, name) = (distinct[place].display(), call.tool().display());
        let error = Error::new(format!("`{wrapper}` keeps calling `{name}`, and PATH has no other"));
        return Err(error.hint(format!("install the real `{name}`")));
    }
    Ok(Some(distinct.swap_remove(place)))
}

/// Shims are scripts, or links to a program of another name.
fn may_delegate(tool: &Path) -> bool {
    let mut start = [0; 2];
    let is_script =
        File::open(tool).and_then(|mut file| file.read_exact(&mut start)).is_ok() && &start == b"#!";
    let real = fs::canonicalize(tool).unwrap_or_default();
    let [name, real_name] = [tool, &real].map(|path| path.file_name().unwrap_or_default().as_encoded_bytes());
    is_script || memchr::memmem::find(real_name, name).is_none()
}

fn fingerprint(call: &Call) -> u64 {
    let mut hasher = DefaultHasher::new();
    (call.tool(), &call.args, env::current_dir().ok()).hash(&mut hasher);
    // 32 bits tell nested calls apart, and are too few to give an argument away.
    hasher.finish() >> 32
}

fn parse(text: &str) -> Option<Note> {
    let mut numbers = text.split('.').map(|number| u64::from_str_radix(number, 16).ok());
    let mut next = || numbers.next().flatten();
    Some(Note { call: next()?, skipped: next()?, repeats: next()?, time: next()? })
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:x}.{:x}.{:x}.{:x}", self.call, self.skipped, self.repeats, self.time)
    }
}
