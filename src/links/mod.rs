//! The folders of links that go first on PATH.
//!
//! A link exists only for a tool that can run, so that `command -v` stays true. `rtk shim install` keeps one
//! folder up to date for shell profiles. Everything else uses an immutable folder for each set of tools,
//! so that one project's environment does not show in another.

pub mod gaps;
mod ruled;

pub use ruled::named_tools;

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::paths::{self, LINKS_MARKER, is_link_folder};
use crate::tool::resolve::{self, Found};

use crate::sys::{self, files};
use crate::{Context, Error, Result, catalog, config, user_filters};

const SETS: &str = "links";
/// A link for one of these would run before every script, rtk's own carriers included.
const NEVER_LINKED: &[&str] = &["sh", "bash", "dash", "zsh"];

pub type Names = BTreeSet<String>;

/// The folder that `rtk shim install` keeps.
pub fn installed() -> Result<PathBuf> {
    let data =
        paths::data_dir().ok_or_else(|| Error::new("no home folder").hint("set HOME or XDG_DATA_HOME"))?;
    Ok(data.join("shims"))
}

/// `path` with `folder` at its front and no other link folder in it.
pub fn put_first(folder: &Path, path: &OsStr) -> OsString {
    let others = env::split_paths(path).filter(|entry| entry != folder && !is_link_folder(entry));
    env::join_paths([folder.to_owned()].into_iter().chain(others)).unwrap_or_else(|_| path.to_owned())
}

/// The tools on `path` that the catalog, a rule or a user's filter names.
pub fn wanted(path: &OsStr) -> Names {
    let named: Names = named_tools().into_iter().chain(user_filters::named_tools()).collect();
    let (mut found, mut seen) = (Names::new(), BTreeSet::new());
    for folder in env::split_paths(path).filter_map(|folder| fs::canonicalize(folder).ok()) {
        if !seen.insert(folder.clone()) || is_link_folder(&folder) {
            continue;
        }
        let files = fs::read_dir(&folder).into_iter().flatten().flatten();
        for name in files.filter_map(|file| file.file_name().into_string().ok()) {
            if (catalog::tool(&name).is_some() || named.contains(&name))
                && !found.contains(&name)
                && !NEVER_LINKED.contains(&name.as_str())
                && matches!(resolve::inspect(&folder.join(&name)), Found::Tool)
            {
                found.insert(name);
            }
        }
    }
    found.extend(stand_ins(path));
    // Marks of cut output name `rtk recall`, so this rtk must be found wherever the links are.
    found.insert("rtk".into());
    found
}

/// Tools that a rewrite replaces as a whole with one on `path`. They work without being installed.
fn stand_ins(path: &OsStr) -> impl Iterator<Item = String> {
    let is_tool = move |name: &String| {
        env::split_paths(path).any(|folder| matches!(resolve::inspect(&folder.join(name)), Found::Tool))
    };
    let named = named_tools();
    (config::get().rewrites.iter())
        .filter(move |rewrite| rewrite.to.first().is_some_and(is_tool))
        .map(|rewrite| rewrite.from.command.trim().to_owned())
        .filter(move |from| named.contains(from) && !NEVER_LINKED.contains(&from.as_str()))
}

/// What the installed folder should hold: `wanted`, less the tools of the current project's environment.
pub fn wanted_everywhere(path: &OsStr) -> Names {
    let is_local = |folder: &PathBuf| {
        folder.is_relative()
            || folder.ends_with("node_modules/.bin")
            || folder.with_file_name("pyvenv.cfg").exists()
    };
    wanted(&env::join_paths(env::split_paths(path).filter(|folder| !is_local(folder))).unwrap_or_default())
}

/// Puts the links first on the PATH of the programs that this one starts, and gives their folder.
pub fn activate() -> Result<PathBuf> {
    let path = resolve::search_path();
    let folder = for_path(&path)?;
    sys::set_variable("PATH", put_first(&folder, &path));
    Ok(folder)
}

/// The immutable folder for the tools on `path`, made if this is the first time that they are seen.
pub fn for_path(path: &OsStr) -> Result<PathBuf> {
    let (binary, names) = (paths::own_binary()?, wanted(path));
    let mut hasher = DefaultHasher::new();
    (&binary, &names, config::user_file()).hash(&mut hasher);
    let key = format!("{:016x}", hasher.finish());
    // A colon would split the folder's name on PATH.
    let fits_path = |sets: &PathBuf| env::join_paths([sets]).is_ok();
    let mut made = paths::stored(SETS).filter(fits_path).map(|sets| sets.join(&key));
    if let Some(folder) = made.find(|folder| is_link_folder(folder)) {
        return Ok(folder);
    }
    let create_in = |sets: PathBuf| {
        paths::create_private(&sets)?;
        let draft = tempfile::tempdir_in(&sets)?;
        names.iter().try_for_each(|name| files::link(&binary, draft.path().join(name)))?;
        mark(draft.path())?;
        let folder = sets.join(&key);
        // Losing a race to make the same folder is a success.
        fs::rename(draft.path(), &folder)
            .or_else(|error| if is_link_folder(&folder) { Ok(()) } else { Err(error) })?;
        Ok::<_, io::Error>(folder)
    };
    let in_home =
        paths::data_dir().map(|data| data.join(SETS)).filter(fits_path).and_then(|it| create_in(it).ok());
    in_home
        .map_or_else(|| paths::create_in_temp(SETS).and_then(create_in), Ok)
        .or_else(|error| installed().ok().filter(|folder| is_link_folder(folder)).ok_or(error))
        .context("cannot create the links")
}

