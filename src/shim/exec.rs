//! `rtk shim exec`: one command, with the links on PATH and its output stamped.

use crate::reader::stamp::{self, Stamp};
use crate::reader::witness;
use crate::sys::streams::{Kind, STDERR, STDOUT, Stream};
use crate::tool::{Program, link};
use crate::{Call, Exit, Via, config, links, sys, warn};

pub fn run(call: Call) -> Exit {
    // A stamp from further out knows better: `rtk shim exec -- git diff > p` under an agent writes a file.
    if Stamp::inherited().is_none() {
        // A file is kept for a program to read, unless it is an agent's own channel.
        let is_channel = |&output: &Stream| output.kind() != Some(Kind::File) || witness::is_model(output);
        sys::set_variable(
            stamp::VARIABLE,
            Stamp::of([STDOUT, STDERR].into_iter().filter(is_channel)).to_string(),
        );
    }
    let permissions = &config::get().permissions;
    let link = match links::activate() {
        Ok(folder) => {
            Some(folder.join(link::file_for(call.tool()))).filter(|link| !call.has_path() && link.is_file())
        }
        Err(error) if !(permissions.deny.is_empty() && permissions.ask.is_empty()) => {
            warn(error.hint("your rules need them, so nothing was run; make HOME or TMPDIR writable"));
            return Exit::CANNOT_RUN;
        }
        Err(error) => {
            warn(error.hint("the command runs without them; make HOME or TMPDIR writable"));
            None
        }
    };
    match link {
        Some(file) => Program { file, name: call.program, args: call.args }.exec(),
        None => super::run(call, Via::Link),
    }
}
