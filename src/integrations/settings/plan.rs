//! Edits held in memory, so that a fault in one file leaves every file alone.

use std::collections::BTreeSet;
use std::fmt;
use std::fs;
use std::path::{self, Path, PathBuf};

use super::encoding::{self, Encoding};
use super::receipts::{self, Receipts, Record};
use super::{Edited, Json, Markers, Toml, Yaml, commit};
use crate::Result;

/// Edits may run twice: an uninstall also cleans the remembered original of any older rtk's entries.
pub struct Edits {
    owner: String,
    installing: bool,
    receipts: Receipts,
    files: Vec<File>,
}

pub(super) struct File {
    /// As the caller named it.
    named: PathBuf,
    /// With links resolved.
    pub real: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
    /// What an uninstall restores, and the installs that it waits for. Void once someone edits the file.
    original: Option<String>,
    owners: BTreeSet<String>,
    pub executable: bool,
    /// `before` is a whole file of rtk's that rtk did not write.
    pub needs_backup: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Create,
    Update,
    Remove,
}

/// Prints as `created PATH`, `updated PATH` or `removed PATH`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub action: Action,
    pub path: PathBuf,
    /// Where the replaced text is saved.
    pub backup: Option<PathBuf>,
}

impl Edits {
    /// `owner` names one install, such as `init:claude`, and is the same for its uninstall.
    pub fn install(owner: &str) -> Self {
        Self { owner: owner.into(), installing: true, receipts: Receipts::load(), files: Vec::new() }
    }

    pub fn uninstall(owner: &str) -> Self {
        Self { installing: false, ..Self::install(owner) }
    }

    /// Books the edits that follow to another owner.
    pub fn set_owner(&mut self, owner: &str) {
        self.owner = owner.into();
    }

    pub fn is_install(&self) -> bool {
        self.installing
    }

    pub fn json(&mut self, path: &Path, edit: impl Fn(&Json) -> Edited) -> Result<()> {
        self.text(path, |text| {
            let json = Json::parse(text)?;
            edit(&json).map(|()| json.text())
        })
    }

    pub fn toml(&mut self, path: &Path, edit: impl Fn(&mut Toml) -> Edited) -> Result<()> {
        self.text(path, |text| {
            let mut toml = Toml::parse(text)?;
            let unedited = toml.document.to_string();
            edit(&mut toml)?;
            Ok(Some(toml.document.to_string()).filter(|new| *new != unedited).unwrap_or(text.into()))
        })
    }

    pub fn yaml(&mut self, path: &Path, edit: impl Fn(&mut Yaml) -> Edited) -> Result<()> {
        self.text(path, |text| {
            let mut yaml = Yaml::parse(text.into())?;
            edit(&mut yaml).map(|()| yaml.text)
        })
    }

    /// An install sets the block, and an uninstall removes it.
    pub fn block(&mut self, path: &Path, markers: Markers, body: &str) -> Result<()> {
        let installing = self.installing;
        self.text(path, |text| if installing { markers.set(text, body) } else { markers.remove(text) })
    }

    /// Any edit of a user's file. It sees LF line ends, no BOM, and a missing file as empty.
    pub fn text(&mut self, path: &Path, edit: impl Fn(&str) -> Edited<String>) -> Result<()> {
        let real = resolve(path)?;
        let was_there =
            self.receipts.files.get(&receipts::key(&real)).is_some_and(|old| old.original.is_some());
        let stays = was_there || path.is_symlink();
        self.change(path, real, |stored| {
            let (encoding, text) = Encoding::split(stored.unwrap_or_default());
            let new = edit(&text)?;
            Ok(match () {
                () if new == text => stored.map(str::to_owned),
                () if is_blank(&new) && !stays => None,
                () => Some(encoding.join(&new)),
            })
        })
        .map(drop)
    }

    /// A whole file that is rtk's. An install writes it, and an uninstall removes it.
    pub fn file(&mut self, path: &Path, content: &str) -> Result<()> {
        self.whole(path, self.installing.then_some(content)).map(drop)
    }

    /// As [`Edits::file`], for a file that can be run.
    pub fn script(&mut self, path: &Path, content: &str) -> Result<()> {
        self.whole(path, self.installing.then_some(content)).map(|file| file.executable = true)
    }

    /// Removes a whole file of rtk's, in an install too.
    pub fn remove_file(&mut self, path: &Path) -> Result<()> {
        self.whole(path, None).map(drop)
    }

    /// As [`Edits::remove_file`], and saves its text, which the user may have edited.
    pub fn retire_file(&mut self, path: &Path) -> Result<()> {
        self.whole(path, None).map(|file| file.needs_backup = true)
    }

    /// The file as planned so far, with LF line ends and no BOM.
    pub fn read(&self, path: &Path) -> Result<Option<String>> {
        let real = resolve(path)?;
        match self.files.iter().find(|file| file.real == real) {
            Some(file) => Ok(self.outcome(file).map(|stored| Encoding::split(stored).1)),
            None => super::read_text(path),
        }
    }

    /// Empty when all is as it should be.
    pub fn changes(&self) -> Vec<Change> {
        let change = |file: &File| Change {
            action: match (&file.before, self.outcome(file)) {
                (None, _) => Action::Create,
                (_, None) => Action::Remove,
                _ => Action::Update,
            },
            path: file.named.clone(),
            backup: commit::backup_path(file),
        };
        self.changed().map(change).collect()
    }

