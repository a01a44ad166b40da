//! Finds the real tool behind a link.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::link::{self, Link};
use super::{Program, hops};
use crate::call::file_name;
use crate::paths::ORIGIN;
use crate::sys::{SCRIPTS_ARE_PROGRAMS, files};
use crate::{Call, Error, Exit, catalog};

/// For a caller that runs a link by its full path, with no PATH.
const USUAL_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

pub fn search_path() -> OsString {
    env::var_os("PATH").filter(|path| !path.is_empty()).unwrap_or_else(|| USUAL_PATH.into())
}

/// Whether a file of this name is rtk's command line, not a stand-in for a tool.
pub fn names_rtk(program: &OsStr) -> bool {
    matches!(
        file_name(program).as_encoded_bytes(),
        [b'r', b't', b'k'] | [b'r', b't', b'k', b'-' | b'.' | b'_', ..]
    )
}

#[derive(PartialEq)]
pub enum Found {
    Tool,
    /// This rtk or another, or a link to one.
    Rtk,
    Unrunnable,
    Absent,
}

/// What is at one place where a tool may be.
pub fn inspect(file: &Path) -> Found {
    let Ok(mut found) = file.symlink_metadata() else { return Found::Absent };
    let may_be_rtk = !names_rtk(file.as_os_str());
    if found.is_symlink() {
        if may_be_rtk && fs::read_link(file).is_ok_and(|target| names_rtk(target.as_os_str())) {
            return Found::Rtk;
        }
        let Ok(target) = file.metadata() else { return Found::Absent };
        found = target;
    }
    if !found.is_file() {
        Found::Absent
    } else if !files::may_execute(file) {
        Found::Unrunnable
    } else if found.len() < link::LONGEST && Link::read(file).is_some()
        || !SCRIPTS_ARE_PROGRAMS && file.with_file_name(ORIGIN).exists()
        // A link has no need to look: an rtk under a tool's name passes the call on.
        || may_be_rtk && link::OWN.get().is_none() && is_this_binary(file)
    {
        Found::Rtk
    } else {
        Found::Tool
    }
}

fn is_this_binary(file: &Path) -> bool {
    static OWN: OnceLock<Option<(u64, u64)>> = OnceLock::new();
    OWN.get_or_init(|| files::id(&env::current_exe().ok()?)).is_some_and(|own| files::id(file) == Some(own))
}

/// Symlinks are not followed: rustup, mise and virtual environments all go by the path that started them.
pub fn on_path(path: &OsStr, name: &OsStr) -> Vec<PathBuf> {
    let (names, mut places) = (files::spellings(name), Vec::new());
    for folder in env::split_paths(path) {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { &folder };
        places.extend(names.iter().map(|name| folder.join(name)));
    }
    places
}

/// The places where the call's tool may be, in order, and whether the call names a link.
fn places(call: &Call) -> (Vec<PathBuf>, bool) {
    let given = Some(Path::new(&call.program)).filter(|_| call.has_path());
    if let Some(file) = given.filter(|file| inspect(file) != Found::Rtk) {
        return (files::spellings(file.as_os_str()).into_iter().map(PathBuf::from).collect(), false);
    }
    let mut places = on_path(&search_path(), if given.is_some() { call.tool() } else { &call.program });
    let own = link::OWN.get().filter(|(name, _)| *name == call.program).map(|(_, link)| link.as_path());
    let Some(link) = given.or(own) else {
        // A symlink to rtk, or a copy of it, is not told by which path it was started.
        let is_named = link::OWN.get().is_none() && Call::own().is_some_and(|own| own.tool() == call.tool());
        let at = is_named.then(|| places.iter().position(|place| is_this_binary(place))).flatten();
        places.rotate_left(at.unwrap_or(0));
        return (places, false);
    };
    match places.iter().position(|place| place == link) {
        // A tool in front of the link has been passed over on purpose, as a wrapper passes over itself.
        Some(at) => {
            places.rotate_left(at);
            places.retain(|place| place != link);
        }
        // The link's path was saved, and PATH may by now lead to another version.
        None => drop(places.splice(..0, Link::read(link).and_then(|link| link.tool()))),
    }
    (places, true)
}

/// Whether PATH has another tool of this one's name behind it.
pub fn shadows_another(tool: &Path) -> bool {
    // Every call pays for this search, so of the other spellings it tries only a link's.
    let (own, usual) = (tool.file_name().unwrap_or_default(), link::file_for(file_name(tool.as_os_str())));
    let is_another = |other: &Path| {
        files::id(other).is_some_and(|id| Some(id) != files::id(tool)) && inspect(other) == Found::Tool
    };
    let mut behind = on_path(&search_path(), own).into_iter().skip_while(|place| place != tool).skip(1);
    behind.any(|other| is_another(&other) || usual != own && is_another(&other.with_file_name(&usual)))
}

/// The tool that the call would reach without rtk.
pub fn real_tool(call: &Call) -> Option<PathBuf> {
    places(call).0.into_iter().find(|file| inspect(file) == Found::Tool)
}

/// The program to start, with the hop recorded in the environment; or why there is none.
pub fn program(call: &Call) -> Result<Program, (Error, Exit)> {
    let ((places, mut behind_link), mut unrunnable) = (places(call), None);
    let tools = places.into_iter().filter(|file| match inspect(file) {
        Found::Tool => true,
        Found::Rtk => {
            behind_link = true;
            false
        }
        Found::Unrunnable => {
            unrunnable.get_or_insert_with(|| file.clone());
            false
        }
        Found::Absent => false,
    });
    let Some(file) = hops::choose(call, tools).map_err(|error| (error, Exit::CANNOT_RUN))? else {
        return Err(missing(call, unrunnable));
    };
    // Compilers and interpreters look `argv[0]` up on PATH to find their own files, so they get their path.
    let keeps_name = !behind_link || catalog::prints_name(&call.program);
    let name = if keeps_name { call.program.clone() } else { file.clone().into() };
    Ok(Program { file, name, args: call.args.clone() })
}

fn missing(call: &Call, unrunnable: Option<PathBuf>) -> (Error, Exit) {
    let name = call.program.display();
    match unrunnable {
        Some(file) => {
            let error = Error::new(format!("cannot run `{}`: permission denied", file.display()));
            (error.hint("make it executable with `chmod +x`"), Exit::CANNOT_RUN)
        }
        None if call.has_path() && Path::new(&call.program).is_dir() => {
            (Error::new(format!("cannot run `{name}`: it is a folder")), Exit::CANNOT_RUN)
        }
        None => {
            let error = Error::new(format!("{name}: command not found"));
            (error.hint("install it, or check its spelling and PATH"), Exit::NOT_FOUND)
        }
    }
}
