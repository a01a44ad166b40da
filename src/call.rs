//! A program and its arguments, as bytes.

use std::ffi::{OsStr, OsString};
use std::fmt;

pub use crate::sys::file_name;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// A bare name to look up on PATH, or a path.
    pub program: OsString,
    pub args: Vec<OsString>,
}

/// How a call reached rtk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Via {
    /// Through a link on PATH: compacted only when the model is known to read.
    Link,
    /// `rtk git status`: compacted unless a program is known to read.
    Typed,
    /// `rtk bypass git status`: neither compacted nor rewritten. Permissions still hold.
    Bypass,
}

impl Call {
    /// `None` when there are no words.
    pub fn from_words(words: impl IntoIterator<Item = impl Into<OsString>>) -> Option<Self> {
        let mut words = words.into_iter().map(Into::into);
        Some(Self { program: words.next()?, args: words.collect() })
    }

    /// This process's words as its caller gave them, without those that a link's first line adds.
    pub fn own() -> Option<Self> {
        let is_link = std::env::args_os().nth(1).is_some_and(|word| link_name(&word).is_some());
        Self::from_words(std::env::args_os().skip(if is_link { 2 } else { 0 }))
    }

    /// The program's file name: `pytest` for `.venv/bin/pytest`.
    pub fn tool(&self) -> &OsStr {
        file_name(&self.program)
    }

    /// Whether the program is given by its path, and so is not looked up.
    pub fn has_path(&self) -> bool {
        self.program.as_encoded_bytes().iter().any(|&byte| std::path::is_separator(byte.into()))
    }

    /// Bytes that are not UTF-8 become a character that no rule can hold.
    pub fn texts(&self) -> Vec<String> {
        self.words().map(|word| word.to_string_lossy().into_owned()).collect()
    }

    pub fn words(&self) -> impl Iterator<Item = &OsStr> {
        std::iter::once(&self.program).chain(&self.args).map(OsString::as_os_str)
    }
}

/// `file_name`, for text.
pub fn tool_of(program: &str) -> &str {
    file_name(program.as_ref()).to_str().unwrap_or(program)
}

/// A link starts rtk with this and the tool's name, then its own path, and then its arguments.
pub const LINK_OPTION: &str = "--link=";

pub fn link_name(word: &OsStr) -> Option<OsString> {
    word.as_encoded_bytes().strip_prefix(LINK_OPTION.as_bytes()).map(crate::sys::os_string)
}

/// `word` as one word of a POSIX shell.
pub fn quote(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_./:,+@%=".contains(c);
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// `word` as a string of PowerShell, which takes curly quotes for straight ones.
pub fn quote_for_powershell(word: &str) -> String {
    let is_quote = |c| matches!(c, '\'' | '\u{2018}'..='\u{201b}');
    format!("'{}'", word.chars().flat_map(|c| vec![c; 1 + usize::from(is_quote(c))]).collect::<String>())
}

/// The call as it would be typed.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words: Vec<String> = self.texts().iter().map(|word| quote(word)).collect();
        f.write_str(&words.join(" "))
    }
}
