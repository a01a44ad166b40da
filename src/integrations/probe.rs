//! Asks a shell or an agent a question, and does not wait long for the answer.

use std::ffi::OsString;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::{Context, Error, Result};

/// A profile may wait for input, or start another shell.
const LIMIT: Duration = Duration::from_secs(10);

/// The PATH after `shell FLAGS SCRIPT`.
pub fn path_after(shell: &Path, flags: &str, script: &str) -> Result<OsString> {
    let doing = format!("cannot try `{} {flags}`", shell.display());
    let script = format!("{script}\nprintf '\\000%s\\000' \"$PATH\"");
    let bytes = output(Command::new(shell).args([flags, &script])).context(&doing)?;
    let path = bytes.rsplit(|&byte| byte == 0).nth(1).map(<[u8]>::to_vec);
    path.map(crate::sys::os_string).ok_or_else(|| Error::new(format!("{doing}: it never ran the command")))
}

pub fn output(command: &mut Command) -> io::Result<Vec<u8>> {
    // A file, as a profile's daemon would hold a pipe open.
    let mut output = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(Stdio::null());
    let (mut child, start) = (command.spawn()?, Instant::now());
    while child.try_wait()?.is_none() {
        if start.elapsed() > LIMIT {
            child.kill()?;
        }
        sleep(Duration::from_millis(2));
    }
    let mut bytes = Vec::new();
    output.rewind()?;
    output.read_to_end(&mut bytes).map(|_| bytes)
}
