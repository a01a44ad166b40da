//! A tool that has been found, and becoming it.

use std::ffi::{CString, OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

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
        let mut cause = execute(&self.file, [self.name.as_os_str()].into_iter().chain(args.clone()));
        if cause.raw_os_error() == Some(libc::ENOEXEC) && self.is_text() {
            // A script with no `#!` line, which a shell would run itself.
            let shell = [OsStr::new("sh"), self.file.as_os_str()];
            cause = execute("/bin/sh".as_ref(), shell.into_iter().chain(args));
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

/// Unlike `std::process`, leaves signals as they are.
fn execute<'a>(file: &Path, argv: impl Iterator<Item = &'a OsStr>) -> io::Error {
    let c_string = |text: &OsStr| CString::new(text.as_encoded_bytes());
    let (Ok(file), Ok(strings)) =
        (c_string(file.as_ref()), argv.map(c_string).collect::<Result<Vec<_>, _>>())
    else {
        return io::ErrorKind::InvalidInput.into();
    };
    let pointers: Vec<_> = strings.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect();
    // SAFETY: the strings are terminated and the list ends with null.
    unsafe { libc::execv(file.as_ptr(), pointers.as_ptr()) };
    io::Error::last_os_error()
}
