//! Which files the user has reviewed. Trust is in one content at one path, so an edit ends it.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::{self, sha256};
use crate::{Context, Error, Result, config, paths};

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    Trusted,
    Untrusted,
    /// Trusted once, and edited since.
    Changed,
}

#[derive(Serialize, Deserialize)]
struct Store {
    version: u32,
    trusted: BTreeMap<String, Record>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub sha256: String,
    #[serde(default)]
    pub trusted_at: String,
}

/// Pass the very bytes that will be used: a second read could see other ones.
pub fn state(path: &Path, bytes: &[u8]) -> Trust {
    let trusted_in_ci = path.ends_with("filters.toml")
        && config::switch("RTK_TRUST_PROJECT_FILTERS") == Some(true)
        && config::switch("CI") == Some(true);
    if trusted_in_ci {
        return Trust::Trusted;
    }
    match records().ok().and_then(|mut records| records.remove(&key(path))) {
        Some(record) if record.sha256 == sha256(bytes) => Trust::Trusted,
        Some(_) => Trust::Changed,
        None => Trust::Untrusted,
    }
}

/// The files that `rtk trust` covers in the working folder, whether or not they exist.
pub fn files_here() -> Vec<PathBuf> {
    let folder = env::current_dir().unwrap_or_default();
    let mut files = config::project_files(&folder, "config.toml");
    files.extend(config::project_files(&folder, "filters.toml"));
    files.extend(paths::config_dir().map(|folder| folder.join("filters.toml")));
    files
}

/// Every trusted file, by path.
pub fn records() -> Result<BTreeMap<String, Record>> {
    let path = store_path()?;
    let doing = || format!("cannot read {}", path.display());
    let Some(bytes) = files::read(&path).map_err(|error| Error::new(format!("{}: {error}", doing())))? else {
        return Ok(BTreeMap::new());
    };
    let store: Store = serde_json::from_slice(&bytes).map_err(|error| {
        Error::new(format!("{}: {error}", doing())).hint("delete it, and run `rtk trust` again")
    })?;
    if store.version != VERSION {
        return Err(Error::new(format!("{}: it has version {}", doing(), store.version)).hint("upgrade rtk"));
    }
    Ok(store.trusted)
}

pub fn grant(path: &Path, bytes: &[u8]) -> Result<()> {
    let trusted_at = jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
    edit(|records| drop(records.insert(key(path), Record { sha256: sha256(bytes), trusted_at })))
}

/// Whether the file had a record.
pub fn revoke(path: &Path) -> Result<bool> {
    let had_record = records()?.contains_key(&key(path));
    if had_record {
        edit(|records| drop(records.remove(&key(path))))?;
    }
    Ok(had_record)
}

fn edit(change: impl FnOnce(&mut BTreeMap<String, Record>)) -> Result<()> {
    let path = store_path()?;
    let doing = format!("cannot write {}", path.display());
    let folder = path.parent().unwrap_or(&path);
    let _turn = paths::create_private(folder)
        .and_then(|()| crate::sys::files::hold_folder(folder))
        .context(&doing)?;
    let mut store = Store { version: VERSION, trusted: records()? };
    change(&mut store.trusted);
    let json = serde_json::to_vec_pretty(&store).context(&doing)?;
    paths::write_atomically(&path, &json, None).map(drop).context(&doing)
}

/// Never in the temp folder, which an agent's sandbox can write.
fn store_path() -> Result<PathBuf> {
    let folder = paths::data_dir().ok_or_else(|| Error::new("HOME is not set, so nothing can be trusted"))?;
    Ok(folder.join("trusted_filters.json"))
}

fn key(path: &Path) -> String {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned()).to_string_lossy().into_owned()
}
