//! How to undo rtk's edit of each file. `docs/reference/agents.md` has the format.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::difference::{self, Splice};
use crate::files::sha256;
use crate::paths;

const VERSION: u32 = 2;

#[derive(Default, Deserialize, Serialize)]
pub struct Receipts {
    version: u32,
    pub files: BTreeMap<String, Record>,
    /// The folders that rtk made.
    pub folders: BTreeSet<String>,
    /// The stored file is of version 1, and so holds copies of the user's files.
    #[serde(skip)]
    pub holds_copies: bool,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Record {
    /// `None` when rtk made the file.
    pub undo: Option<Vec<Splice>>,
    /// Of what rtk last wrote. Any other content means that someone has edited the file.
    pub sha256: String,
    /// The installs that have entries in the file.
    pub owners: BTreeSet<String>,
    /// Version 1 has this in place of `undo`.
    #[serde(skip_serializing)]
    original: Option<String>,
}

impl Receipts {
    pub fn path() -> Option<PathBuf> {
        Some(paths::data_dir()?.join("installs.json"))
    }

    /// A lost or damaged file costs only the exact restore: entries are still removed one by one.
    pub fn load() -> Self {
        let read = || serde_json::from_slice::<Self>(&fs::read(Self::path()?).ok()?).ok();
        let mut receipts = read().filter(|receipts| receipts.version <= VERSION).unwrap_or_default();
        for (path, record) in &mut receipts.files {
            let Some(original) = record.original.take() else { continue };
            match fs::read_to_string(path).ok().filter(|text| sha256(text) == record.sha256) {
                Some(written) => record.undo = Some(difference::splices(&written, &original)),
                // What rtk wrote is gone, so no text may match this record again.
                None => (record.undo, record.sha256) = (Some(Vec::new()), String::new()),
            }
        }
        Self { holds_copies: receipts.version == 1, version: VERSION, ..receipts }
    }
}

impl Record {
    pub fn new(original: Option<&str>, written: &str, owners: BTreeSet<String>) -> Self {
        let undo = original.map(|original| difference::splices(written, original));
        Self { undo, sha256: sha256(written), owners, original: None }
    }

    /// The file before rtk's edits, or `None` if someone has edited it since.
    pub fn original(&self, current: &str) -> Option<Option<String>> {
        let undone = |undo: &Vec<Splice>| difference::spliced(current, undo).map(Some);
        (self.sha256 == sha256(current)).then(|| self.undo.as_ref().map_or(Some(None), undone))?
    }
}

pub fn key(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
