//! `exclude_commands`: calls that are never compacted.

use regex::bytes::RegexBuilder;

use super::matching::{Subject, names_tool};
use crate::bash::wrappers;
use crate::call::tool_of;
use crate::config::{Config, Rule};

/// The entry that excludes this call, or the one that it launches.
pub fn find<'a>(words: &[String], config: &'a Config) -> Option<&'a Rule> {
    let entries = Some(&config.hooks.exclude_commands).filter(|entries| !entries.is_empty())?;
    let mut calls = wrappers::chain(words).take(4).take_while(|call| !call.adds_arguments);
    calls.find_map(|call| entries.iter().find(|entry| excludes(entry, &call.call(words), config)))
}

fn excludes(entry: &Rule, words: &[String], config: &Config) -> bool {
    let Some(pattern) = entry.command.strip_prefix('^') else {
        return names_tool(entry, &words[0]) && Subject::new(words, &config.folder).is_caught_by(entry);
    };
    let args: String = words[1..].iter().flat_map(|arg| [" ", arg]).collect();
    [&words[0], tool_of(&words[0])].iter().any(|program| {
        let line = format!("{program}{args}");
        // Compiling takes longer than all the rest of a call, and the pattern's first letters rule most out.
        let letters = pattern.bytes().take_while(u8::is_ascii_alphanumeric).count().saturating_sub(1);
        (pattern.contains('|') || line.starts_with(&pattern[..letters]))
            && RegexBuilder::new(&entry.command).build().is_ok_and(|regex| regex.is_match(line.as_bytes()))
    })
}
