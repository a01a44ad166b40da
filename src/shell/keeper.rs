//! The parent of one shell. It adopts the shell's daemons, and ends them all when the shell or the
//! supervisor goes.
//!
//! Its stdin and stdout are the shell's. Its stderr is a socket to the supervisor, the lifeline. On that it
//! writes the shell's pid and, when every process is gone, the shell's status, a line each. Anything that
//! it reads there, the end included, is the sign to end the shell.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, thread};

use super::tree::Tree;
use crate::sys::signals::{self, SIGHUP, SIGINT, SIGPIPE, SIGTERM};
use crate::sys::socket::Socket;
use crate::sys::streams::{self, STDERR, STDIN, STDOUT};
use crate::sys::{Moment, Pid, process};
use crate::{Context, Result};

pub fn keep(scratch: &Path, program: &Path, arguments: &[OsString]) -> Result<()> {
    // The caller may be waiting for one of its pipes to end.
    streams::close_all_but(&[STDIN, STDOUT, STDERR]);
    // A signal to every rtk process ends the supervisor, and must leave the keeper to clean up.
    signals::ignore(&[SIGHUP, SIGINT, SIGPIPE, SIGTERM]);
    process::adopt_orphans();
    let mut lifeline = Socket::from(STDERR.duplicate()?);
    let started = process::detached(Command::new(program).args(arguments).stderr(Stdio::null())).spawn();
    let child = started.context(format_args!("cannot start `{}`", program.display()))?;
    let shell = child.id() as Pid;
    let _ = std::env::set_current_dir("/");
    let _ = lifeline.write_all(format!("{shell}\n").as_bytes());

    let tree = Tree { shell, keeper: Some(process::own()) };
    let mut listening = lifeline.try_clone()?;
    let listener = thread::spawn(move || {
        if listening.read(&mut [0]).is_ok_and(|count| count > 0) || process::find(shell).is_some() {
            tree.sweep(None);
        }
        let _ = io::copy(&mut listening, &mut io::sink());
    });

    let status = process::outlive(child, || tree.sweep(None)).status();
    let _ = lifeline.write_all(format!("{status}\n").as_bytes());
    // The supervisor reads the shell's parting report before it hangs up.
    let _ = listener.join();
    let _ = fs::remove_dir_all(scratch);
    Ok(())
}

/// Ends the processes of a shell whose supervisor and keeper were both killed.
pub(super) fn stand_in(shell: Pid, started: Moment) {
    if process::find(shell).is_some_and(|process| process.started == started) {
        Tree { shell, keeper: None }.sweep(None);
    }
}
