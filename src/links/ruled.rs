//! The tools that rules name.

use std::env;

use crate::bash::wrappers;
use crate::config;
use crate::policy::matching;
use crate::tool::resolve;

/// The tools that need links for the rules to hold: those that they name, and launchers such as `sudo`.
pub fn named_tools() -> Vec<String> {
    let config = config::get();
    let rewritten = config.rewrites.iter().map(|rewrite| &rewrite.from);
    let rules = config.permissions.deny.iter().chain(&config.permissions.ask).chain(rewritten);
    let mut tools: Vec<String> = rules.map(matching::tool_named).collect();
    let matches: Vec<String> = tools.iter().flat_map(|tool| programs_matching(tool)).collect();
    tools.extend(matches);
    if !config.permissions.deny.is_empty() || !config.permissions.ask.is_empty() {
        tools.extend(wrappers::launchers().map(String::from));
    }
    for stem in ["python", "pip"] {
        if tools.iter().any(|tool| crate::catalog::canonical_tool(tool) == stem) {
            tools.extend([stem.to_owned(), format!("{stem}3")]);
            tools.extend((8..=16).map(|minor| format!("{stem}3.{minor}")));
        }
    }
    tools.retain(|tool| !tool.contains('*') && !["", ".", "..", "rtk"].contains(&tool.as_str()));
    tools.sort();
    tools.dedup();
    tools
}

/// The names on PATH that a tool such as `mkfs*` stands for. A lone `*` means the tools linked anyway.
fn programs_matching(tool: &str) -> Vec<String> {
    if !tool.contains('*') || tool.trim_matches('*').is_empty() {
        return Vec::new();
    }
    let path = resolve::search_path();
    let files = env::split_paths(&path).flat_map(|folder| folder.read_dir()).flatten().flatten();
    let names = files.filter_map(|file| file.file_name().into_string().ok());
    names.filter(|name| matching::glob(tool, name)).collect()
}
