//! Keeps links out of the sight of a tool that would take them for tools.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::paths::is_link_folder;
use crate::sys::{self, files};
use crate::tool::{link, resolve};
use crate::{Call, catalog, config};

pub const WHICH: &str = "which";
/// In a link folder, holds its versions that lack one link.
const WITHOUT: &str = ".without";

/// Shell code that has `type`, `command -v` and zsh's `which` name the real tool.
pub const SHELL_LOOKUPS: &str = include_str!("lookups.sh");

/// Sets the PATH for `tool`, the file that `call` is about to run.
pub fn arrange(call: &Call, tool: &Path) {
    let config = config::get();
    // Rules reach a nested call only through its link.
    let has_rules = !(config.permissions.deny.is_empty()
        && config.permissions.ask.is_empty()
        && config.rewrites.is_empty()
        && config.problems.is_empty());
    if call.tool() == WHICH {
        // rtk itself, and a rewrite's stand-in, may have nothing but a link.
        let has_only_link = |name: &OsString| {
            name == "rtk" || resolve::real_tool(&Call { program: name.clone(), args: Vec::new() }).is_none()
        };
        let needs_links =
            call.args.iter().any(|arg| !arg.as_encoded_bytes().starts_with(b"-") && has_only_link(arg));
        change_path(|_| None, needs_links);
    } else if !has_rules && catalog::records_tools(call.tool()) {
        change_path(|_| None, false);
    } else if !has_rules && resolve::shadows_another(tool) {
        // It may be a wrapper that looks for the other, or call itself by name. Both go as without rtk.
        change_path(
            |folder| Some(without(folder, &link::file_for(call.tool())).unwrap_or_else(|_| folder.into())),
            false,
        );
    }
}

/// Replaces or removes each link folder on PATH.
fn change_path(replace: impl Fn(&Path) -> Option<PathBuf>, keep_at_end: bool) {
    let (mut path, mut links) = (Vec::new(), Vec::new());
    for folder in env::split_paths(&resolve::search_path()) {
        // The first test spares most folders a system call.
        if folder.iter().any(|part| part.as_encoded_bytes().starts_with(b"rtk")) && is_link_folder(&folder) {
            path.extend(replace(&folder));
            links.push(folder);
        } else {
            path.push(folder);
        }
    }
    if !links.is_empty()
        && let Ok(path) = env::join_paths(path.iter().chain(links.iter().filter(|_| keep_at_end)))
    {
        sys::set_variable("PATH", path);
    }
}

/// A folder with every link of `folder` but one.
fn without(folder: &Path, name: &OsStr) -> io::Result<PathBuf> {
    let (all, made) = (folder.join(WITHOUT), folder.join(WITHOUT).join(name));
    if !made.exists() {
        fs::metadata(folder.join(name))?;
        files::create_private(&all)?;
        let draft = tempfile::tempdir_in(&all)?;
        let others = fs::read_dir(folder)?.flatten().map(|entry| entry.file_name());
        for other in others.filter(|other| other != name && other != WITHOUT) {
            match sys::SCRIPTS_ARE_PROGRAMS {
                true => files::link(Path::new("../..").join(&other), draft.path().join(&other))?,
                false => fs::hard_link(folder.join(&other), draft.path().join(&other))?,
            }
        }
        // Losing a race to make the same folder is a success.
        fs::rename(draft.path(), &made).or_else(|error| if made.exists() { Ok(()) } else { Err(error) })?;
    }
    Ok(made)
}
