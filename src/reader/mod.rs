//! Who reads a descriptor.

pub mod stamp;
pub mod witness;

use std::os::fd::RawFd;
use std::os::unix::fs::FileTypeExt;

use stamp::Stamp;

use crate::sys::descriptors::{self, Identity, STDERR, STDOUT};
use crate::sys::{Pid, os};

/// They make a pipe only to hand output to a program or a variable.
const PIPE_MAKERS: &[&str] =
    &["sh", "bash", "dash", "zsh", "ksh", "mksh", "ash", "busybox", "fish", "pwsh", "make", "gawk", "mawk"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    Model,
    Program,
    Unknown,
}

/// As `judge(fd) == Reader::Model`, without the work of telling a program from an unknown reader.
pub fn is_model(fd: RawFd) -> bool {
    testimony(fd) == Reader::Model
}

pub fn judge(fd: RawFd) -> Reader {
    match testimony(fd) {
        Reader::Unknown if feeds_a_program(fd) => Reader::Program,
        reader => reader,
    }
}

fn testimony(fd: RawFd) -> Reader {
    match Stamp::inherited() {
        Some(stamp) if stamp.covers(fd) => Reader::Model,
        Some(_) => Reader::Program,
        None if witness::is_model(fd) => Reader::Model,
        None => Reader::Unknown,
    }
}

fn feeds_a_program(fd: RawFd) -> bool {
    let Some(metadata) = descriptors::metadata(fd) else { return true };
    let (kind, channel) = (metadata.file_type(), Identity::of(&metadata));
    if !kind.is_fifo() && !kind.is_socket() {
        return !descriptors::is_terminal(fd);
    }
    let Some(maker) = maker_of(channel) else { return false };
    let is_shell =
        os::executable_of(maker).is_some_and(|name| PIPE_MAKERS.iter().any(|shell| name == *shell));
    // An agent reads the pipes that it makes. If the maker does not, a third program does.
    let is_passed_on = || kind.is_fifo() && os::holds_pipe(maker, channel) == Some(false);
    is_shell || is_passed_on() || witness::is_part_of_tool_command(maker)
}

/// The nearest ancestor that did not itself get `channel` as an output.
fn maker_of(channel: Identity) -> Option<Pid> {
    let parent = Some(std::os::unix::process::parent_id() as Pid).filter(|&parent| parent > 0);
    std::iter::successors(parent, |&pid| os::parent_of(pid))
        .find(|&pid| [STDOUT, STDERR].into_iter().all(|fd| os::descriptor_of(pid, fd) != Some(channel)))
}
