//! Edits held in memory, so that a fault in one file leaves every file alone.

use std::collections::BTreeSet;
use std::fmt;
use std::fs;
use std::path::{self, Path, PathBuf};

use serde_json::{Value, json};

use super::commit::{self, FileWrite};
use super::encoding::{self, Encoding};
use super::receipts::{self, Receipts, Record};
use super::{Edited, Json, Markers, Toml, Yaml, difference};
use crate::Result;
use crate::files::sha256;

/// Edits may run twice: an uninstall also cleans the remembered original of any older rtk's entries.
#[derive(Default)]
pub struct Edits {
    owner: String,
    installing: bool,
    receipts: Receipts,
    files: Vec<File>,
    caches: Vec<PathBuf>,
}

struct File {
    /// As the caller named it.
    named: PathBuf,
    write: FileWrite,
    /// What an uninstall restores, and the installs that it waits for.
    original: Option<String>,
    owners: BTreeSet<String>,
    /// It is as rtk last wrote it.
    is_unedited: bool,
    /// All of it is rtk's.
    is_whole: bool,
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
        Self { owner: owner.into(), installing: true, receipts: Receipts::load(), ..Self::default() }
    }

    pub fn uninstall(owner: &str) -> Self {
        Self { installing: false, ..Self::install(owner) }
    }

    /// Books the edits that follow to another owner.
    pub fn set_owner(&mut self, owner: &str) {
        self.owner = owner.into();
    }

    /// Books some edits to another owner.
    pub fn lend(&mut self, owner: &str, edit: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let own = std::mem::replace(&mut self.owner, owner.into());
        edit(self).map(|()| self.owner = own)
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

    /// An install registers `command` as [`Json::set_hook`] does, and an uninstall removes it.
    pub fn hook(
        &mut self,
        path: &Path,
        (event, matcher): (&str, Option<&str>),
        command: &str,
        is_ours: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let (installing, hook) = (self.installing, json!({"type": "command", "command": command}));
        self.json(path, |json| {
            if installing {
                return json.set_hook(event, matcher, &hook, &is_ours);
            }
            json.remove_hooks(event, &is_ours);
            Ok(())
        })
    }

    /// An install leaves `item` in the JSON list at `keys`, and an uninstall removes it.
    pub fn item(
        &mut self,
        path: &Path,
        keys: &[&str],
        item: Value,
        is_ours: impl Fn(&Value) -> bool,
    ) -> Result<()> {
        let installing = self.installing;
        self.json(path, |json| {
            if installing {
                return json.set_item(keys, &item, &is_ours);
            }
            json.remove_items(keys, &is_ours);
            Ok(())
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
        let was_there = self.receipts.files.get(&receipts::key(&real)).is_some_and(|old| old.undo.is_some());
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
        self.whole(path, self.installing.then_some(content)).map(|file| file.write.executable = true)
    }

    /// Removes a whole file of rtk's, in an install too.
    pub fn remove_file(&mut self, path: &Path) -> Result<()> {
        self.whole(path, None).map(drop)
    }

    /// As [`Edits::remove_file`], and saves its text, which the user may have edited.
    pub fn retire_file(&mut self, path: &Path) -> Result<()> {
        self.whole(path, None).map(|file| file.write.needs_backup = true)
    }

    /// Each file that an install has changed, with that install's name.
    pub fn recorded(&self) -> impl Iterator<Item = (PathBuf, String)> {
        let files = self.receipts.files.iter();
        files.flat_map(|(path, record)| record.owners.iter().map(move |owner| (path.into(), owner.clone())))
    }

    /// In an uninstall: gives up a recorded file, which is restored unless someone has edited it.
    pub fn release(&mut self, path: &Path) -> Result<()> {
        self.change(path, path.into(), |text| Ok(text.map(str::to_owned))).map(drop)
    }

    /// A folder that the agent makes beside rtk's files, and that an uninstall takes with them.
    pub fn cache(&mut self, folder: PathBuf) {
        self.caches.extend((!self.installing).then_some(folder));
    }

    /// Empty when all is as it should be.
    pub fn changes(&self) -> Vec<Change> {
        let change = |file: &File| Change {
            action: match (&file.write.before, self.outcome(file)) {
                (None, _) => Action::Create,
                (_, None) => Action::Remove,
                _ => Action::Update,
            },
            path: file.named.clone(),
            backup: file.write.backup_path(),
        };
        self.changed().map(change).collect()
    }

    /// A unified diff of every change, without the user's own text around it.
    pub fn diff(&self) -> String {
        let diff = |file: &File| {
            let (before, after) = (file.write.before.as_deref(), self.outcome(file));
            let name = |text: Option<&str>| text.map_or("/dev/null".into(), |_| receipts::key(&file.named));
            let hunks =
                difference::hunks(before.unwrap_or_default(), after.unwrap_or_default(), !file.is_whole);
            format!("--- {}\n+++ {}\n{hunks}", name(before), name(after))
        };
        self.changed().map(diff).collect()
    }

    /// Makes all the changes, or none.
    pub fn apply(self) -> Result<Vec<Change>> {
        let write = |file: &File| {
            let after = self.outcome(file);
            let record = |text| Record::new(file.original.as_deref(), text, file.owners.clone());
            let write = FileWrite { after: after.map(str::to_owned), ..file.write.clone() };
            (write, after.filter(|_| !file.owners.is_empty()).map(record))
        };
        let (changes, writes): (_, Vec<_>) = (self.changes(), self.changed().map(write).collect());
        self.caches.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
        if !writes.is_empty() || self.receipts.holds_copies {
            commit::all(&writes)?;
        }
        Ok(changes)
    }

    fn changed(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| self.outcome(file) != file.write.before.as_deref())
    }

    /// When the last install leaves a file that no one else has edited, the original comes back.
    fn outcome<'a>(&self, file: &'a File) -> Option<&'a str> {
        let restores = !self.installing && file.owners.is_empty() && file.is_unedited;
        if restores { file.original.as_deref() } else { file.write.after.as_deref() }
    }

    fn whole(&mut self, path: &Path, content: Option<&str>) -> Result<&mut File> {
        let real = resolve(path)?;
        let written = self.receipts.files.get(&receipts::key(&real)).map(|record| record.sha256.clone());
        let file = self.change(path, real, |_| Ok(content.map(str::to_owned)))?;
        let is_foreign = file.write.before.as_ref().is_some_and(|text| Some(sha256(text)) != written);
        file.write.needs_backup = is_foreign && (content.is_some() || written.is_some());
        file.is_whole = true;
        Ok(file)
    }

    fn change(
        &mut self,
        path: &Path,
        real: PathBuf,
        edit: impl Fn(Option<&str>) -> Edited<Option<String>>,
    ) -> Result<&mut File> {
        let index = match self.files.iter().position(|file| file.write.real == real) {
            Some(index) => index,
            None => self.open(path, real)?,
        };
        let file = &mut self.files[index];
        let edited = edit(file.write.after.as_deref());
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
        } else if after != file.write.after {
            file.owners.insert(self.owner.clone());
        }
        file.write.after = after;
        Ok(file)
    }

    fn open(&mut self, path: &Path, real: PathBuf) -> Result<usize> {
        let before = encoding::read(path)?;
        let record = self.receipts.files.get(&receipts::key(&real));
        let known =
            record.and_then(|record| Some((record.original(before.as_ref()?)?, record.owners.clone())));
        let is_unedited = known.is_some();
        let (original, owners) = known.unwrap_or_else(|| (before.clone(), BTreeSet::new()));
        let write = FileWrite { real, after: before.clone(), before, ..FileWrite::default() };
        self.files.push(File { named: path.into(), write, original, owners, is_unedited, is_whole: false });
        Ok(self.files.len() - 1)
    }
}

fn is_blank(text: &str) -> bool {
    matches!(text.split_whitespace().collect::<String>().as_str(), "" | "{}")
}

/// Follows links as far as they lead, also to a file that does not exist yet.
fn resolve(path: &Path) -> Result<PathBuf> {
    let path = path::absolute(path)?;
    match (dunce::canonicalize(&path), path.parent(), path.file_name()) {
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
