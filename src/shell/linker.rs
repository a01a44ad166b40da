//! Keeps the right links first on a shell's PATH, whatever its commands do to that PATH.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::SystemTime;

use super::caller::Caller;
use super::exports::Variables;
use crate::sys::process;
use crate::{Result, links, sys};

#[derive(Default)]
pub struct Linker {
    chosen_for: Option<Situation>,
}

/// All that the choice of links depends on.
#[derive(PartialEq)]
struct Situation {
    /// Each folder on PATH with its time, which changes when a tool is installed.
    path: Vec<(PathBuf, Option<SystemTime>)>,
    folder: PathBuf,
    ruled_tools: Vec<String>,
    rtk: OsString,
}

impl Situation {
    fn of(path: &OsStr, folder: &Path, caller: &Caller) -> Self {
        let modified = |entry: &Path| folder.join(entry).metadata().and_then(|it| it.modified()).ok();
        let path = env::split_paths(path).map(|entry| (entry.clone(), modified(&entry))).collect();
        Self { path, folder: folder.into(), ruled_tools: caller.ruled_tools.clone(), rtk: caller.rtk.clone() }
    }
}

impl Linker {
    /// A new PATH, if `path` will no longer do.
    pub fn relink(
        &mut self,
        path: &OsStr,
        folder: &Path,
        caller: &Caller,
        variables: &Variables,
    ) -> Option<OsString> {
        if self.chosen_for == Some(Situation::of(path, folder, caller)) {
            return None;
        }
        // In another process, so that the rules are read anew, and in the shell's folder.
        let mut links = process::rtk(caller.rtk.as_ref());
        links.args(["shell", "links"]).env_clear().envs(variables).env("PATH", path);
        links.current_dir(folder.ancestors().find(|folder| folder.is_dir())?);
        let printed = links.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
        let linked = sys::os_string(printed.stdout);
        self.chosen_for = Some(Situation::of(&linked, folder, caller));
        Some(linked).filter(|linked| linked != path)
    }
}

/// This process's PATH, with the links for its tools first.
pub fn path_with_links() -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(links::put_first(&links::for_path(&path)?, &path))
}
