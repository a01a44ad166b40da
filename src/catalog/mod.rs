//! The tools that rtk knows: `shims/*.toml`, compiled to static tables by `build/catalog.rs`.
//! `docs/filters.md` explains each field.

pub mod args;
mod plan;
pub mod tables;

use std::ffi::OsStr;

pub use plan::{Treatment, launched, must_run_raw, plan};

pub type Words = &'static [&'static str];

#[derive(Debug)]
pub struct Tool {
    /// The stem of its file in `shims/`.
    pub id: &'static str,
    pub names: Words,
    pub family: &'static str,
    pub description: &'static str,
    /// Also goes by its names plus a version: `python3.12`, `gcc-14`.
    pub versioned: bool,
    /// `-name` is one option, not four.
    pub single_dash_options: bool,
    /// Options whose value may be the next argument. `compose -f` holds after that subcommand only.
    pub value_options: Words,
    pub raw_flags: Words,
    /// The subcommands, or the option, after which another tool is named.
    pub launches: Words,
    pub synonyms: &'static [Synonyms],
    pub commands: &'static [Command],
}

/// Spellings of one flag.
#[derive(Debug)]
pub struct Synonyms {
    /// The subcommand's words, or `*` for all.
    pub command: &'static str,
    pub flags: Words,
}

#[derive(Debug)]
pub struct Command {
    pub when: Words,
    pub with_flags: Words,
    pub raw_flags: Words,
    pub raw_operands: Words,
    pub verbose_flags: Words,
    pub pattern_flags: Words,
    pub interactive: bool,
    pub runs_others: bool,
    pub long: bool,
    pub kind: Kind,
    pub recognisers: Words,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Of a build, a test run or a check: failures and the end matter most.
    Log,
    /// Cut like a log, but a script may want to parse it.
    Report,
    /// What the model asked to read: the start matters most, and every byte of a line.
    Content,
    Raw,
}

/// A recogniser's cues, and its rules unless it is compiled.
#[derive(Debug)]
pub struct Definition {
    pub name: &'static str,
    pub cues: Words,
    pub rules: &'static [Rule],
}

#[derive(Debug)]
pub struct Rule {
    pub action: Action,
    pub pattern: &'static str,
    pub to: Option<&'static str>,
    pub label: &'static str,
    pub count: &'static str,
    pub key: &'static str,
    pub forget: bool,
    pub idle: bool,
    pub recall: bool,
    pub passes: bool,
    /// Applies only with, or only without, a flag that asks for detail.
    pub verbose: Option<bool>,
    pub states: Words,
    pub then: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Keep,
    Drop,
    Cut,
    Hold,
    Close,
    Heading,
    Join,
    Once,
}

include!(concat!(env!("OUT_DIR"), "/catalog.rs"));

pub fn tools() -> &'static [Tool] {
    TOOLS
}

/// The tool that goes by this file name.
pub fn tool(name: impl AsRef<OsStr>) -> Option<&'static Tool> {
    let find =
        |name: &str| NAMES.binary_search_by_key(&name, |entry| entry.0).ok().map(|at| &TOOLS[NAMES[at].1]);
    let name = name.as_ref().to_str()?;
    find(name).or_else(|| {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        (stem != name).then(|| find(stem.strip_suffix('-').unwrap_or(stem)))?.filter(|tool| tool.versioned)
    })
}

pub fn definitions() -> &'static [Definition] {
    DEFINITIONS
}

pub fn definition(name: &str) -> Option<&'static Definition> {
    DEFINITIONS.binary_search_by_key(&name, |definition| definition.name).ok().map(|at| &DEFINITIONS[at])
}

/// One name for the programs that are the same tool: `pip3.12` is `pip`.
pub fn canonical_tool(name: &str) -> &str {
    match (name, name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')) {
        (_, stem @ ("python" | "pip")) => stem,
        ("gradlew", _) => "gradle",
        ("mvnw", _) => "mvn",
        ("py.test", _) => "pytest",
        _ => name,
    }
}
