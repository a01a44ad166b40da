//! The copy of rtk that runs the links.
//!
//! A shell gives up on a script whose interpreter is missing. With rtk's own file in that place, deleting
//! it would break every linked tool. With a hard link, harm to the data folder would reach rtk.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

use super::{file, key};
use crate::sys::files;
use crate::tool::Program;

pub const FOLDER: &str = "interpreters";

/// The symlink to the rtk that this is a copy of.
pub fn origin(interpreter: &Path) -> PathBuf {
    interpreter.with_extension("origin")
}

pub fn version(file: &Path) -> Option<(u64, SystemTime)> {
    file.metadata().and_then(|it| Ok((it.len(), it.modified()?))).ok()
}

/// `None` where it cannot be made, or not be run.
pub fn provide(folder: &Path, binary: &Path) -> Option<PathBuf> {
    let interpreter = folder.join(format!("rtk-{}", key(binary)));
    files::create_private(folder).and_then(|()| file::put_symlink(binary, &origin(&interpreter))).ok()?;
    if version(&interpreter) != version(binary) {
        let _ = retire(folder, |origin| !origin.exists());
        renew(&interpreter).ok()?;
    }
    files::may_execute(&interpreter).then_some(interpreter)
}

fn renew(interpreter: &Path) -> io::Result<()> {
    let binary = origin(interpreter);
    file::replace(interpreter, |draft| {
        let modified = binary.metadata()?.modified()?;
        fs::copy(&binary, draft)?;
        fs::File::open(draft)?.set_modified(modified)
    })
}

/// Hands a link's call to an rtk that has been upgraded since. False when rtk has been deleted.
pub fn follow_origin(words: &[OsString]) -> bool {
    let (interpreter, origin) = (Path::new(&words[0]), origin(words[0].as_ref()));
    let Some(current) = version(&origin) else { return false };
    if version(interpreter) != Some(current) {
        if env::current_exe().is_ok_and(|own| files::id(&own) == files::id(&origin)) {
            let _ = renew(interpreter);
        } else if files::may_execute(&origin) {
            Program { file: origin, name: words[0].clone(), args: words[1..].into() }.exec();
        }
    }
    true
}

/// Leaves a shell in the place of those in `folder` whose origin is chosen, for the links that still name them.
pub fn retire(folder: &Path, is_chosen: impl Fn(&Path) -> bool) -> io::Result<()> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for interpreter in all.filter(|file| file.extension().is_none()) {
        if is_chosen(&origin(&interpreter)) && fs::remove_file(origin(&interpreter)).is_ok() {
            file::put_script(&interpreter, b"#!/bin/sh\nshift; exec /bin/sh \"$@\"\n")?;
        }
    }
    Ok(())
}
