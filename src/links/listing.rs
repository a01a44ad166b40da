//! The files in a folder on PATH that may need a link. Reading through `/usr/bin` would be a third of what rtk
//! adds to each tool shell, so the answer for a large folder is kept until the folder changes.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use super::interpreter::version;
use super::key;
use crate::{paths, sys};

/// In bytes, as the system gives a folder's size.
const LARGE: u64 = 8192;
/// A folder's time is coarse, and may not show a change that follows another closely.
const SETTLED: Duration = Duration::from_secs(3);

/// `question` stands for all that `is_wanted` depends on, besides the catalog.
pub fn names_in(
    folder: &Path,
    store: Option<&Path>,
    question: &str,
    is_wanted: impl Fn(&OsStr) -> bool,
) -> Vec<OsString> {
    let read = || {
        Some(Vec::from_iter(
            folder.read_dir().ok()?.flatten().map(|it| it.file_name()).filter(|it| is_wanted(it)),
        ))
    };
    let state =
        version(folder).filter(|(size, time)| *size > LARGE && time.elapsed().is_ok_and(|age| age > SETTLED));
    let Some((state, store)) = state.zip(store) else {
        return read().unwrap_or_default();
    };
    let catalog = env::current_exe().ok().and_then(|rtk| version(&rtk));
    let (file, head) = (store.join(key((folder, question))), key((state, sys::files::id(folder), catalog)));
    if let Some(kept) = fs::read(&file).unwrap_or_default().strip_prefix(head.as_bytes()) {
        return kept.split(|&byte| byte == b'/').skip(1).map(sys::os_string).collect();
    }
    let Some(names) = read() else { return Vec::new() };
    let text =
        Vec::from_iter([head.as_bytes()].into_iter().chain(names.iter().map(|it| it.as_encoded_bytes())));
    let _ =
        paths::create_private(store).and_then(|()| paths::write_atomically(&file, &text.join(&b'/'), None));
    names
}
