//! The tools that rules name.

use std::env;

use crate::policy::matching;
use crate::tool::resolve;
use crate::{catalog, config};

/// The tools that need links for the rules to hold: those that they name, and launchers such as `sudo`.
pub fn named_tools() -> Vec<String> {
    let config = config::get();
    let rewritten = config.rewrites.iter().map(|rewrite| &rewrite.from);
    let rules = config.permissions.deny.iter().chain(&config.permissions.ask).chain(rewritten);
    let mut tools: Vec<String> = rules.map(matching::tool_named).collect();
    tools.extend(other_names(&tools));
    if !config.permissions.deny.is_empty() || !config.permissions.ask.is_empty() {
        tools.extend(catalog::launchers().map(String::from));
    }
    tools.retain(|tool| !tool.contains('*') && !["", ".", "..", "rtk"].contains(&tool.as_str()));
    tools.sort();
    tools.dedup();
    tools
}

/// The programs on PATH that these stand for: `gmake` for `make`, `mkfs.ext4` for `mkfs*`.
fn other_names(tools: &[String]) -> Vec<String> {
    let has_others = |tool: &&String| match catalog::known(tool) {
        Some(known) => known.versioned || !known.aliases.is_empty(),
        // A lone `*` means the tools that are linked anyway.
        None => tool.contains('*') && !tool.trim_matches('*').is_empty(),
    };
    let tools = Vec::from_iter(tools.iter().filter(has_others).map(|tool| catalog::usual_name(tool)));
    let path = resolve::search_path();
    let folders = env::split_paths(&path).filter(|_| !tools.is_empty());
    let files = folders.flat_map(|folder| folder.read_dir()).flatten().flatten();
    let names = files.filter_map(|file| crate::call::file_name(&file.file_name()).to_str().map(String::from));
    let is_named = |usual: &str| tools.iter().any(|tool| matching::glob(tool, usual));
    names.filter(|name| is_named(catalog::usual_name(name))).collect()
}
