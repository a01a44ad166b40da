//! Who reads a descriptor.

pub mod stamp;
pub mod witness;

use stamp::Stamp;

use crate::catalog;
use crate::sys::streams::{Kind, STDERR, STDOUT, Stream};
use crate::sys::{Identity, Pid, process};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    Model,
    Program,
    Unknown,
}

/// As `judge(fd) == Reader::Model`, without the work of telling a program from an unknown reader.
pub fn is_model(fd: Stream) -> bool {
    testimony(fd) == Reader::Model
}

pub fn judge(fd: Stream) -> Reader {
    match testimony(fd) {
        Reader::Unknown if feeds_a_program(fd) => Reader::Program,
        reader => reader,
    }
}

fn testimony(fd: Stream) -> Reader {
    match Stamp::inherited() {
        Some(stamp) if stamp.covers(fd) => Reader::Model,
        Some(_) => Reader::Program,
        None if witness::is_model(fd) => Reader::Model,
        None => Reader::Unknown,
    }
}

fn feeds_a_program(fd: Stream) -> bool {
    let Some((kind, channel)) = fd.kind().zip(fd.identity()) else { return true };
    if !matches!(kind, Kind::Pipe | Kind::Socket) {
        return !fd.is_terminal();
    }
    let Some(maker) = fd.maker().or_else(|| maker_of(channel)) else { return false };
    let is_shell = process::executable_of(maker).is_some_and(catalog::makes_pipes);
    // An agent reads the pipes that it makes. If the maker does not, a third program does.
    let is_passed_on = || kind == Kind::Pipe && process::holds_pipe(maker, channel) == Some(false);
    is_shell || is_passed_on() || witness::is_part_of_tool_command(maker)
}

/// The nearest ancestor that did not itself get `channel` as an output.
fn maker_of(channel: Identity) -> Option<Pid> {
    process::ancestors()
        .find(|&pid| [STDOUT, STDERR].into_iter().all(|fd| process::stream_of(pid, fd) != Some(channel)))
}
