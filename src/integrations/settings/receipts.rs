//! What each edited file held before rtk touched it. `docs/hooks.md` has the format.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::paths;

const VERSION: u32 = 1;

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
pub struct Receipts {
    version: u32,
    pub files: BTreeMap<String, Record>,
    /// The folders that rtk made.
    pub folders: BTreeSet<String>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Record {
    /// `None` when rtk made the file.
    pub original: Option<String>,
    /// Of what rtk last wrote. Any other content means that someone has edited the file.
    pub sha256: String,
    /// The installs that have entries in the file.
    pub owners: BTreeSet<String>,
}

impl Receipts {
    pub fn path() -> Option<PathBuf> {
        Some(paths::data_dir()?.join("installs.json"))
    }

    /// A lost or damaged ledger costs only the exact restore: entries are still removed one by one.
    pub fn load() -> Self {
        let read = || serde_json::from_slice::<Self>(&fs::read(Self::path()?).ok()?).ok();
        read()
            .filter(|receipts| receipts.version == VERSION)
            .unwrap_or(Self { version: VERSION, ..Self::default() })
    }
}

pub fn key(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

pub fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}
