//! Links where a script cannot be a program: `git.exe` is rtk itself, a hard link to one copy of it.
//!
//! The folder names the rtk that was copied. A link that finds it upgraded renews the folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, fs, io};

use super::interpreter::version;
use super::{file, key};
use crate::paths::ORIGIN;
use crate::sys::{self, files, process};
use crate::tool::{Program, link};

/// How a link's call goes on.
pub enum Course {
    AsUsual,
    /// rtk has been deleted or uninstalled, so the tool runs as it would without.
    WithoutRtk,
    /// The link at this process's path is now a newer rtk.
    Renewed(Program),
}

/// `copies` is where the copy is kept.
pub fn fill<'a>(
    copies: &Path,
    folder: &Path,
    binary: &Path,
    names: impl Iterator<Item = &'a String>,
) -> io::Result<()> {
    files::create_private(copies)?;
    let copy = copies.join(link::file_for(format!("rtk-{}", key(binary))));
    if version(&copy) != version(binary) {
        put_copy(binary, &copy)?;
    }
    file::put_symlink(binary, &folder.join(ORIGIN))?;
    put_links(&copy, names.map(|name| folder.join(link::file_for(name))))
}

/// A copy that cannot start, as one made in the middle of an upgrade, would break every linked tool.
fn put_copy(binary: &Path, copy: &Path) -> io::Result<()> {
    let apart = tempfile::Builder::new().prefix(".").tempdir_in(copy.parent().unwrap_or(copy))?;
    let trial = apart.path().join(link::file_for("rtk"));
    let before = binary.metadata()?;
    fs::copy(binary, &trial)?;
    fs::File::options().write(true).open(&trial)?.set_modified(before.modified()?)?;
    let answer = process::detached(process::rtk(&trial).arg("--version").stdin(Stdio::null())).output()?;
    if !answer.status.success() {
        return Err(io::Error::other(format!("`{}` does not run", binary.display())));
    }
    put_links(&trial, [copy.to_owned()].into_iter())
}

fn put_links(copy: &Path, links: impl Iterator<Item = PathBuf>) -> io::Result<()> {
    let wanted = version(copy);
    links.filter(|link| version(link) != wanted).try_for_each(|link| {
        // Not every volume has hard links, and a file can have only so many.
        file::replace(&link, |draft| fs::hard_link(copy, draft).or_else(|_| fs::copy(copy, draft).map(drop)))
    })
}

fn programs_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    all.map(|entry| entry.path()).filter(|file| files::may_execute(file))
}

/// The links in `folder`, each with the rtk that it is a copy of.
pub fn links_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let Some(origin) = files::read_link(&folder.join(ORIGIN)).ok().filter(|it| it.is_absolute()) else {
        return Vec::new();
    };
    let name = |file: PathBuf| sys::file_name(file.as_os_str()).to_string_lossy().into_owned();
    programs_in(folder).map(|file| (name(file), origin.clone())).collect()
}

/// `None` unless this process is a link. `args` are the tool's.
pub fn follow_origin(args: &[OsString]) -> Option<Course> {
    let own = env::current_exe().ok()?;
    let origin = files::read_link(&own.with_file_name(ORIGIN)).ok()?;
    let _ = link::OWN.set((sys::file_name(own.as_os_str()).into(), own.clone()));
    let Some(current) = version(&origin) else { return Some(Course::WithoutRtk) };
    let renew = || {
        put_copy(&origin, &own).ok()?;
        let _ = put_links(&own, programs_in(own.parent()?));
        version(&own)
    };
    Some(match version(&own) != Some(current) && renew() == Some(current) {
        true => Course::Renewed(Program { name: own.clone().into(), file: own, args: args.into() }),
        false => Course::AsUsual,
    })
}

/// Leaves links that only run their tools.
pub fn retire(folder: &Path) -> io::Result<()> {
    file::put_symlink("".as_ref(), &folder.join(ORIGIN))?;
    file::remove(&folder.join(link::file_for("rtk")))
}
