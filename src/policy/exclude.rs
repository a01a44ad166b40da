//! `exclude_commands`: calls that are never compacted.

use regex::bytes::RegexBuilder;

use super::matching::{Subject, names_tool};
use crate::bash::wrappers::{self, tool_of};
use crate::config::{Config, Rule};

/// The entry that excludes this call, or the one that it launches.
pub fn find<'a>(words: &[String], config: &'a Config) -> Option<&'a Rule> {
    let entries = &config.hooks.exclude_commands;
    let mut words = Some(words.to_vec()).filter(|_| !entries.is_empty())?;
    for _ in 0..4 {
        if let Some(entry) = entries.iter().find(|entry| excludes(entry, &words, config)) {
            return Some(entry);
        }
        let inner = wrappers::inner(&words).pop().filter(|inner| !inner.adds_arguments)?;
        words = [&[inner.program], &words[inner.words][1..]].concat();
    }
    None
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
