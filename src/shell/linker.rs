//! Keeps the right links first on a shell's PATH, whatever its commands do to that PATH.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::SystemTime;

use super::exports::Variables;
use crate::sys::process;
use crate::{Result, links, sys};

pub struct Linker {
    rtk: PathBuf,
    chosen_for: Option<Situation>,
}

/// All that the choice of links depends on.
#[derive(PartialEq)]
struct Situation {
    /// Each folder on PATH with its time, which changes when a tool is installed.
    path: Vec<(PathBuf, Option<SystemTime>)>,
    folder: PathBuf,
    ruled_tools: Vec<String>,
}

impl Situation {
    fn of(path: &OsStr, folder: &Path, ruled_tools: &[String]) -> Self {
        let modified = |entry: &Path| folder.join(entry).metadata().and_then(|it| it.modified()).ok();
        let path = env::split_paths(path).map(|entry| (entry.clone(), modified(&entry))).collect();
        Self { path, folder: folder.into(), ruled_tools: ruled_tools.into() }
    }
}

impl Linker {
    pub fn new(rtk: &Path) -> Self {
        Self { rtk: rtk.into(), chosen_for: None }
    }

    /// A new PATH, if `path` will no longer do.
    pub fn relink(
        &mut self,
        path: &OsStr,
        folder: &Path,
        ruled_tools: &[String],
        variables: &Variables,
    ) -> Option<OsString> {
        if self.chosen_for == Some(Situation::of(path, folder, ruled_tools)) {
            return None;
        }
        // In another process, so that the rules are read anew, and in the shell's folder.
        let mut links = process::rtk(&self.rtk);
        links.args(["shell", "links"]).env_clear().envs(variables).env("PATH", path);
        links.current_dir(folder.ancestors().find(|folder| folder.is_dir())?);
        let printed = links.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
        let linked = sys::os_string(printed.stdout);
        self.chosen_for = Some(Situation::of(&linked, folder, ruled_tools));
        Some(linked).filter(|linked| linked != path)
    }
}

/// This process's PATH, with the links for its tools first.
pub fn path_with_links() -> Result<OsString> {
    let path = env::var_os("PATH").unwrap_or_default();
    Ok(links::put_first(&links::for_path(&path)?, &path))
}
