//! Writes a plan's files, each in one step, and takes them back if one fails.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::encoding;
use super::receipts::{self, Receipts, Record};
use crate::files::sha256;
use crate::{Context, Error, Result, paths, sys, warn};

/// The change of one file.
#[derive(Clone, Default)]
pub struct FileWrite {
    /// With links resolved.
    pub real: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
    pub executable: bool,
    /// `before` is a whole file of rtk's that rtk did not write.
    pub needs_backup: bool,
}

impl FileWrite {
    pub fn backup_path(&self) -> Option<PathBuf> {
        let hash = sha256(self.before.as_ref().filter(|_| self.needs_backup)?);
        let name = format!("{}-{}", &hash[..8], self.real.file_name()?.display());
        Some(paths::data_dir()?.join("replaced").join(name))
    }
}

/// Two installs at once take turns: each holds this from before it plans. Locking a folder that exists
/// anyway leaves no file behind.
pub fn take_turn() -> Option<impl Sized> {
    sys::files::hold_folder(&paths::home()?).ok()
}

pub fn all(writes: &[(FileWrite, Option<Record>)]) -> Result<()> {
    let mut receipts = Receipts::load();
    let mut done: Vec<(&FileWrite, Option<Metadata>)> = Vec::new();
    for (file, _) in writes {
        let old = fs::metadata(&file.real).ok();
        if let Err(error) = write(file, old.as_ref(), &mut receipts) {
            for (file, old) in done.iter().rev() {
                let _ = put(file, file.before.as_deref(), old.as_ref(), &mut receipts);
            }
            remove_made_folders(&file.real, &mut receipts);
            return Err(error);
        }
        done.push((file, old));
    }
    for (file, record) in writes {
        match record {
            Some(record) => receipts.files.insert(receipts::key(&file.real), record.clone()),
            None => receipts.files.remove(&receipts::key(&file.real)),
        };
    }
    if let Err(error) = save(receipts) {
        warn(format!("cannot record the install, so an uninstall may leave blank lines: {error}"));
    }
    Ok(())
}

fn write(file: &FileWrite, old: Option<&Metadata>, receipts: &mut Receipts) -> Result<()> {
    if encoding::read(&file.real)? != file.before {
        return Err(Error::new(format!("{} changed meanwhile", file.real.display())).hint("run this again"));
    }
    if let (Some(backup), Some(text)) = (file.backup_path(), &file.before) {
        let saved = backup.parent().map_or(Ok(()), paths::create_private);
        saved
            .and_then(|()| paths::write_atomically(&backup, text.as_bytes(), None))
            .context(format!("cannot write {}", backup.display()))?;
    }
    put(file, file.after.as_deref(), old, receipts).context(format!("cannot write {}", file.real.display()))
}

fn put(
    file: &FileWrite,
    text: Option<&str>,
    old: Option<&Metadata>,
    receipts: &mut Receipts,
) -> io::Result<()> {
    let Some(text) = text else {
        return fs::remove_file(&file.real).map(|()| remove_made_folders(&file.real, receipts));
    };
    let folder = file.real.parent().unwrap_or(Path::new("/"));
    note_missing_folders(folder, receipts);
    fs::create_dir_all(folder)?;
    let mut new = sys::files::draft(folder, old, file.executable)?;
    new.write_all(text.as_bytes())?;
    new.as_file().sync_data()?;
    new.persist(&file.real)?;
    Ok(())
}

fn note_missing_folders(folder: &Path, receipts: &mut Receipts) {
    receipts.folders.extend(folder.ancestors().take_while(|folder| !folder.exists()).map(receipts::key));
}

/// Removes the folders above `path` that rtk made and that are empty.
fn remove_made_folders(path: &Path, receipts: &mut Receipts) {
    for folder in path.ancestors().skip(1) {
        if receipts.folders.contains(&receipts::key(folder)) && fs::remove_dir(folder).is_ok() {
            receipts.folders.remove(&receipts::key(folder));
        }
    }
}

/// The file goes with its last record.
fn save(mut receipts: Receipts) -> io::Result<()> {
    let Some(path) = Receipts::path() else { return Ok(()) };
    if receipts.files.is_empty() {
        let _ = fs::remove_file(&path);
        remove_made_folders(&path, &mut receipts);
        return Ok(());
    }
    if let Some(folder) = path.parent() {
        note_missing_folders(folder, &mut receipts);
        paths::create_private(folder)?;
    }
    paths::write_atomically(&path, &serde_json::to_vec_pretty(&receipts)?, None).map(drop)
}
