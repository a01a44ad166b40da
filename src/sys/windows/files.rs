//! Files, folders and links: whose they are, and opening them safely.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::os::windows::ffi::OsStringExt;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::{env, mem};

use tempfile::NamedTempFile;
use windows_sys::Win32::Storage::FileSystem::{
    CreateDirectoryW, FILE_FLAG_BACKUP_SEMANTICS, FILE_FLAG_OPEN_REPARSE_POINT, FILE_READ_ATTRIBUTES,
    GetFileInformationByHandle, GetShortPathNameW, READ_CONTROL,
};

pub use super::locks::{announce_writing, hold, is_being_written};
use super::{check, locks, privacy, streams, wide};
use crate::sys::Pid;

/// The endings that a process can be started from, in the order of the usual PATHEXT.
const RUNNABLE: [&str; 4] = ["com", "exe", "bat", "cmd"];
/// Starts a file that stands for a symlink, which only an administrator may make.
const LINK: &[u8] = b"rtk link to ";
const SET_ASIDE: &str = "rtk-old";

/// The last number of the user's name, which tells the users of one domain apart.
pub fn user_id() -> u32 {
    privacy::user().and_then(|user| user.rsplit('-').next()?.parse().ok()).unwrap_or(0)
}

pub(super) fn is_runnable(ending: &str) -> bool {
    RUNNABLE.iter().any(|known| known.eq_ignore_ascii_case(ending))
}

pub fn may_execute(path: &Path) -> bool {
    path.extension().and_then(OsStr::to_str).is_some_and(is_runnable)
}

/// The names that a program's file may have, in the order in which a shell tries them.
pub fn spellings(program: &OsStr) -> Vec<OsString> {
    if may_execute(program.as_ref()) {
        return vec![program.into()];
    }
    let listed = env::var("PATHEXT").unwrap_or_default().to_ascii_lowercase();
    let endings = listed.split(';').filter_map(|it| it.strip_prefix('.')).filter(|it| is_runnable(it));
    let endings: Vec<&str> = endings.collect();
    let spell = |ending: &&str| [program, ending.as_ref()].join(".".as_ref());
    if endings.is_empty() { &RUNNABLE[..] } else { &endings }.iter().map(spell).collect()
}

/// The same for every path that leads to one file.
pub fn id(path: &Path) -> Option<(u64, u64)> {
    let file = File::options().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path).ok()?;
    // SAFETY: the call fills in one structure, for which zeroes are valid.
    let about = unsafe {
        let mut about = mem::zeroed();
        check(GetFileInformationByHandle(file.as_raw_handle(), &mut about)).ok()?;
        about
    };
    let index = u64::from(about.nFileIndexHigh) << 32 | u64::from(about.nFileIndexLow);
    Some((about.dwVolumeSerialNumber.into(), index))
}

/// Whether `path` is a folder, not a link, that only this user can enter.
pub fn is_private(path: &Path) -> bool {
    let flags = FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT;
    let opened =
        File::options().access_mode(READ_CONTROL | FILE_READ_ATTRIBUTES).custom_flags(flags).open(path);
    opened.is_ok_and(|folder| folder.metadata().is_ok_and(|it| it.is_dir()) && privacy::is_private(&folder))
}

/// A file takes its rights from its folder, so outside a private one they must be assumed.
pub fn others_can_write(_: &Metadata) -> bool {
    true
}

/// Creates a folder and its parents for this user alone.
pub fn create_private(folder: &Path) -> io::Result<()> {
    if folder.is_dir() || folder.as_os_str().is_empty() {
        return Ok(());
    }
    folder.parent().map_or(Ok(()), create_private)?;
    // SAFETY: the string is terminated.
    privacy::privately(|private| check(unsafe { CreateDirectoryW(wide(folder).as_ptr(), private) }))
        .or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })
}

/// A file that these create in a private folder is private.
pub fn options() -> OpenOptions {
    File::options()
}

pub fn create_program(path: &Path) -> io::Result<File> {
    File::create_new(path)
}

/// Opens a file for reading without following a link.
pub fn open_plainly(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(FILE_FLAG_OPEN_REPARSE_POINT).open(path)
}

/// Only `read_link` follows it.
pub fn link(target: impl AsRef<Path>, path: impl AsRef<Path>) -> io::Result<()> {
    File::create_new(path)?.write_all(&[LINK, target.as_ref().as_os_str().as_encoded_bytes()].concat())
}

pub fn read_link(path: &Path) -> io::Result<PathBuf> {
    let bytes = fs::read(path)?;
    Ok(super::os_string(bytes.strip_prefix(LINK).ok_or(ErrorKind::InvalidInput)?).into())
}

/// Another path to the same place, which has no space if the volume keeps short names.
pub fn short_path(path: &Path) -> Option<PathBuf> {
    let mut short = [0; 1024];
    // SAFETY: the string is terminated, and the length is the buffer's.
    let length = unsafe { GetShortPathNameW(wide(path).as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    Some(OsString::from_wide(short.get(..length as usize).filter(|it| !it.is_empty())?).into())
}

/// Frees a file's name, by giving it to `draft` or else by removing it. The file may be running.
///
/// A running program can only be renamed. It is set aside, and removed by a later call.
pub fn displace(file: &Path, draft: Option<&Path>) -> io::Result<()> {
    let attempt = || draft.map_or_else(|| fs::remove_file(file), |draft| fs::rename(draft, file));
    let siblings = file.parent().into_iter().flat_map(fs::read_dir).flatten().flatten().map(|it| it.path());
    for earlier in siblings.filter(|it| it.extension().is_some_and(|ending| ending == SET_ASIDE)) {
        let _ = fs::remove_file(earlier);
    }
    attempt().or_else(|error| {
        let aside = file.with_file_name(format!(".{}.{SET_ASIDE}", crate::sys::random_name()));
        fs::rename(file, aside).map_err(|_| error)?;
        draft.map_or(Ok(()), |_| attempt())
    })
}

/// Waits until no other process holds the folder, and holds it until the result is dropped.
pub fn hold_folder(folder: &Path) -> io::Result<impl Sized + use<>> {
    let (volume, index) = id(folder).ok_or_else(io::Error::last_os_error)?;
    locks::Turn::take(&format!("rtk-folder-{volume}-{index}"))
}

/// Opens both ends of a pipe that a shell is to write to. No file is made.
pub fn open_fifo(_: &Path) -> io::Result<(File, File)> {
    streams::pipe()
}

/// What `shell` is told, so that it can write to that pipe: the number of a handle that it must close.
pub fn offer_fifo(_: &Path, writer: &File, shell: Pid) -> PathBuf {
    super::others::give(shell, writer).map_or_else(|_| PathBuf::new(), |handle| handle.to_string().into())
}

/// An empty file in `folder` to take the place of another. It has the folder's rights.
pub fn draft(folder: &Path, _old: Option<&Metadata>, _executable: bool) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".rtk").tempfile_in(folder)
}
