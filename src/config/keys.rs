//! What each key and environment variable sets.

use std::env;

use toml::de::DeTable;

use super::Config;
use super::value::{Checked, Value, flag, number, one_of, path, text, texts};
use crate::paths;

/// The tables that `set` knows.
pub const TABLES: &[&str] = &[
    "awareness",
    "display",
    "filters",
    "hooks",
    "limits",
    "results",
    "retriever",
    "shell",
    "tee",
    "telemetry",
    "tracking",
];

/// Sets one key of `table`.
pub fn set(config: &mut Config, name: &str, table: &DeTable, key: &str, value: &Value) -> Checked<()> {
    let Config { tracking, display, recall, hooks, limits, results, shell, .. } = config;
    let in_tee_mode = || table.get("mode").is_some_and(|mode| text(mode) == Ok("tee"));
    match (name, key) {
        ("tracking", "enabled") => tracking.enabled = flag(value)?,
        ("tracking", "history_days") => tracking.history_days = number(value)?,
        ("display", "colors") => display.colors = flag(value)?,
        ("retriever", "mode") => {
            recall.enabled = one_of(value, &["sqlite", "tee", "disabled"])? != "disabled"
                && table.get("enabled").is_none_or(|enabled| flag(enabled) != Ok(false))
        }
        ("retriever", "max_entry_bytes") if !in_tee_mode() => recall.max_entry_bytes = number(value)?,
        ("retriever", "max_entries") if !in_tee_mode() => recall.max_entries = number(value)?,
        ("retriever", "tee_max_file_size") if in_tee_mode() => recall.max_entry_bytes = number(value)?,
        ("retriever", "tee_max_files") if in_tee_mode() => recall.max_entries = number(value)?,
        ("retriever", "retention_days") => recall.retention_days = Some(number(value)?),
        ("retriever" | "tee", "directory") => recall.directory = Some(path(value)?),
        ("retriever" | "tee", "enabled") => recall.enabled &= flag(value)?,
        ("tee", "mode") => recall.enabled &= one_of(value, &["failures", "always", "never"])? != "never",
        ("tee", "max_files") => recall.max_entries = number(value)?,
        ("tee", "max_file_size") => recall.max_entry_bytes = number(value)?,
        ("hooks", "transparent_prefixes") => hooks.transparent_prefixes.extend(texts(value)?),
        ("limits", "log_max_chars") => limits.log_max_chars = Some(number(value)?),
        ("limits", "content_max_chars") => limits.content_max_chars = Some(number(value)?),
        ("results", "thin_line_numbers") => results.thin_line_numbers = flag(value)?,
        ("results", "fold_repeats") => results.fold_repeats = flag(value)?,
        ("shell", "encoding") => shell.encoding = Some(text(value)?.into()),
        ("shell", "idle_minutes") => shell.idle_minutes = Some(number(value)?),
        ("awareness", "level") => {
            config.awareness = Some(one_of(value, &["default", "high", "full"])?.into())
        }
        _ if is_accepted_without_effect(name, key) => {}
        _ => return Err("is not a setting; `rtk config` shows those in force".into()),
    }
    Ok(())
}

/// Keys of the earlier rtk that mean nothing here, or nothing in the chosen mode.
fn is_accepted_without_effect(table: &str, key: &str) -> bool {
    matches!(
        (table, key),
        ("tracking", "database_path")
            | ("display", "emoji" | "max_width")
            | ("filters", "ignore_dirs" | "ignore_files")
            | ("retriever", "compression" | "max_entries" | "max_entry_bytes")
            | ("retriever", "tee_max_files" | "tee_max_file_size" | "tee_on_success")
            | ("telemetry", _)
            | ("hooks", "suppress_hook_warning" | "wrap_fish_scripts")
            | ("limits", "grep_max_results" | "grep_max_per_file" | "passthrough_max_chars")
            | ("limits", "status_max_files" | "status_max_untracked")
    )
}

/// `None` when the variable is unset or empty.
pub fn switch(variable: &str) -> Option<bool> {
    crate::text::is_on(&env::var_os(variable)?.to_string_lossy())
}

/// The environment outranks the files.
pub fn apply_environment(config: &mut Config) {
    config.recall.enabled &= switch("RTK_RECALL") != Some(false) && switch("RTK_TEE") != Some(false);
    config.recall.directory = paths::from_variable("RTK_TEE_DIR").or(config.recall.directory.take());

    config.filters.user_filters = switch("RTK_NO_TOML") != Some(true);
}
