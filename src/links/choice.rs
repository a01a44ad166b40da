//! Which tools get a link.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::sight::WHICH;
use super::{key, listing, named_tools};
use crate::call::file_name;
use crate::paths::is_link_folder;
use crate::sys::places;
use crate::tool::resolve::{self, Found};
use crate::{catalog, config, user_filters};

pub type Names = BTreeSet<String>;
/// Each name with the file that it stands for, unless only a rewrite gives it a meaning.
pub type Tools = BTreeMap<String, Option<PathBuf>>;

/// The names that get a link on `path`.
pub fn wanted(path: &OsStr) -> Names {
    tools(path, None).into_keys().collect()
}

/// The tools on `path` that the catalog, a rule or a user's filter names. Listings are kept in `store`.
pub fn tools(path: &OsStr, store: Option<&Path>) -> Tools {
    let (ruled, filtered) = (Names::from_iter(named_tools()), Names::from_iter(user_filters::named_tools()));
    let is_wanted = |name: &str| {
        let has_filter = catalog::tool(name).is_some() || filtered.contains(name);
        has_filter && !catalog::is_hashed(name) || name == WHICH || ruled.contains(name)
    };
    let question = key((&ruled, &filtered));
    let (mut found, mut seen) = (Tools::new(), BTreeSet::new());
    for folder in env::split_paths(path).filter_map(|folder| dunce::canonicalize(folder).ok()) {
        if !seen.insert(folder.clone()) || is_link_folder(&folder) || places::takes_no_links(&folder) {
            continue;
        }
        for spelled in listing::names_in(&folder, store, &question, |file| {
            file_name(file).to_str().is_some_and(is_wanted)
        }) {
            let name = file_name(&spelled).to_string_lossy().into_owned();
            let file = folder.join(spelled);
            if !found.contains_key(&name) && resolve::inspect(&file) == Found::Tool {
                found.insert(name, Some(file));
            }
        }
    }
    for name in stand_ins(path).filter(|name| ruled.contains(name)) {
        found.entry(name).or_default();
    }
    found.retain(|name, _| !catalog::is_never_linked(name));
    // Marks of cut output name `rtk recall`, so this rtk must be found wherever the links are.
    found.insert("rtk".into(), None);
    found
}

/// Tools that a rewrite replaces as a whole with one on `path`. They work without being installed.
fn stand_ins(path: &OsStr) -> impl Iterator<Item = String> {
    let is_tool = move |name: &String| {
        resolve::on_path(path, name.as_ref()).iter().any(|file| resolve::inspect(file) == Found::Tool)
    };
    (config::get().rewrites.iter())
        .filter(move |rewrite| rewrite.to.first().is_some_and(is_tool))
        .map(|rewrite| rewrite.from.command.trim().to_owned())
}

/// What the installed folder should hold: `tools`, less those of the current project's environment.
pub fn tools_everywhere(path: &OsStr) -> Tools {
    let is_local = |folder: &PathBuf| {
        folder.is_relative()
            || folder.ends_with("node_modules/.bin")
            || folder.with_file_name("pyvenv.cfg").exists()
    };
    tools(
        &env::join_paths(env::split_paths(path).filter(|folder| !is_local(folder))).unwrap_or_default(),
        None,
    )
}
