//! Tells a wrapper that wants the next tool of its name from a call that is meant for the first.
//!
//! A tool is usually spared this: it does not see its own link (`links/sight.rs`). It does where rules must
//! reach its nested calls, and where it was started by its path.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use std::{env, fmt};

use super::wrapper::Wrapper;
use crate::sys::{self, files, process};
use crate::{Call, Error, Result};

/// The latest script that bash has started, or tool that a wrapper was sent on to.
pub const SCRIPT: &str = "RTK_SCRIPT";
const VARIABLE: &str = "RTK_HOPS";
/// A wrapper may call other tools before it comes back.
const NOTES_KEPT: usize = 6;
/// A call that returns later is a program restarting itself.
const LOOP_SECONDS: u64 = 10;
/// A real tool may repeat its own call, as `make` does with other variables. Not this often, though.
const MOST_REPEATS: u64 = 64;

/// Of a call that is still running.
#[derive(Clone, Copy)]
struct Note {
    call: u64,
    /// Which of the tools got it.
    place: u64,
    repeats: u64,
    time: u64,
}

/// Picks from `tools`, the files of the call's name in PATH order, and leaves a note for nested calls.
pub fn choose(call: &Call, mut tools: impl Iterator<Item = PathBuf>) -> Result<Option<PathBuf>> {
    let Some(first) = tools.next() else { return Ok(None) };
    let now = UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs());
    let mut note = Note { call: fingerprint(call, &first), place: 0, repeats: 0, time: now };
    let mut notes: Vec<Note> = env::var(VARIABLE).unwrap_or_default().split(',').filter_map(parse).collect();
    notes.retain(|earlier| now.abs_diff(earlier.time) <= LOOP_SECONDS);
    let earlier = notes.iter().position(|earlier| earlier.call == note.call).map(|at| notes.remove(at));
    let mut distinct = vec![first];
    let is_script = Wrapper::is_script(&distinct[0]);
    if earlier.is_some() || is_script {
        for tool in tools {
            if !distinct.iter().any(|seen| files::id(seen) == files::id(&tool)) {
                distinct.push(tool);
            }
        }
    }
    let last = distinct.len() - 1;
    if let Some(earlier) = earlier {
        (note.place, note.repeats) = (earlier.place.min(last as u64), earlier.repeats.saturating_add(1));
    }
    if let Some(wrapper) = (last > 0).then(|| caller(call, &distinct, note)).flatten().filter(|&at| at < last)
    {
        (note.place, note.repeats) = (wrapper as u64 + 1, 0);
    }
    let tool = distinct.swap_remove(note.place as usize);
    if note.repeats > MOST_REPEATS {
        let (wrapper, name) = (tool.display(), call.tool().display());
        let error = Error::new(format!("`{wrapper}` keeps calling `{name}`, and PATH has no other"));
        return Err(error.hint(format!("install the real `{name}`")));
    }
    if last > 0 {
        sys::set_variable(SCRIPT, &tool);
    }
    let kept: Vec<String> = [note].iter().chain(&notes).take(NOTES_KEPT).map(Note::to_string).collect();
    sys::set_variable(VARIABLE, kept.join(","));
    Ok(Some(tool))
}

/// The place of the wrapper that makes this call in order to reach the tool behind it.
fn caller(call: &Call, tools: &[PathBuf], note: Note) -> Option<usize> {
    let is_repeat = note.repeats > 0 && Wrapper::of(&tools[note.place as usize]).passes_on(call.tool());
    if is_repeat || note.repeats > MOST_REPEATS {
        return Some(note.place as usize);
    }
    let place_of = |path: OsString| {
        let id = files::id(Some(Path::new(&path)).filter(|path| path.ends_with(call.tool()))?);
        tools.iter().position(|tool| files::id(tool) == id)
    };
    // A shell sets `_` to the file that it starts, and a launcher or an interpreter has it as an argument.
    let running = [SCRIPT, "_"].into_iter().filter_map(env::var_os).find_map(place_of).or_else(|| {
        process::arguments(process::parent())?
            .into_iter()
            .filter(|word| word != call.tool())
            .find_map(place_of)
    });
    running.filter(|&place| Wrapper::of(&tools[place]).searches_path())
}

fn fingerprint(call: &Call, tool: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    (tool, &call.args, env::current_dir().ok()).hash(&mut hasher);
    // 32 bits tell nested calls apart, and are too few to give an argument away.
    hasher.finish() >> 32
}

fn parse(text: &str) -> Option<Note> {
    let mut numbers = text.split('.').map(|number| u64::from_str_radix(number, 16).ok());
    let mut next = || numbers.next().flatten();
    Some(Note { call: next()?, place: next()?, repeats: next()?, time: next()? })
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:x}.{:x}.{:x}.{:x}", self.call, self.place, self.repeats, self.time)
    }
}
