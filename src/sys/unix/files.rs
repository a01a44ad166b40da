//! Files, folders and links: whose they are, and opening them safely.

use std::ffi::{OsStr, OsString};
use std::fs::{self, DirBuilder, File, Metadata, OpenOptions, Permissions, TryLockError};
use std::io;
pub use std::os::unix::fs::symlink as link;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};
use tempfile::NamedTempFile;

use crate::sys::Pid;

pub fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}

pub fn may_execute(path: &Path) -> bool {
    access(path, Access::EXEC_OK).is_ok()
}

/// The names that a program's file may have.
pub fn spellings(program: &OsStr) -> Vec<OsString> {
    vec![program.into()]
}

/// The same for every path that leads to one file.
pub fn id(path: &Path) -> Option<(u64, u64)> {
    path.metadata().ok().map(|file| (file.dev(), file.ino()))
}

/// Whether `path` is a folder, not a link, that only this user can enter.
pub fn is_private(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|it| it.is_dir() && it.uid() == user_id() && it.mode() & 0o077 == 0)
}

pub fn others_can_write(file: &Metadata) -> bool {
    file.uid() != user_id() || file.mode() & 0o022 != 0
}

/// Creates a folder and its parents for this user alone.
pub fn create_private(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// A file that these create is for this user alone, and a named pipe in its place makes no one wait.
pub fn options() -> OpenOptions {
    let mut options = File::options();
    options.mode(0o600).custom_flags(libc::O_NONBLOCK);
    options
}

/// Opens a file for reading without following a link or waiting on a pipe.
pub fn open_plainly(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NONBLOCK | libc::O_NOFOLLOW).open(path)
}

pub fn read_link(path: &Path) -> io::Result<PathBuf> {
    fs::read_link(path)
}

/// A file has no second, shorter name.
pub fn short_path(_: &Path) -> Option<PathBuf> {
    None
}

/// Frees a file's name, by giving it to `draft` or else by removing it. The file may be running.
pub fn displace(file: &Path, draft: Option<&Path>) -> io::Result<()> {
    draft.map_or_else(|| fs::remove_file(file), |draft| fs::rename(draft, file))
}

/// Waits until no other process holds the folder, and holds it until the result is dropped.
pub fn hold_folder(folder: &Path) -> io::Result<impl Sized + use<>> {
    let opened = File::open(folder)?;
    opened.lock().map(|()| opened)
}

/// Has `is_being_written` hold until the file is unlocked or closed. It can still be read.
pub fn announce_writing(file: &File) {
    let _ = file.lock();
}

pub fn is_being_written(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// Locks a file that is open for appending. The lock goes with the result, to a child too.
pub fn hold(file: File) -> Result<File, TryLockError> {
    file.try_lock().map(|()| file)
}

/// Opens both ends of a named pipe, made if need be. Reads do not block.
pub fn open_fifo(path: &Path) -> io::Result<(File, File)> {
    let name = std::ffi::CString::new(path.as_os_str().as_encoded_bytes())?;
    // SAFETY: the string is terminated. A failure that matters shows when the pipe is opened.
    unsafe { libc::mkfifo(name.as_ptr(), 0o600) };
    Ok((options().read(true).open(path)?, File::options().write(true).open(path)?))
}

/// What a shell is told, so that it can write to that pipe.
pub fn offer_fifo(path: &Path, _writer: &File, _shell: Pid) -> PathBuf {
    path.into()
}

/// An empty file in `folder` to take the place of `old`, with its owner and permissions.
pub fn draft(folder: &Path, old: Option<&Metadata>, executable: bool) -> io::Result<NamedTempFile> {
    // A new file is left to the umask; an old one may hold secrets, so its copy starts private.
    let mode = old.map_or(if executable { 0o777 } else { 0o666 }, |_| 0o600);
    let new = tempfile::Builder::new()
        .prefix(".rtk")
        .permissions(Permissions::from_mode(mode))
        .tempfile_in(folder)?;
    if let Some(old) = old {
        let _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
        let run = if executable { 0o100 } else { 0 };
        new.as_file().set_permissions(Permissions::from_mode(old.mode() | run))?;
    }
    Ok(new)
}

/// A new file to run and to read. Only root can write to it once this handle is closed.
pub fn create_program(path: &Path) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(0o555).open(path)
}
