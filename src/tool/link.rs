//! A link: a small script that has rtk as its interpreter, and names the tool that it was made for.
//!
//! A symlink to rtk would let `cp new LINK` overwrite rtk, and would not know its tool under another name.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use memchr::memmem;

use crate::call::LINK_OPTION;
use crate::sys::{self, files};

const SIGNATURE: &str = "\n# rtk made this link.";
/// Room for two long paths.
pub const LONGEST: u64 = 8192;
/// The system reads no more of a script's first line.
const LONGEST_FIRST_LINE: usize = 255;
/// What a shell does with a link, once rtk has gone: the same as `resolve`, without rules or filters.
const FORWARD: &str = r#" It runs the next tool of its name on PATH, or else the one below.
own=":${0%/*}:" all=":$PATH:"
case $all in *"$own"*) all=${all%%"$own"*}:${all#*"$own"}; all=${all#:}; PATH=${all%:} exec "#;

/// The name and path of the link that this process was started through.
pub static OWN: OnceLock<(OsString, PathBuf)> = OnceLock::new();

/// The name of a tool's link in its folder.
pub fn file_for(name: impl Into<OsString>) -> OsString {
    let mut file = name.into();
    file.push(std::env::consts::EXE_SUFFIX);
    file
}

/// Without an interpreter, the link needs no rtk. `None` where a first line cannot hold the names.
pub fn text(interpreter: Option<&Path>, name: &str, tool: Option<&Path>) -> Option<Vec<u8>> {
    let first = match interpreter {
        Some(path) => format!("#!{} {LINK_OPTION}{name}", path.to_str()?),
        None => "#!/bin/sh".into(),
    };
    if first.len() > LONGEST_FIRST_LINE || first.matches(char::is_whitespace).count() > 1 {
        return None;
    }
    let start = format!("{first}{SIGNATURE}{FORWARD}{} \"$@\" ;; esac\nexec ", crate::call::quote(name));
    let tool = tool.unwrap_or(name.as_ref()).as_os_str().as_encoded_bytes();
    Some([start.as_bytes(), &shlex::bytes::try_quote(tool).ok()?, b" \"$@\"\n"].concat())
}

pub struct Link(Vec<u8>);

impl Link {
    /// `None` for any other file.
    pub fn read(file: &Path) -> Option<Self> {
        let mut bytes = Vec::with_capacity(1024);
        files::options().read(true).open(file).ok()?.take(LONGEST).read_to_end(&mut bytes).ok()?;
        let end = bytes.iter().position(|&byte| byte == b'\n')?;
        bytes[end..].starts_with(SIGNATURE.as_bytes()).then_some(Self(bytes))
    }

    /// `None` after an uninstall.
    pub fn interpreter(&self) -> Option<PathBuf> {
        let end = memmem::find(&self.0, format!(" {LINK_OPTION}").as_bytes())?;
        Some(sys::os_string(self.0.get("#!".len()..end)?).into())
    }

    /// `None` for a name that only a rewrite gives a meaning.
    pub fn tool(&self) -> Option<PathBuf> {
        let words = shlex::bytes::split(&self.0[memmem::find(&self.0, b"\nexec ")?..])?;
        Some(PathBuf::from(sys::os_string(words.into_iter().nth(1)?))).filter(|tool| tool.is_absolute())
    }
}
