//! The tools that rtk knows: `shims/*.toml`, compiled to static tables by `build/catalog.rs`.
//! `docs/reference/tool-files.md` explains each field.

mod args;
mod grammar;
mod launch;
mod meaning;
mod names;
mod plan;
mod reader;
mod role;

pub use grammar::{Grammar, Operands, Syntax, look_up};
pub use launch::{Launched, launched};
pub use meaning::{Flag, Meaning, Operand};
pub use names::*;
pub use plan::{Treatment, must_run_raw, plan};
pub use role::{Role, role};

pub type Words = &'static [&'static str];

#[derive(Debug)]
pub struct Tool {
    /// The stem of its file in `shims/`.
    pub id: &'static str,
    pub names: Words,
    /// Other names of the first of `names`.
    pub aliases: Words,
    pub family: &'static str,
    pub description: &'static str,
    /// Also goes by its names plus a version: `python3.12`, `gcc-14`.
    pub versioned: bool,
    /// Some call of it is compacted, which earns it a link.
    pub is_filtered: bool,
    /// Where projects install it.
    pub project_folder: &'static str,
    /// For a tool that runs the scripts of a `package.json`, the options that pick another than the nearest.
    pub other_package: Words,
    pub syntax: Syntax,
    pub raw_flags: Words,
    pub commands: &'static [Command],
}

/// A way in which a tool runs another.
#[derive(Debug)]
pub struct Launch {
    /// The subcommand that comes before, and then perhaps the option whose value it is.
    pub after: &'static str,
    pub runs: Runs,
    pub passage: Passage,
    /// The output gets the filter of the command.
    pub filtered: bool,
    /// How many operands of the tool's own come first.
    pub skip: usize,
    pub assignments: bool,
    pub adds_arguments: bool,
    /// Options that make the passage `Sealed`.
    pub sealed_by: &'static str,
    /// Options with which nothing runs.
    pub unless: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runs {
    Command,
    /// A command up to `;`, for each file found.
    Action,
    /// The tool once more: `yarn workspace web add`.
    Itself,
    /// All the words, as a script.
    Script,
    ScriptWord,
}

/// What happens to an `rtk` that is put between a launcher and its command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    /// It runs as it would without the launcher.
    Transparent,
    /// It runs, but the user wants the plain tool: `command`, `xargs`.
    Plain,
    /// It may not be found, or would run as someone else: `sudo`, `env -i`, `npx`.
    Sealed,
    /// The launcher is rtk.
    Rtk,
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

/// The tools that rtk compacts.
pub fn tools() -> impl Iterator<Item = &'static Tool> {
    TOOLS.iter().filter(|tool| tool.is_filtered)
}

/// `git status`, and every other name that a treatment may have.
pub fn labels() -> impl Iterator<Item = String> {
    tools().flat_map(|tool| {
        let subcommands = tool.commands.iter().flat_map(|command| command.when).chain(&[""]);
        subcommands.map(|words| format!("{} {words}", tool.names[0]).trim_end().to_owned())
    })
}

/// The programs whose command may never meet a link of its own.
pub fn launchers() -> impl Iterator<Item = &'static str> {
    let is_sealed = |launch: &Launch| launch.passage == Passage::Sealed && !launch.is_script();
    let tools = TOOLS.iter().filter(move |tool| tool.syntax.launches.iter().any(is_sealed));
    tools.flat_map(|tool| tool.names.iter().copied()).filter(|name| !is_never_linked(name))
}

pub fn definitions() -> &'static [Definition] {
    DEFINITIONS
}

pub fn definition(name: &str) -> Option<&'static Definition> {
    DEFINITIONS.binary_search_by_key(&name, |definition| definition.name).ok().map(|at| &DEFINITIONS[at])
}
