//! What all agents share: the binary, the config, the link folder and PATH.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::Check;
use crate::call::quote;
use crate::tool::resolve::{self, Found};
use crate::{config, links, paths, user_filters};

pub const PUT_FIRST: &str = r#"eval "$(rtk shim env)""#;
const INSTALL: &str = "rtk install";

pub fn examine() -> Vec<Check> {
    let path = resolve::search_path();
    let mut checks = vec![binary(&path)];
    if config::disabled() {
        checks.push(Check::broken(
            "rtk",
            "RTK_DISABLED is set, so nothing is compacted",
            "unset RTK_DISABLED",
        ));
    }
    let problems = config::get().all_problems();
    checks.extend(problems.iter().map(|problem| Check::broken("config", problem, "edit that line")));
    for file in user_filters::load() {
        let problems = file.all_problems();
        checks.extend(problems.iter().map(|problem| Check::broken("filters", problem, "edit that line")));
        if file.distrust().is_some() && !file.filters.is_empty() {
            let why = format!("{} is not trusted as it stands, so it is not applied", file.path.display());
            checks.push(Check::broken("filters", why, "rtk trust"));
        }
    }
    checks.extend(link_folder(&path));
    checks.extend(match reach(&path) {
        Reach::Absent => None,
        Reach::First => Some(Check::ok("PATH", "the links come first")),
        Reach::Shadowed(why) => Some(Check::broken("PATH", why, PUT_FIRST)),
    });
    checks
}

/// Hooks and marks of cut output name plain `rtk`, so another program of that name breaks them.
fn binary(path: &OsStr) -> Check {
    let own = match paths::own_binary() {
        Ok(own) => own,
        Err(error) => return Check::broken("rtk", error, "install rtk again"),
    };
    let mut others = env::split_paths(path).map(|folder| folder.join("rtk"));
    match others.find(|file| matches!(resolve::inspect(file), Found::Tool)) {
        Some(first) if fs::canonicalize(&first).ok() != fs::canonicalize(&own).ok() => {
            let folder = quote(&own.parent().unwrap_or(&own).to_string_lossy());
            let why = format!("another rtk comes first on PATH: {}", first.display());
            Check::broken("rtk", why, format!("export PATH={folder}:\"$PATH\""))
        }
        _ => Check::ok("rtk", format!("{} at {}", env!("CARGO_PKG_VERSION"), own.display())),
    }
}

/// Nothing to say when the folder is neither made nor on PATH: carriers make their own.
fn link_folder(path: &OsStr) -> Option<Check> {
    let folder = links::installed().ok()?;
    if !crate::paths::is_link_folder(&folder) {
        let why = format!("{} is on PATH but has no links", folder.display());
        return env::split_paths(path)
            .any(|entry| entry == folder)
            .then(|| Check::broken("links", why, "rtk shim install"));
    }
    let (present, pending) = (links::links_in(&folder), links::pending(path).ok()?);
    let is_present = |name: &String| present.iter().any(|(linked, _)| linked == name);
    let (foreign, missing): (Vec<String>, Vec<String>) = pending.linked.into_iter().partition(is_present);
    let target = present.iter().find(|(name, _)| foreign.contains(name)).map(|(_, target)| target);
    let why = match target {
        Some(target) if !target.exists() => {
            format!("dangling, as {} has gone: {}", target.display(), some(&foreign))
        }
        Some(target) => format!("stale, as they lead to {}: {}", target.display(), some(&foreign)),
        None if !pending.removed.is_empty() => {
            format!("stale, as their tools or rules have gone: {}", some(&pending.removed))
        }
        None if !missing.is_empty() => format!("stale, with no link for: {}", some(&missing)),
        None => return Some(Check::ok("links", format!("{} in {}", present.len(), folder.display()))),
    };
    Some(Check::broken("links", why, INSTALL))
}

pub enum Reach {
    First,
    Shadowed(String),
    Absent,
}

/// Whether a shell with this PATH finds the links before the tools.
pub fn reach(path: &OsStr) -> Reach {
    let folders: Vec<PathBuf> = env::split_paths(path).collect();
    let Some(place) = folders.iter().position(|folder| crate::paths::is_link_folder(folder)) else {
        return Reach::Absent;
    };
    let names = links::links_in(&folders[place]).into_iter().map(|(name, _)| name);
    let names: Vec<String> = names.filter(|name| name != "rtk").collect();
    let shadow = |folder: &Path| {
        let is_there = |name: &&String| matches!(resolve::inspect(&folder.join(name)), Found::Tool);
        let hidden: Vec<String> = names.iter().filter(is_there).cloned().collect();
        (!hidden.is_empty()).then(|| format!("{} shadows the links for: {}", folder.display(), some(&hidden)))
    };
    folders[..place].iter().find_map(|folder| shadow(folder)).map_or(Reach::First, Reach::Shadowed)
}

fn some(names: &[String]) -> String {
    const SHOWN: usize = 5;
    match names.split_at_checked(SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(" "), rest.len()),
        _ => names.join(" "),
    }
}