/// Also links the user's config, so that its rules hold for a command that changes HOME.
fn mark(folder: &Path) -> io::Result<()> {
    let owner = folder.join(config::OWNER_LINK);
    if let Some(file) = config::user_file().filter(|file| fs::read_link(&owner).ok().as_ref() != Some(file)) {
        link_atomically(&file, &owner)?;
    }
    if is_link_folder(folder) { Ok(()) } else { fs::write(folder.join(LINKS_MARKER), "1\n") }
}

/// The links to an rtk in `folder`, each with its target.
pub fn links_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let own = paths::own_binary().ok();
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut links: Vec<(String, PathBuf)> = files
        .filter_map(|file| Some((file.file_name().into_string().ok()?, fs::read_link(file.path()).ok()?)))
        .collect();
    links.retain(|(_, target)| resolve::names_rtk(target.as_os_str()) || Some(target) == own.as_ref());
    links.sort();
    links
}

#[derive(Debug, Default)]
pub struct Changes {
    /// New links, and links that led to another rtk.
    pub linked: Vec<String>,
    pub removed: Vec<String>,
    /// Names taken by files that rtk did not make.
    pub blocked: Vec<String>,
}

/// What `install` would change.
pub fn pending(path: &OsStr) -> Result<Changes> {
    let (folder, binary, names) = (installed()?, paths::own_binary()?, wanted_everywhere(path));
    let mut changes = Changes::default();
    for name in &names {
        match fs::read_link(folder.join(name)) {
            Ok(target) if target == binary => {}
            Ok(target) if resolve::names_rtk(target.as_os_str()) => changes.linked.push(name.clone()),
            Ok(_) => changes.blocked.push(name.clone()),
            // The answer for a file that is no link.
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => changes.blocked.push(name.clone()),
            Err(_) => changes.linked.push(name.clone()),
        }
    }
    let present = links_in(&folder).into_iter().map(|(name, _)| name);
    changes.removed = present.filter(|name| !names.contains(name)).collect();
    Ok(changes)
}

/// Brings the installed folder up to date with `path`. No link is missing at any moment.
pub fn install(path: &OsStr) -> Result<Changes> {
    let (folder, binary, changes) = (installed()?, paths::own_binary()?, pending(path)?);
    if env::join_paths([&folder]).is_err() {
        let error = Error::new(format!("`{}` has a colon, so it cannot go on PATH", folder.display()));
        return Err(error.hint("set XDG_DATA_HOME to another folder"));
    }
    let apply = || {
        paths::create_private(&folder)?;
        mark(&folder)?;
        changes.linked.iter().try_for_each(|name| link_atomically(&binary, &folder.join(name)))?;
        changes.removed.iter().try_for_each(|name| remove(&folder.join(name)))
    };
    apply().context(format_args!("cannot write `{}`", folder.display()))?;
    Ok(changes)
}

/// Removes every link that rtk made, and their folders where nothing else is in them. Counts the links.
pub fn uninstall() -> Result<usize> {
    let sets: Vec<PathBuf> = paths::stored(SETS).collect();
    let each_set = sets.iter().flat_map(fs::read_dir).flatten().flatten().map(|folder| folder.path());
    let mut count = 0;
    for folder in installed().into_iter().chain(each_set).filter(|folder| is_link_folder(folder)) {
        let links = links_in(&folder);
        count += links.len();
        for name in links.iter().map(|(name, _)| name.as_str()).chain([config::OWNER_LINK, LINKS_MARKER]) {
            remove(&folder.join(name)).context(format_args!("cannot empty `{}`", folder.display()))?;
        }
        let _ = fs::remove_dir(folder);
    }
    for emptied in sets.iter().flat_map(|sets| sets.ancestors().take(2)) {
        let _ = fs::remove_dir(emptied);
    }
    Ok(count)
}

fn remove(file: &Path) -> io::Result<()> {
    fs::remove_file(file)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn link_atomically(target: &Path, link: &Path) -> io::Result<()> {
    // The draft is made outside the folder, where another install would take it for a stale link.
    let outside = link.ancestors().nth(2).ok_or(io::ErrorKind::InvalidInput)?;
    Ok(tempfile::Builder::new().make_in(outside, |draft| files::link(target, draft))?.persist(link)?)
}

/// Those of the tools that rules name that are on PATH, and that `rtk shim install` has yet to link.
pub fn unlinked_tools() -> Vec<String> {
    let is_installed = installed().is_ok_and(|folder| is_link_folder(&folder));
    let pending = is_installed.then(|| pending(&resolve::search_path()).ok()).flatten();
    let mut tools = named_tools();
    tools.retain(|tool| pending.as_ref().is_some_and(|changes| changes.linked.contains(tool)));
    tools
}
