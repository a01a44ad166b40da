//! What is said to each kind of shell, and what it answers.
//!
//! A command's text never enters the shell's input bare, where a stray quote would swallow what follows. It is
//! sourced from a file or passed as one quoted word, and a separate line asks for the report.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::{Path, PathBuf};

use memchr::memmem;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::exports::{self, Change, Variables};
use crate::bash;
use crate::call::quote_for_powershell;
use crate::sys::{os_string, process};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Bash,
    Zsh,
    Pwsh,
}

impl Kind {
    /// What rtk reads its commands as.
    pub fn language(self) -> bash::Dialect {
        if self == Kind::Pwsh { bash::Dialect::PowerShell } else { bash::Dialect::Bash }
    }
}

impl Default for Kind {
    fn default() -> Self {
        if process::POWERSHELL_IS_USUAL { Kind::Pwsh } else { Kind::Bash }
    }
}

/// From when a shell has said this, it drops the rest of a command that rtk interrupts.
pub const READY: &[u8] = b"\0ready\0";

/// Runs a `Step`'s text. Bash prints job numbers, and refuses `return`, unless this is sourced.
pub const RUN_TEXT: &[u8] = br#"\builtin eval -- "$__rtk_text""#;

/// One command, as the shell is told of it.
pub struct Step<'a> {
    pub variables: &'a [Change],
    /// Holds the command, or `RUN_TEXT`. `None` when the disk is full.
    pub script: Option<&'a Path>,
    /// The command, if no file holds it.
    pub text: Option<&'a [u8]>,
    /// What the output will be read as, unless that is UTF-8.
    pub encoding: Option<&'static str>,
    pub out: &'a Path,
    /// `None` sends stderr where stdout goes.
    pub err: Option<&'a Path>,
}

