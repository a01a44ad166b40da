//! The settings, with their defaults.

use std::path::PathBuf;

use super::Rule;
use crate::filter;

#[derive(Clone, Debug)]
pub struct Tracking {
    pub enabled: bool,
    pub history_days: u64,
}

impl Default for Tracking {
    fn default() -> Self {
        Self { enabled: true, history_days: 90 }
    }
}

#[derive(Clone, Debug)]
pub struct Display {
    pub colors: bool,
}

impl Default for Display {
    fn default() -> Self {
        Self { colors: true }
    }
}

/// The store behind `rtk recall`: `[retriever]`, or the older `[tee]`.
#[derive(Clone, Debug)]
pub struct Recall {
    pub enabled: bool,
    pub max_entry_bytes: u64,
    pub max_entries: usize,
    pub retention_days: Option<u64>,
    pub directory: Option<PathBuf>,
}

impl Recall {
    /// How long a new entry is kept.
    pub fn days(&self) -> u64 {
        self.retention_days.unwrap_or(1)
    }
}

impl Default for Recall {
    fn default() -> Self {
        Self {
            enabled: true,
            max_entry_bytes: 10 << 20,
            max_entries: 200,
            retention_days: None,
            directory: None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Hooks {
    pub exclude_commands: Vec<Rule>,
    pub transparent_prefixes: Vec<String>,
}

impl Hooks {
    /// How many of `words` are a transparent prefix with a command after it.
    pub fn transparent_prefix(&self, words: &[String]) -> Option<usize> {
        let prefixes = self.transparent_prefixes.iter().filter_map(|prefix| shlex::split(prefix));
        let lengths = prefixes.filter(|prefix| words.starts_with(prefix)).map(|prefix| prefix.len());
        lengths.filter(|length| (1..words.len()).contains(length)).max()
    }
}

/// Each is `None` unless the user has set it.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// The budget of a build or test log.
    pub log_max_chars: Option<usize>,
    /// The budget of what the model asked to read: a diff, matches, a listing.
    pub content_max_chars: Option<usize>,
}

impl Limits {
    pub fn in_force(&self) -> filter::Limits {
        let usual = filter::Limits::default();
        // Less would leave no room beside the marks.
        let or_usual = |set: Option<usize>, usual| set.map_or(usual, |set| set.clamp(1000, 1 << 22));
        filter::Limits {
            log: or_usual(self.log_max_chars, usual.log),
            content: or_usual(self.content_max_chars, usual.content),
        }
    }
}

/// What `rtk result` may do.
#[derive(Clone, Debug)]
pub struct Results {
    pub thin_line_numbers: bool,
    pub fold_repeats: bool,
}

impl Default for Results {
    fn default() -> Self {
        Self { thin_line_numbers: true, fold_repeats: true }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Filters {
    /// False under `RTK_NO_TOML=1`.
    pub user_filters: bool,
}

/// Persistent shells. Each is `None` unless the user has set it.
#[derive(Clone, Debug, Default)]
pub struct Shell {
    pub encoding: Option<String>,
    pub idle_minutes: Option<u64>,
}