    /// A unified diff of every change.
    pub fn diff(&self) -> String {
        let diff = |file: &File| {
            let (before, after) = (file.before.as_deref(), self.outcome(file));
            let name = |text: Option<&str>| text.map_or("/dev/null".into(), |_| receipts::key(&file.named));
            let lines = similar::TextDiff::from_lines(before.unwrap_or_default(), after.unwrap_or_default());
            lines.unified_diff().header(&name(before), &name(after)).to_string()
        };
        self.changed().map(diff).collect()
    }

    /// Makes all the changes, or none.
    pub fn apply(mut self) -> Result<Vec<Change>> {
        let changes = self.changes();
        let mut writes = Vec::new();
        for mut file in std::mem::take(&mut self.files) {
            file.after = self.outcome(&file).map(str::to_owned);
            if file.after != file.before {
                let record = file.after.as_deref().filter(|_| !file.owners.is_empty()).map(|text| Record {
                    original: file.original.clone(),
                    sha256: receipts::sha256(text),
                    owners: file.owners.clone(),
                });
                writes.push((file, record));
            }
        }
        commit::all(&writes).map(|()| changes)
    }

    fn changed(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| self.outcome(file) != file.before.as_deref())
    }

    /// When the last install leaves a file that no one else has edited, the original comes back.
    fn outcome<'a>(&self, file: &'a File) -> Option<&'a str> {
        let restores = !self.installing && file.owners.is_empty() && self.record(file).is_some();
        if restores { file.original.as_deref() } else { file.after.as_deref() }
    }

    /// The file's record, unless someone has edited the file since.
    fn record(&self, file: &File) -> Option<&Record> {
        let record = self.receipts.files.get(&receipts::key(&file.real))?;
        (record.sha256 == receipts::sha256(file.before.as_deref()?)).then_some(record)
    }

    fn whole(&mut self, path: &Path, content: Option<&str>) -> Result<&mut File> {
        let real = resolve(path)?;
        let written = self.receipts.files.get(&receipts::key(&real)).map(|record| record.sha256.clone());
        let file = self.change(path, real, |_| Ok(content.map(str::to_owned)))?;
        let is_foreign = file.before.as_deref().is_some_and(|text| Some(receipts::sha256(text)) != written);
        file.needs_backup = is_foreign && (content.is_some() || written.is_some());
        Ok(file)
    }

    fn change(
        &mut self,
        path: &Path,
        real: PathBuf,
        edit: impl Fn(Option<&str>) -> Edited<Option<String>>,
    ) -> Result<&mut File> {
        let index = match self.files.iter().position(|file| file.real == real) {
            Some(index) => index,
            None => self.open(path, real)?,
        };
        let file = &mut self.files[index];
        let edited = edit(file.after.as_deref());
        let after =
            edited.map_err(|fault| fault.in_file(path).hint("fix it and retry; nothing was changed"))?;
        if !self.installing {
            file.owners.remove(&self.owner);
            // A setting that the user had anyway does not name rtk, and so stays in the original.
            let mentions = |text: &Option<String>| {
                text.as_deref().map_or(0, |text| text.to_lowercase().matches("rtk").count())
            };
            if let Ok(cleaned) = edit(file.original.as_deref())
                && mentions(&cleaned) < mentions(&file.original)
            {
                file.original = cleaned.filter(|text| !is_blank(text) || path.is_symlink());
            }
        } else if after != file.after {
            file.owners.insert(self.owner.clone());
        }
        file.after = after;
        Ok(file)
    }

    fn open(&mut self, path: &Path, real: PathBuf) -> Result<usize> {
        let before = encoding::read(path)?;
        let mut file = File {
            named: path.into(),
            real,
            after: before.clone(),
            original: before.clone(),
            before,
            owners: BTreeSet::new(),
            executable: false,
            needs_backup: false,
        };
        if let Some(record) = self.record(&file) {
            (file.original, file.owners) = (record.original.clone(), record.owners.clone());
        }
        self.files.push(file);
        Ok(self.files.len() - 1)
    }
}

fn is_blank(text: &str) -> bool {
    matches!(text.split_whitespace().collect::<String>().as_str(), "" | "{}")
}

/// Follows links as far as they lead, also to a file that does not exist yet.
fn resolve(path: &Path) -> Result<PathBuf> {
    let path = path::absolute(path)?;
    match (fs::canonicalize(&path), path.parent(), path.file_name()) {
        (Ok(real), ..) => Ok(real),
        (Err(error), Some(parent), Some(name)) if error.kind() == std::io::ErrorKind::NotFound => {
            match fs::read_link(&path) {
                Ok(target) => resolve(&parent.join(target)),
                Err(_) => Ok(resolve(parent)?.join(name)),
            }
        }
        _ => Ok(path),
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verb = match self.action {
            Action::Create => "created",
            Action::Update => "updated",
            Action::Remove => "removed",
        };
        write!(f, "{verb} {}", self.path.display())?;
        self.backup.iter().try_for_each(|backup| write!(f, " (its old text is in {})", backup.display()))
    }
}
