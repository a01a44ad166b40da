//! Mistakes in patterns.

use regex::bytes::RegexBuilder;

use super::{Config, Problem, Rule};

/// Mistakes that a call does not stop to look for.
pub fn bad_patterns(config: &Config) -> Vec<Problem> {
    let patterns = config.hooks.exclude_commands.iter().filter(|entry| entry.command.starts_with('^'));
    let problem = |entry: &Rule| {
        let error = RegexBuilder::new(&entry.command).build().err()?.to_string();
        let why = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        let cause = format!("`{}` is not a regular expression: {why}", entry.command);
        Some(Problem { place: entry.place.clone(), cause })
    };
    patterns.filter_map(problem).collect()
}
