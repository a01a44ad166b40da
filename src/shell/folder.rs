//! The state folder, and where each file lies in it.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::{env, io};

use super::Name;
use crate::{Context, Result, paths, sys};

const NAME: &str = "persistent-shell";

/// One session's share of a state folder.
#[derive(Clone, Debug)]
pub struct Folder {
    pub root: PathBuf,
    pub session: Name,
}

fn usual_root() -> Option<PathBuf> {
    match env::var_os("OPENCODE_PS_STATE_DIR").filter(|named| !named.is_empty()) {
        Some(named) => path::absolute(named).ok(),
        None => Some(paths::data_dir()?.with_file_name("opencode").join(NAME)),
    }
}

/// The state folders that exist: the usual one, then the one that stands in for it.
fn roots() -> impl Iterator<Item = PathBuf> {
    let stand_in = paths::is_private(&paths::temp_dir()).then(|| paths::temp_dir().join(NAME));
    usual_root().into_iter().chain(stand_in).filter(|root| paths::is_private(&root.join("run")))
}

impl Folder {
    /// Opens the session's lock, in the temp folder if the usual one cannot be written.
    ///
    /// So a caller in a sandbox with a read-only home gets shells of its own, not those outside.
    pub fn open(session: &Name) -> Result<(Self, File)> {
        let open_in = |root| Self { root, session: session.clone() }.open_lock();
        match usual_root().map(open_in) {
            Some(Ok(opened)) => Ok(opened),
            _ => {
                paths::create_in_temp(NAME).and_then(open_in).context("cannot create a folder for the shells")
            }
        }
    }

    pub fn open_lock(self) -> io::Result<(Self, File)> {
        let run = self.root.join("run");
        if !paths::is_private(&run) {
            paths::create_private(&run)?;
            if !paths::is_private(&run) {
                return Err(io::Error::other(format!("`{}` is not a private folder", run.display())));
            }
        }
        let lock = sys::files::options().append(true).create(true).open(self.in_run("lock"))?;
        Ok((self, lock))
    }

    /// Every session that has been stored. Its lock tells it from other files in a shared folder.
    pub fn all() -> Vec<Self> {
        let mut all = Vec::new();
        for root in roots() {
            let sessions = names_in(&root.join("run"), "", ".lock");
            all.extend(sessions.into_iter().map(|session| Self { root: root.clone(), session }));
        }
        all
    }

    pub fn state(&self) -> PathBuf {
        self.root.join(format!("{}.json", self.session))
    }

    pub fn socket(&self) -> PathBuf {
        self.in_run("sock")
    }

    /// Holds the scratch folders of the session's running shells.
    pub fn scratch(&self) -> PathBuf {
        self.in_run("d")
    }

    pub fn inboxes(&self) -> PathBuf {
        self.root.join("inbox")
    }

    pub fn inbox(&self, name: &Name) -> PathBuf {
        self.inboxes().join(format!("{}__{name}.jsonl", self.session))
    }

    pub fn names_with_inbox(&self) -> Vec<Name> {
        names_in(&self.inboxes(), &format!("{}__", self.session), ".jsonl")
    }

    pub fn exports(&self, name: &Name) -> PathBuf {
        self.root.join("run").join(format!("{}__{name}.env", self.session))
    }

    fn in_run(&self, extension: &str) -> PathBuf {
        self.root.join("run").join(format!("{}.{extension}", self.session))
    }

    /// What is stored of the session, the lock last.
    pub fn files(&self) -> Vec<PathBuf> {
        let exported = names_in(&self.root.join("run"), &format!("{}__", self.session), ".env");
        let mut files: Vec<_> = exported.iter().map(|name| self.exports(name)).collect();
        files.extend(self.names_with_inbox().iter().map(|name| self.inbox(name)));
        files.extend([self.state(), self.socket(), self.scratch(), self.in_run("lock")]);
        files.retain(|file| file.symlink_metadata().is_ok());
        files
    }

    pub fn lock(&self) -> io::Result<File> {
        Ok(sys::files::hold(sys::files::options().append(true).open(self.in_run("lock"))?)?)
    }

    /// Deletes the session's files, unless a supervisor is using them.
    pub fn delete(&self) -> io::Result<()> {
        let _lock = self.lock()?;
        let remove =
            |file: &PathBuf| if file.is_dir() { fs::remove_dir_all(file) } else { fs::remove_file(file) };
        self.files().iter().try_for_each(remove)
    }

    pub fn is_older_than(&self, days: u64) -> bool {
        let modified = fs::metadata(self.state()).or_else(|_| fs::metadata(self.in_run("lock")));
        let age = modified.and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        age.is_some_and(|age| age.as_secs() > days * 24 * 60 * 60)
    }
}

fn names_in(folder: &Path, prefix: &str, suffix: &str) -> Vec<Name> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let name_of = |file: &str| file.strip_prefix(prefix)?.strip_suffix(suffix)?.parse().ok();
    let mut names: Vec<Name> = files.filter_map(|file| name_of(file.file_name().to_str()?)).collect();
    names.sort();
    names
}

/// Removes the state folders that nothing is left in.
pub fn remove_empty() {
    for root in roots() {
        for emptied in [root.join("run"), root.join("inbox"), root] {
            let _ = fs::remove_dir(emptied);
        }
    }
}
