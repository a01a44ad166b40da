//! The one folder that `rtk shim install` keeps up to date, and taking rtk out of every folder.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::choice::{self, Tools};
use super::{SETS, copies, file, fill, interpreter, links_in, named_tools, place, sight};
use crate::paths::{self, LINKS_MARKER, is_link_folder};
use crate::tool::link::{self, Link};
use crate::tool::resolve;
use crate::{Call, Context, Error, Result, catalog, config, sys};

const FOLDER: &str = "shims";

fn data_dir() -> Result<PathBuf> {
    paths::data_dir().ok_or_else(|| Error::new("no home folder").hint("set HOME or XDG_DATA_HOME"))
}

pub fn installed() -> Result<PathBuf> {
    Ok(place::plain(&data_dir()?).join(FOLDER))
}

#[derive(Debug, Default)]
pub struct Changes {
    /// New links, and links that led to another rtk.
    pub linked: Vec<String>,
    pub removed: Vec<String>,
    /// Names taken by files that rtk did not make.
    pub blocked: Vec<String>,
}

/// What `install` would change, as far as commands depend on it.
pub fn pending(path: &OsStr) -> Result<Changes> {
    let mut changes = compare(&choice::tools_everywhere(path))?;
    changes.linked.retain(|name| name != sight::WHICH);
    changes.removed.retain(|name| !catalog::is_hashed(name));
    Ok(changes)
}

fn compare(tools: &Tools) -> Result<Changes> {
    let (folder, binary) = (installed()?, paths::own_binary()?);
    let (present, mut changes) = (links_in(&folder), Changes::default());
    for name in tools.keys() {
        match present.iter().find(|(linked, _)| linked == name) {
            Some((_, target)) if *target == binary => {}
            None if is_foreign(&folder.join(name)) => changes.blocked.push(name.clone()),
            _ => changes.linked.push(name.clone()),
        }
    }
    changes.removed =
        present.into_iter().map(|(name, _)| name).filter(|name| !tools.contains_key(name)).collect();
    Ok(changes)
}

/// Another install may have just made the link.
fn is_foreign(file: &Path) -> bool {
    let leads_to_rtk = || fs::read_link(file).is_ok_and(|target| resolve::names_rtk(target.as_os_str()));
    file.symlink_metadata().is_ok() && Link::read(file).is_none() && !leads_to_rtk()
}

/// Brings the installed folder up to date with `path`.
pub fn install(path: &OsStr) -> Result<Changes> {
    let (data, mut tools) = (data_dir()?, choice::tools_everywhere(path));
    paths::create_private(&data).context(format_args!("cannot write `{}`", data.display()))?;
    let (root, changes) = (place::plain(&data), compare(&tools)?);
    let folder = root.join(FOLDER);
    if std::env::join_paths([&folder]).is_err() {
        let error = Error::new(format!("`{}` has a colon, so it cannot go on PATH", folder.display()));
        return Err(error.hint("set XDG_DATA_HOME to another folder"));
    }
    tools.retain(|name, _| !changes.blocked.contains(name));
    fill(&root, &folder, &paths::own_binary()?, &tools)
        .and_then(|()| {
            changes.removed.iter().try_for_each(|name| file::remove(&folder.join(link::file_for(name))))
        })
        .context(format_args!("cannot write `{}`", folder.display()))?;
    Ok(changes)
}

/// Takes rtk out of every link, and counts them. A build may have saved a link's path, so a script that
/// runs the tool stays there.
pub fn uninstall() -> Result<usize> {
    let sets: Vec<PathBuf> =
        paths::stored(SETS).filter_map(|sets| Some(place::plain(sets.parent()?).join(SETS))).collect();
    let each_set = sets.iter().flat_map(fs::read_dir).flatten().flatten().map(|folder| folder.path());
    let mut count = 0;
    for folder in installed().into_iter().chain(each_set).filter(|folder| is_link_folder(folder)) {
        let links = links_in(&folder);
        count += links.len();
        let retire = |name: &str| {
            let file = folder.join(name);
            let on_path = || resolve::real_tool(&Call::from_words([name]).filter(|_| name != "rtk")?);
            let tool = Link::read(&file).map_or_else(on_path, |link| link.tool());
            match tool.and_then(|tool| link::text(None, name, Some(&tool))) {
                Some(text) => file::put_script(&file, &text),
                None => file::remove(&file),
            }
        };
        let retired = match sys::SCRIPTS_ARE_PROGRAMS {
            true => links.iter().try_for_each(|(name, _)| retire(name)),
            false => copies::retire(&folder),
        };
        retired
            .and_then(|()| {
                [config::OWNER_LINK, super::BASH_ENV, LINKS_MARKER]
                    .iter()
                    .try_for_each(|name| file::remove(&folder.join(name)))
            })
            .context(format_args!("cannot change `{}`", folder.display()))?;
    }
    paths::stored(interpreter::FOLDER)
        .try_for_each(|folder| interpreter::retire(&folder, |_| true))
        .context("cannot change the links")?;
    Ok(count)
}

/// Those of the tools that rules name that are on PATH, and that `rtk shim install` has yet to link.
pub fn unlinked_tools() -> Vec<String> {
    let is_installed = installed().is_ok_and(|folder| is_link_folder(&folder));
    let pending = is_installed.then(|| pending(&resolve::search_path()).ok()).flatten();
    let mut tools = named_tools();
    tools.retain(|tool| pending.as_ref().is_some_and(|changes| changes.linked.contains(tool)));
    tools
}
