//! Keeps any text from overflowing the parser's stack or holding it for long.

use std::sync::mpsc;
use std::time::Duration;
use std::{panic, thread};

use super::{Script, Unparsed};

pub const MAX_BYTES: usize = 1 << 20;
pub const MAX_NESTING: usize = 64;
/// Plugins wait two seconds for an answer.
pub const DEADLINE: Duration = Duration::from_secs(1);
/// The parser recurses at most once a byte. Pages that it does not touch cost nothing.
const STACK_PER_BYTE: usize = 8 * 1024;
/// Its large frames are those of brackets, so a text with no more of them needs no more stack than this many bytes.
const MOST_BRACKETS: usize = 128 * 1024;

/// `depth` counts what the text is nested in.
pub fn within(
    text: &str,
    depth: usize,
    parse: fn(&str, usize) -> Result<Script, Unparsed>,
) -> Result<Script, Unparsed> {
    if text.len() > MAX_BYTES {
        return Err(Unparsed::TooLong);
    }
    if text.contains('\0') {
        return Err(Unparsed::Syntax("it holds a NUL byte".into()));
    }
    let brackets = text.bytes().filter(|byte| b"({[`!".contains(byte)).count();
    if text.len() <= 400 && brackets <= 8 {
        return panic::catch_unwind(|| parse(text, depth)).unwrap_or(Err(Unparsed::TooDeep));
    }
    if brackets > MOST_BRACKETS {
        return Err(Unparsed::TooDeep);
    }
    let (sender, receiver) = mpsc::channel();
    let owned = text.to_owned();
    let parser =
        thread::Builder::new().stack_size((8 << 20) + text.len().min(MOST_BRACKETS) * STACK_PER_BYTE);
    parser.spawn(move || sender.send(parse(&owned, depth))).or(Err(Unparsed::TooDeep))?;
    receiver.recv_timeout(DEADLINE).unwrap_or(Err(Unparsed::TooSlow))
}
