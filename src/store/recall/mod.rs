//! Raw output that was cut, kept for `rtk recall`. `docs/reference/output.md` has the format.

mod entry;
mod query;
mod writer;

use std::fs;
use std::path::{Path, PathBuf};

pub use entry::Entry;
pub use query::Query;
pub use writer::Writer;

use crate::{Error, Result, config, paths};

pub const FOLDER: &str = "recall";
const HEADER: &str = "rtk-recall 1";
const RAW: &str = "out";
const INDEX: &str = "index";
const OVERFLOW: &str = "more";

/// Whatever the limits on one entry and on their number allow, the store stays under this.
const MOST_BYTES: u64 = 512 << 20;
/// A prefix of this length comes from a mark, so it opens an entry that names no project.
const UNGUESSED: usize = 4;

/// Every folder that may hold entries.
pub fn folders() -> Vec<PathBuf> {
    let chosen = config::get().recall.directory.iter().map(|folder| folder.join(FOLDER));
    chosen.chain(paths::stored(FOLDER)).collect()
}

/// The repository that this process works in, or else its folder, as an index names it.
fn project() -> String {
    let folder = std::env::current_dir().unwrap_or_default();
    paths::project_root(&folder).to_string_lossy().replace(['\n', '\r'], " ")
}

/// Newest first. Those that have expired are removed on the way.
pub fn all() -> Vec<Entry> {
    let mut entries: Vec<_> = folders().iter().flat_map(|folder| Entry::all_in(folder)).collect();
    entries.retain(|entry| !(entry.has_expired(&config::get().recall) && entry.remove()));
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.time));
    entries
}

/// Newest first.
pub fn of_project() -> impl Iterator<Item = Entry> {
    let project = Some(project());
    all().into_iter().filter(move |entry| entry.project() == project)
}

/// With `keeps_to_project`, only its whole ID opens an entry of another project.
pub fn find(prefix: &str, keeps_to_project: bool) -> Result<Entry> {
    let is_near = |entry: &Entry| entry.project().map_or(prefix.len() >= UNGUESSED, |it| it == project());
    let mut found = (all().into_iter().filter(|entry| !prefix.is_empty() && entry.id.starts_with(prefix)))
        .filter(|entry| entry.id == prefix || !keeps_to_project || is_near(entry));
    match (found.next(), found.next()) {
        (Some(entry), None) => Ok(entry),
        (Some(_), Some(_)) => {
            Err(Error::new(format!("several entries begin with `{prefix}`")).hint("give the whole ID"))
        }
        (None, _) => Err(Error::new(format!("no stored output `{prefix}`"))
            .hint("see `rtk recall --list`, or run the command again after `rtk bypass`")),
    }
}

/// Makes room for one more entry. Other processes may be doing the same, so a missing file is no failure.
fn prune(folder: &Path, limits: &config::Recall) {
    let mut bytes = 0;
    for (newer, entry) in Entry::all_in(folder).iter().enumerate() {
        bytes += entry.bytes;
        if newer + 1 >= limits.max_entries || bytes > MOST_BYTES || entry.has_expired(limits) {
            entry.remove();
        }
    }
}

fn remove(raw_file: &Path) {
    for extension in [INDEX, OVERFLOW, RAW] {
        let _ = fs::remove_file(raw_file.with_extension(extension));
    }
}
