//! A tool that has been found, and becoming it.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;

use crate::sys::process;
use crate::{Error, Exit, warn};

#[derive(Clone, Debug)]
pub struct Program {
    pub file: PathBuf,
    /// Its `argv[0]`.
    pub name: OsString,
    pub args: Vec<OsString>,
}

impl Program {
    /// Replaces this process. Returns, with a shell's exit code, only when the tool cannot start.
    pub fn exec(&self) -> Exit {
        let args = self.args.iter().map(OsString::as_os_str);
        let mut cause = process::execute(&self.file, [self.name.as_os_str()].into_iter().chain(args.clone()));
        if cause.raw_os_error() == Some(libc::ENOEXEC) && self.is_text() {
            // A script with no `#!` line, which a shell would run itself.
            let shell = [OsStr::new("sh"), self.file.as_os_str()];
            cause = process::execute("/bin/sh".as_ref(), shell.into_iter().chain(args));
        }
        let error = Error::new(format!("cannot run `{}`: {cause}", self.file.display()));
        if cause.kind() == io::ErrorKind::NotFound {
            warn(error.hint("its interpreter is missing; check its first line"));
            Exit::NOT_FOUND
        } else {
            warn(error);
            Exit::CANNOT_RUN
        }
    }

    fn is_text(&self) -> bool {
        let mut start = [0; 80];
        let read = std::fs::File::open(&self.file).and_then(|mut file| io::Read::read(&mut file, &mut start));
        read.is_ok_and(|length| !start[..length].contains(&0))
    }
}
