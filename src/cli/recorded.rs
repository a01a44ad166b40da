//! All that rtk has recorded on this machine, for `rtk purge`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::store::{conversation, journal, recall};
use crate::{Context, Result, paths, shell};

pub const JOURNAL: &str = "the journal";

pub struct Recorded {
    pub what: &'static str,
    pub paths: Vec<PathBuf>,
    delete: fn(&[PathBuf]) -> Result<()>,
}

impl Recorded {
    pub fn delete(&self) -> Result<()> {
        (self.delete)(&self.paths)
    }
}

pub fn journal() -> Recorded {
    folders(JOURNAL, paths::stored(journal::FOLDER))
}

fn folders(what: &'static str, paths: impl IntoIterator<Item = PathBuf>) -> Recorded {
    let paths = paths.into_iter().filter(|path| path.symlink_metadata().is_ok()).collect();
    // One folder that is read-only must not spare the next.
    Recorded {
        what,
        paths,
        delete: |paths| paths.iter().map(|path| delete(path)).reduce(Result::and).unwrap_or(Ok(())),
    }
}

/// Settings, trust and links are not records, and stay.
pub fn list() -> Vec<Recorded> {
    let mut all = vec![
        Recorded { what: "persistent shells", paths: shell::stored(), delete: |_| shell::purge() },
        journal(),
        folders("output kept for `rtk recall`", recall::folders()),
        folders("hashes of what models were shown", paths::stored(conversation::FOLDER)),
        folders(
            "approvals",
            ["approvals", "passes", "prompts", "requests", "spent"].into_iter().flat_map(paths::stored),
        ),
    ];
    all.retain(|recorded| !recorded.paths.is_empty());
    all
}

/// What the other program named rtk keeps in the same folder. It is not ours to delete.
pub fn left_by_upstream() -> Vec<PathBuf> {
    let Some(data) = paths::data_dir() else { return Vec::new() };
    ["history.db", "recall.db", "tee"]
        .map(|name| data.join(name))
        .into_iter()
        .filter(|path| path.exists())
        .collect()
}

/// Deletes a file or a folder. A symlink is removed, not followed.
fn delete(path: &Path) -> Result<()> {
    let deleted = fs::symlink_metadata(path)
        .and_then(|meta| if meta.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) });
    match deleted {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        deleted => deleted.context(format!("cannot delete `{}`", path.display())),
    }
}