impl Kind {
    pub fn arguments(self) -> &'static [&'static str] {
        // Only an interactive shell keeps its state through an interrupt or an unset variable.
        match self {
            Kind::Bash => &["--norc", "--noprofile", "--noediting", "+o", "history", "-i"],
            Kind::Zsh => &["-f", "-i", "+Z", "+m"],
            Kind::Pwsh => {
                &["-NoLogo", "-NoProfile", "-NonInteractive", "-Command", include_str!("start.ps1")]
            }
        }
    }

    /// The first input. When the shell exits, it leaves a last report in `parting`.
    pub fn greeting(self, parting: &Path, token: &str) -> Vec<u8> {
        let start = match self {
            Kind::Bash => include_str!("start.bash"),
            Kind::Zsh => include_str!("start.zsh"),
            Kind::Pwsh => return line(json!({ "parting": parting.to_string_lossy(), "token": token })),
        };
        [start.as_bytes(), b"__rtk_parting=", &quote(parting), &self.ask_for_report(token)].concat()
    }

    pub fn order(self, step: &Step, token: &str) -> Vec<u8> {
        if self == Kind::Pwsh {
            let text = |bytes: &OsStr| bytes.to_string_lossy().into_owned();
            let variables =
                step.variables.iter().map(|(name, value)| (text(name), value.as_deref().map(text)));
            return line(json!({
                "variables": variables.collect::<Vec<_>>(),
                "script": step.script.map(Path::to_string_lossy),
                "text": step.text.map(String::from_utf8_lossy),
                "encoding": step.encoding,
                "out": step.out.to_string_lossy(),
                "err": step.err.unwrap_or(step.out).to_string_lossy(),
                "token": token,
            }));
        }
        let mut order = Vec::new();
        for (name, value) in step.variables {
            order.extend(match value {
                Some(value) => {
                    [br"\builtin export ", name.as_encoded_bytes(), b"=", &quote(value), b"\n"].concat()
                }
                None => [br"\builtin unset ", name.as_encoded_bytes(), b"\n"].concat(),
            });
        }
        if let Some(text) = step.text {
            order.extend([b"__rtk_text=", &quote(os_string(text))[..], b"\n"].concat());
        }
        // Left of `&&`, a status that is only passed on sets off neither `set -e` nor an ERR trap.
        order.extend(b"__rtk_arm&&:;");
        order.extend(match step.script {
            None => RUN_TEXT.into(),
            // zsh would put the file's long name in front of every error.
            Some(script) if self == Kind::Zsh => {
                [br#"\builtin eval "$(<"#, &quote(script)[..], br#")""#].concat()
            }
            Some(script) => [br"\builtin . ", &quote(script)[..]].concat(),
        });
        order.extend([b" </dev/null >|", &quote(step.out)[..]].concat());
        order.extend(step.err.map_or(b" 2>&1".into(), |err| [b" 2>|", &quote(err)[..]].concat()));
        if self == Kind::Bash {
            order.extend(b";__rtk_disarm&&:");
        }
        order.extend(self.ask_for_report(token));
        order
    }

    pub fn change_folder(self, folder: &Path, token: &str) -> Vec<u8> {
        match self {
            Kind::Pwsh => line(json!({ "folder": folder.to_string_lossy(), "token": token })),
            _ => [br"\builtin cd -- ", &quote(folder)[..], b"&&:", &self.ask_for_report(token)].concat(),
        }
    }

    /// PowerShell also takes this as the sign to stop a running command.
    pub fn ask_for_report(self, token: &str) -> Vec<u8> {
        match self {
            Kind::Pwsh => line(json!({ "token": token })),
            _ => format!("\n__rtk_end {token}\n").into(),
        }
    }

    /// A lone word is a script. Several are one command, each word as it is.
    pub fn script(self, words: &[OsString]) -> Vec<u8> {
        if let [script] = words {
            return script.as_encoded_bytes().into();
        }
        let is_plain = |word: &OsStr| {
            let marks: &[u8] = if self == Kind::Pwsh { b"-_./=" } else { b"-_./:,+@%=" };
            word.as_encoded_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || marks.contains(byte))
                && word.as_encoded_bytes().first().is_some_and(|&first| first != b'=')
        };
        let quoted = words.iter().enumerate().map(|(index, word)| match self {
            _ if is_plain(word) => word.as_encoded_bytes().into(),
            Kind::Pwsh => {
                let quoted = quote_for_powershell(&word.to_string_lossy());
                format!("{}{quoted}", if index == 0 { "& " } else { "" }).into()
            }
            _ => quote(word),
        });
        quoted.collect::<Vec<Vec<u8>>>().join(&b' ')
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Kind::Bash => "bash",
            Kind::Zsh => "zsh",
            Kind::Pwsh => "pwsh",
        })
    }
}

fn line(order: serde_json::Value) -> Vec<u8> {
    format!("{order}\n").into()
}

fn quote(word: impl AsRef<OsStr>) -> Vec<u8> {
    let pieces: Vec<&[u8]> = word.as_ref().as_encoded_bytes().split(|&byte| byte == b'\'').collect();
    // Not `'\''`, whose two adjacent quotes zsh may be set to read as one.
    [b"'", &pieces.join(&br#"'"'"'"#[..])[..], b"'"].concat()
}

/// The shell's state after a command.
pub struct Report {
    pub code: i32,
    pub folder: PathBuf,
    pub exports: Variables,
}

impl Report {
    /// Finds `NUL token NUL code NUL folder NUL exports NUL` among whatever traps and prompts have printed.
    pub fn find(bytes: &[u8], token: &str) -> Option<Self> {
        let marker = format!("\0{token}\0");
        let rest = &bytes[memmem::find(bytes, marker.as_bytes())? + marker.len()..];
        let [code, folder, exports, _] = rest.splitn(4, |&byte| byte == 0).collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            code: String::from_utf8_lossy(code).parse().unwrap_or(1),
            folder: os_string(folder).into(),
            exports: exports::parse(exports),
        })
    }
}
