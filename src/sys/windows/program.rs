//! A tool that has been found, and standing in for it until it ends.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::Threading::DETACHED_PROCESS;

use super::job::Leash;
use super::{command_line, process, signals};
use crate::{Error, Exit, warn};

#[derive(Clone, Debug)]
pub struct Program {
    pub file: PathBuf,
    /// Its `argv[0]` elsewhere. Here it gets its path, as from PowerShell.
    pub name: OsString,
    pub args: Vec<OsString>,
}

impl Program {
    /// No process can be replaced, so this waits, and gives the tool's exit code.
    pub fn exec(&self) -> Exit {
        let _leash = Leash::new();
        signals::catch_interrupts(true);
        let status = self.command().status();
        signals::catch_interrupts(false);
        status.map_or_else(|cause| self.complain(cause), process::exit_of)
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.file);
        // Programs differ in how they split their line, so it stays as typed. cmd.exe would expand a batch
        // file's a second time; `args` escapes it, and fails where that cannot be done.
        match command_line::as_given(&self.args).filter(|_| !self.is_batch()) {
            Some(line) => command.raw_arg(line),
            None => command.args(&self.args),
        };
        // SAFETY: the call has no preconditions.
        if unsafe { GetConsoleCP() } == 0 {
            // The system would open a window for the tool.
            command.creation_flags(DETACHED_PROCESS);
        }
        command
    }

    fn is_batch(&self) -> bool {
        self.file
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("cmd") || it.eq_ignore_ascii_case("bat"))
    }

    fn complain(&self, cause: io::Error) -> Exit {
        let error = |cause: &str| Error::new(format!("cannot run `{}`: {cause}", self.file.display()));
        warn(if self.is_batch() && cause.kind() == ErrorKind::InvalidInput {
            error("a batch file cannot be given a line break").hint("pass the text in a file")
        } else {
            error(&cause.to_string())
        });
        if cause.kind() == ErrorKind::NotFound { Exit::NOT_FOUND } else { Exit::CANNOT_RUN }
    }
}
