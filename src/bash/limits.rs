//! Keeps any text from overflowing the parser's stack or holding it for long.

use std::sync::mpsc;
use std::time::Duration;
use std::{panic, thread};

use super::{Script, Unparsed};

/// Linux takes no longer argument, so no agent can give more to `bash -c`.
pub const MAX_BYTES: usize = 128 * 1024;
pub const MAX_NESTING: usize = 64;
/// Plugins wait two seconds for an answer.
pub const DEADLINE: Duration = Duration::from_secs(1);
/// The parser recurses at most once a byte. Pages that it does not touch cost nothing.
const STACK_PER_BYTE: usize = 8 * 1024;

pub fn within(text: &str, parse: fn(&str) -> Result<Script, Unparsed>) -> Result<Script, Unparsed> {
    if text.len() > MAX_BYTES {
        return Err(Unparsed::TooLong);
    }
    if text.contains('\0') {
        return Err(Unparsed::Syntax("it holds a NUL byte".into()));
    }
    let opens = |byte: &u8| b"({[`!".contains(byte);
    if text.len() <= 400 && text.bytes().filter(opens).count() <= 8 {
        return panic::catch_unwind(|| parse(text)).unwrap_or(Err(Unparsed::TooDeep));
    }
    if longest_unclosed_run(text) > 4 * MAX_NESTING {
        return Err(Unparsed::TooDeep);
    }
    let (sender, receiver) = mpsc::channel();
    let owned = text.to_owned();
    let parser = thread::Builder::new().stack_size((8 << 20) + text.len() * STACK_PER_BYTE);
    parser.spawn(move || sender.send(parse(&owned))).or(Err(Unparsed::TooDeep))?;
    receiver.recv_timeout(DEADLINE).unwrap_or(Err(Unparsed::TooDeep))
}

/// Counts brackets in quotes too, so it only spots the absurd; the walk applies the real limit.
fn longest_unclosed_run(text: &str) -> usize {
    let depths = text.bytes().scan(0_usize, |depth, byte| {
        *depth = match byte {
            b'(' | b'{' | b'[' => *depth + 1,
            b')' | b'}' | b']' => depth.saturating_sub(1),
            _ => *depth,
        };
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}
