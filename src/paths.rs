//! Where rtk keeps things.

use std::env;
use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use crate::sys::files::{create_private, is_private};
use crate::sys::files::{read_link, user_id};
use crate::sys::{SCRIPTS_ARE_PROGRAMS, places};
use crate::{Context, Error, Result};

/// Marks a link folder.
pub const LINKS_MARKER: &str = ".rtk-links";
/// In a folder of links that are copies of rtk, leads to the rtk that was copied.
pub const ORIGIN: &str = ".rtk-origin";

/// The folder that an environment variable names, if it is set and absolute.
pub fn from_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

/// The variable alone counts: a static binary cannot safely ask the system's user database.
pub fn home() -> Option<PathBuf> {
    from_variable(places::HOME)
}

pub fn required_home() -> Result<PathBuf> {
    home().ok_or_else(|| Error::new(format!("{} is not set to an absolute path", places::HOME)))
}

/// What a path stands for, if it starts with `~`, `$HOME` or `${HOME}`.
pub fn in_home(path: impl AsRef<Path>) -> Option<PathBuf> {
    let rest = ["~", "$HOME", "${HOME}"].iter().find_map(|home| path.as_ref().strip_prefix(home).ok())?;
    Some(home()?.join(rest))
}

/// Holds `config.toml` and `filters.toml`.
pub fn config_dir() -> Option<PathBuf> {
    own_folder("XDG_CONFIG_HOME", places::config_dir)
}

/// Holds all that rtk records, and the links.
pub fn data_dir() -> Option<PathBuf> {
    own_folder("XDG_DATA_HOME", places::data_dir)
}

fn own_folder(variable: &str, usual: fn() -> Option<PathBuf>) -> Option<PathBuf> {
    Some(from_variable(variable).or_else(|| home().and_then(|_| usual()))?.join("rtk"))
}

/// The repository that `folder` is in, or else `folder` itself.
pub fn project_root(folder: &Path) -> PathBuf {
    // Codex's sandbox leaves an empty `.git` in /tmp.
    let is_repository =
        |folder: &Path| folder.join(if folder == Path::new("/tmp") { ".git/HEAD" } else { ".git" }).exists();
    folder.ancestors().find(|folder| is_repository(folder)).unwrap_or(folder).to_owned()
}

/// Stands in for the data folder where that cannot be written, as in an agent's sandbox.
pub fn temp_dir() -> PathBuf {
    places::temp_dir().join(format!("rtk-{}", user_id()))
}

/// Creates `name` in the temp folder, unless another user has put something in that folder's place.
pub fn create_in_temp(name: &str) -> io::Result<PathBuf> {
    let root = temp_dir();
    create_private(&root)?;
    if !is_private(&root) {
        return Err(io::Error::other(format!("`{}` is not a private folder", root.display())));
    }
    let folder = root.join(name);
    create_private(&folder).map(|()| folder)
}

/// Every place where `name` may have been stored: in the data folder, then in the temp folder.
pub fn stored(name: &str) -> impl Iterator<Item = PathBuf> {
    // Claude Code's sandbox has a TMPDIR of its own.
    let sandboxed = temp_dir().with_file_name(format!("claude-{0}/rtk-{0}", user_id()));
    let temp = [temp_dir(), sandboxed].into_iter().filter(|folder| is_private(folder));
    data_dir().into_iter().chain(temp).map(move |root| root.join(name))
}

/// Replaces a file in one step. Without `permissions`, only this user can read it.
pub fn write_atomically(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<File> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut file = tempfile::Builder::new().prefix(".rtk").tempfile_in(folder.unwrap_or(Path::new(".")))?;
    file.write_all(bytes)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    Ok(file.persist(path)?)
}

/// This binary, by a name that outlives an upgrade: package managers keep a stable link on PATH to a
/// file in a versioned folder, so that link is preferred to the file.
pub fn own_binary() -> Result<PathBuf> {
    let file = env::current_exe().and_then(dunce::canonicalize).context("cannot find rtk's own file")?;
    let origin = (!SCRIPTS_ARE_PROGRAMS).then(|| read_link(&file.with_file_name(ORIGIN)).ok()).flatten();
    if let Some(origin) = origin.filter(|origin| origin.is_file()) {
        return Ok(origin);
    }
    let on_path = which::which_all_global("rtk").into_iter().flatten();
    let mut links = on_path.filter(|path| path.is_absolute() && !path.parent().is_some_and(is_link_folder));
    Ok(links.find(|path| dunce::canonicalize(path).is_ok_and(|real| real == file)).unwrap_or(file))
}

pub fn is_link_folder(folder: &Path) -> bool {
    folder.join(LINKS_MARKER).exists()
}
