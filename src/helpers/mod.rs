//! The typed helpers that agents' instruction files name: `rtk read`, `rtk json` and the like.

pub mod command;
pub mod deps;
pub mod env;
mod errors;
pub mod formatter;
mod input;
pub mod json;
mod language;
pub mod log;
pub mod read;
pub mod smart;
pub mod stream;
pub mod tools;

use std::path::{Path, PathBuf};

use crate::reader::{self, Reader};
use crate::sys::streams::STDOUT;
use crate::{Exit, Result, config, warn};

/// As for any typed command: unless a program is known to read, or rtk is turned off.
pub fn may_compact() -> bool {
    !config::disabled() && reader::judge(STDOUT) != Reader::Program
}

/// As `cat` does, goes on after a file that fails, and fails at the end.
pub fn for_each(files: &[PathBuf], mut show: impl FnMut(&Path) -> Result<()>) -> Exit {
    let failures = files.iter().filter_map(|file| show(file).err()).map(warn).count();
    if failures == 0 { Exit::SUCCESS } else { Exit::FAILURE }
}
