//! Shell text as a list of simple commands. No other module knows the parsers.

mod builtins;
mod cmdlets;
mod inner;
mod limits;
mod powershell;
mod runners;
pub mod scripts;
mod walk;
mod word;
pub mod wrappers;

use std::fmt;
use std::ops::Range;

pub use builtins::is_builtin;
pub use cmdlets::spellings;
pub use limits::{DEADLINE, MAX_BYTES, MAX_NESTING};
use serde::Deserialize;

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// Every simple command, those in substitutions and inner scripts too.
    pub commands: Vec<Simple>,
    /// Some part could not be inspected.
    pub opaque: bool,
    /// Why a script inside it could not be read at all.
    pub unread: Option<Unparsed>,
    /// The commands of each subshell, inner ones first.
    pub subshells: Vec<Range<usize>>,
    /// It has a command or process substitution.
    pub substitutes: bool,
    /// A group or loop redirects into a file.
    pub writes_file: bool,
    /// It may set a variable or open a file with no command, as `for PATH in ..` or `${A:=b}` does.
    pub has_hidden_effects: bool,
    /// The functions that it defines.
    pub functions: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Simple {
    pub assignments: Vec<Word>,
    pub words: Vec<Word>,
    /// Bytes of the whole text, from the first assignment or word to the last.
    pub span: Range<usize>,
    /// It feeds no pipe, file or substitution.
    pub to_model: bool,
    /// The pipe that it reads, as a later stage of a pipeline.
    pub stdin: Option<usize>,
    pub stdout: Sink,
    pub stderr: Sink,
    pub writes_file: bool,
    /// It is in a substitution or an inner script.
    pub nested: bool,
    /// It is in a loop or a function.
    pub repeats: bool,
    /// The spans are right, and plain words can be inserted at them.
    pub editable: bool,
    /// The command that has this one in an argument, as `bash -c` does.
    pub runner: Option<usize>,
}

/// Where a stream goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sink {
    /// Where the output of the whole text goes.
    #[default]
    Model,
    /// To the commands that have this number as their `stdin`.
    Pipe(usize),
    File,
    /// To a substitution, or to whoever calls a function.
    Captured,
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    /// Without quotes. Expansions stay as they are written.
    pub text: String,
    pub raw: String,
    pub span: Range<usize>,
    /// The shell expands nothing in it.
    pub literal: bool,
}

impl Simple {
    pub fn texts(&self) -> Vec<String> {
        self.words.iter().map(|word| word.text.clone()).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unparsed {
    TooLong,
    TooDeep,
    TooSlow,
    Syntax(String),
    PowerShell(String),
    /// It runs a script that it has yet to make or fetch.
    Computed,
}

impl fmt::Display for Unparsed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Unparsed::TooLong => write!(f, "it is longer than the limit of {} MiB", MAX_BYTES >> 20),
            Unparsed::TooDeep => write!(f, "it is nested deeper than the limit of {MAX_NESTING}"),
            Unparsed::TooSlow => write!(f, "reading it takes longer than the limit of {DEADLINE:?}"),
            Unparsed::Syntax(cause) => write!(f, "it is not valid bash: {cause}"),
            Unparsed::PowerShell(cause) => write!(f, "it cannot be read as PowerShell: {cause}"),
            Unparsed::Computed => write!(f, "it runs a script that is not known until it runs"),
        }
    }
}

/// The language of a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    #[default]
    #[serde(alias = "sh", alias = "zsh")]
    #[value(aliases = ["sh", "zsh"])]
    Bash,
    #[serde(alias = "pwsh")]
    #[value(name = "pwsh", alias = "powershell")]
    PowerShell,
    #[value(skip)]
    Cmd,
}

impl Dialect {
    /// For a text whose shell is not told.
    pub fn guess(text: &str) -> Self {
        if powershell::is_plainly(text) { Self::PowerShell } else { Self::Bash }
    }

    pub fn parse(self, text: &str) -> Result<Script, Unparsed> {
        self.parse_inside(text, 0)
    }

    fn parse_inside(self, text: &str, depth: usize) -> Result<Script, Unparsed> {
        if depth > MAX_NESTING {
            return Err(Unparsed::TooDeep);
        }
        let parse = match self {
            Self::Bash => walk::script,
            Self::PowerShell => powershell::script,
            Self::Cmd => powershell::cmd::script,
        };
        limits::within(text, depth, parse)
    }
}

pub fn parse(text: &str) -> Result<Script, Unparsed> {
    Dialect::Bash.parse(text)
}
