//! Finds the real tool behind a link.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::{env, io};

use super::{Program, hops};
use crate::call::file_name;
use crate::sys::files;
use crate::{Call, Error, Exit};

/// For a caller that runs a link by its full path, with no PATH.
const USUAL_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// These print `argv[0]` in their messages, so they get the name that the caller used. Any other tool gets
/// its real path, as compilers and interpreters look `argv[0]` up on PATH to find their own files.
const NAMED_IN_MESSAGES: &[&str] = &[
    "cat", "chmod", "chown", "cp", "curl", "dd", "df", "diff", "du", "egrep", "fgrep", "find", "git",
    "gmake", "grep", "head", "kill", "ln", "ls", "make", "mkdir", "mv", "ping", "ps", "rg", "rm", "rmdir",
    "rsync", "sed", "stat", "tail", "tar", "touch", "tree", "wc", "wget",
];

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

pub enum Found {
    Tool,
    /// This rtk or another.
    Rtk,
    Unrunnable,
    Absent,
}

/// What is at one place where a tool may be.
pub fn inspect(file: &Path) -> Found {
    match fs::read_link(file) {
        Ok(target) if names_rtk(target.as_os_str()) && !names_rtk(file.as_os_str()) => return Found::Rtk,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Found::Absent,
        _ => {}
    }
    match fs::metadata(file) {
        Ok(found) if !found.is_file() => Found::Absent,
        Ok(_) if !files::may_execute(file) => Found::Unrunnable,
        Ok(_) if is_this_binary(file) && !names_rtk(file.as_os_str()) => Found::Rtk,
        Ok(_) => Found::Tool,
        Err(_) => Found::Absent,
    }
}

fn is_this_binary(file: &Path) -> bool {
    env::current_exe().is_ok_and(|own| files::id(&own) == files::id(file))
}

/// The places where the call's tool may be, in order. Links are not followed: rustup, mise and virtual
/// environments all go by the path that they were started with.
fn places<'a>(call: &'a Call, path: &'a OsStr) -> impl Iterator<Item = PathBuf> + 'a {
    let given = Some(PathBuf::from(&call.program)).filter(|_| call.program != call.tool());
    // A path names that file alone, unless it is one of our links.
    let searched = given.as_ref().is_none_or(|file| matches!(inspect(file), Found::Rtk));
    let folders = env::split_paths(path).filter(move |_| searched);
    given.into_iter().chain(folders.map(|folder| {
        if folder.as_os_str().is_empty() {
            Path::new(".").join(call.tool())
        } else {
            folder.join(call.tool())
        }
    }))
}

/// The tool that the call would reach without rtk.
pub fn real_tool(call: &Call) -> Option<PathBuf> {
    places(call, &search_path()).find(|file| matches!(inspect(file), Found::Tool))
}

/// The program to start, with the hop recorded in the environment; or why there is none.
pub fn program(call: &Call) -> Result<Program, (Error, Exit)> {
    let path = search_path();
    let (mut behind_link, mut unrunnable) = (false, None);
    let tools = places(call, &path).filter(|file| match inspect(file) {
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
    let keeps_name = !behind_link || NAMED_IN_MESSAGES.iter().any(|name| call.program == *name);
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
        None if call.program != call.tool() && Path::new(&call.program).is_dir() => {
            (Error::new(format!("cannot run `{name}`: it is a folder")), Exit::CANNOT_RUN)
        }
        None => {
            let error = Error::new(format!("{name}: command not found"));
            (error.hint("install it, or check its spelling and PATH"), Exit::NOT_FOUND)
        }
    }
}
