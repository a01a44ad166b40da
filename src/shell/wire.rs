//! What a client and a supervisor say to each other: frames of a tag, a length and bytes.

use std::io::{self, Read};

use serde::{Deserialize, Serialize};

use super::caller::Caller;
use super::{Kind, Name};
use crate::{Error, Result};

/// A supervisor may outlive an upgrade of rtk. It refuses a client of another version.
const VERSION: u8 = 1;
/// The timeout of a command that has none.
pub const ENDLESS: u64 = u64::MAX;
pub const LONGEST_COMMAND: usize = 4 << 20;
const LONGEST_FRAME: usize = 16 << 20;

/// The supervisor has the request, so it must not be sent again.
pub const ACCEPTED: u8 = b'A';
pub const STDOUT: u8 = b'O';
pub const STDERR: u8 = b'E';
/// What the jobs of earlier commands wrote.
pub const BACKGROUND: u8 = b'B';
/// A line from rtk to whoever reads the result.
pub const NOTE: u8 = b'N';
/// Holds an `Outcome`.
pub const DONE: u8 = b'D';
/// Holds the reason why nothing was run.
pub const REFUSED: u8 = b'R';

#[derive(Debug, Serialize, Deserialize)]
pub enum Action {
    Run(Order),
    /// Brings the state file up to date.
    Save,
    /// Ends one shell, or all.
    Kill(Option<Name>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    pub name: Name,
    #[serde(skip)]
    pub command: Vec<u8>,
    /// No file may hold the command.
    #[serde(skip)]
    pub is_secret: bool,
    /// From `rtk shell send`, which does not wait for the result.
    #[serde(default)]
    pub is_sent: bool,
    /// Not so for a line of an inbox, which has no caller of its own.
    #[serde(default)]
    pub follows_caller: bool,
    /// Carries a person's approval of the script to the links that it meets.
    pub pass: Option<String>,
    pub timeout_ms: u64,
    pub reset: bool,
    pub kind: Option<Kind>,
    pub readers: Readers,
}

impl Order {
    /// A line of an inbox, whose output only the history takes.
    pub fn unattended(name: Name, command: Vec<u8>, timeout_ms: Option<u64>, reset: bool) -> Self {
        Self {
            name,
            command,
            is_secret: false,
            is_sent: true,
            follows_caller: false,
            pass: None,
            timeout_ms: timeout_ms.unwrap_or(ENDLESS),
            reset,
            kind: None,
            readers: Readers { merged: true, exact_stdout: false, exact_stderr: false, compact: false },
        }
    }
}

/// Who reads a command's output.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Readers {
    /// Both streams share one pipe, which keeps their order.
    pub merged: bool,
    /// Exact bytes are needed, as a program or a file reads.
    pub exact_stdout: bool,
    pub exact_stderr: bool,
    /// The shims may compact.
    pub compact: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub code: i32,
    pub cwd: String,
}

pub fn check_command(command: &[u8]) -> Result<()> {
    if command.len() > LONGEST_COMMAND {
        return Err(Error::new("the command is over 4 MiB").hint("save it as a script, and run that"));
    }
    if command.contains(&0) { Err(Error::new("a shell cannot read a NUL byte in a command")) } else { Ok(()) }
}

pub fn put(buffer: &mut Vec<u8>, tag: u8, bytes: &[u8]) {
    buffer.push(tag);
    buffer.extend((bytes.len() as u32).to_be_bytes());
    buffer.extend(bytes);
}

pub fn take(stream: &mut impl Read) -> io::Result<(u8, Vec<u8>)> {
    let mut head = [0; 5];
    stream.read_exact(&mut head)?;
    let [tag, length @ ..] = head;
    let length = u32::from_be_bytes(length) as usize;
    if length > LONGEST_FRAME {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes).map(|()| (tag, bytes))
}

/// What need not be text follows the JSON in frames of its own. Each is tagged with the version.
pub fn request(action: &Action, caller: &Caller) -> io::Result<Vec<u8>> {
    let command = if let Action::Run(order) = action { &order.command[..] } else { b"" };
    let header = serde_json::to_vec(&(action, caller))?;
    let mut buffer = Vec::new();
    for part in [&header, command, caller.folder.as_os_str().as_encoded_bytes(), &caller.environment] {
        put(&mut buffer, VERSION, part);
    }
    Ok(buffer)
}

/// Fails with `Unsupported` for another version's request.
pub fn read_request(stream: &mut impl Read) -> io::Result<(Action, Caller)> {
    let mut part = || match take(stream)? {
        (VERSION, bytes) => Ok(bytes),
        _ => Err(io::Error::from(io::ErrorKind::Unsupported)),
    };
    let (mut action, mut caller): (Action, Caller) = serde_json::from_slice(&part()?)?;
    let command = part()?;
    if let Action::Run(order) = &mut action {
        order.command = command;
    }
    caller.folder = crate::sys::os_string(part()?).into();
    caller.environment = part()?;
    Ok((action, caller))
}
