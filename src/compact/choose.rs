//! The filter of one call, or why it runs raw.

use std::fmt;

use crate::bash::{Simple, Sink};
use crate::catalog::{self, Kind, Treatment};
use crate::config::Config;
use crate::filter::Recipe;
use crate::policy::exclude;
use crate::{Call, user_filters};

/// The streams that the model reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Streams {
    pub stdout: bool,
    pub stderr: bool,
}

impl Streams {
    pub const BOTH: Self = Self { stdout: true, stderr: true };

    /// Beside a pipe, holding stderr back would reorder it with what the next program prints.
    pub fn new(stdout: bool, stderr: impl FnOnce() -> bool, feeds_pipe: impl FnOnce() -> bool) -> Self {
        Self { stdout, stderr: (stdout || !feeds_pipe()) && stderr() }
    }

    /// As the text of a command tells.
    pub fn of(command: &Simple) -> Self {
        let feeds_pipe = || matches!(command.stdout, Sink::Pipe(_) | Sink::Captured);
        Self::new(command.stdout == Sink::Model, || command.stderr == Sink::Model, feeds_pipe)
    }

    pub fn any(self) -> bool {
        self.stdout || self.stderr
    }
}

/// The circumstances of a call.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub config: &'a Config,
    pub streams: Streams,
    /// The user has asked for raw output.
    pub is_off: bool,
    pub stdin_is_terminal: bool,
    /// A script of the model's stands between the tool and the model, as in Codex's code mode.
    pub script_may_parse: bool,
}

impl<'a> Site<'a> {
    /// The model reads all, and nothing else is in the way.
    pub fn plain(config: &'a Config) -> Self {
        Self {
            config,
            streams: Streams::BOTH,
            is_off: false,
            stdin_is_terminal: false,
            script_may_parse: false,
        }
    }
}

#[derive(Clone)]
pub struct Choice {
    /// In the catalog's words, so never a user's argument: `git status`.
    pub label: String,
    /// Those to compact.
    pub streams: Streams,
    pub filter: Filter,
}

#[derive(Clone)]
pub enum Filter {
    Own(&'static user_filters::Filter),
    Catalog(Treatment),
}

/// Why a call runs raw.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    NotRead,
    Off,
    /// By this entry of `exclude_commands`.
    Excluded(String),
    AlwaysRaw,
    ScriptMayParse,
    Interactive,
    NoFilter,
    Unparsed,
    /// The agent has no way to replace this result.
    NotDelivered,
}

/// It touches neither the catalog nor a pattern when the model reads nothing.
pub fn choose(call: &Call, site: &Site) -> Result<Choice, Reason> {
    if !site.streams.any() {
        return Err(Reason::NotRead);
    }
    if site.is_off {
        return Err(Reason::Off);
    }
    if let Some(entry) = exclude::find(&call.texts(), site.config) {
        return Err(Reason::Excluded(entry.to_string()));
    }
    if catalog::must_run_raw(call) {
        return Err(Reason::AlwaysRaw);
    }
    // Only a log is left to compact where the data goes to a file or a script.
    let reads_data = site.streams.stdout && !site.script_may_parse;
    if let Some(own) = reads_data.then(|| user_filters::applying_to(call)).flatten() {
        let streams = Streams { stderr: site.streams.stderr && own.fields.filter_stderr, ..site.streams };
        return Ok(Choice { label: own.label(), streams, filter: Filter::Own(own) });
    }
    let treatment = catalog::plan(call).ok_or(Reason::NoFilter)?;
    if treatment.interactive && site.stdin_is_terminal {
        return Err(Reason::Interactive);
    }
    if treatment.kind != Kind::Log && !reads_data {
        return Err(if site.streams.stdout { Reason::ScriptMayParse } else { Reason::NotRead });
    }
    Ok(Choice { label: treatment.label.clone(), streams: site.streams, filter: Filter::Catalog(treatment) })
}

impl Choice {
    /// For stdout, with stderr if that goes to the same place; or else for stderr by itself.
    pub fn recipe(&self, has_stdout: bool) -> Recipe {
        match &self.filter {
            Filter::Catalog(treatment) => Recipe::from(treatment),
            Filter::Own(own) => {
                let mut own = (*own).clone();
                // Where the two streams are apart, one message is enough.
                if !has_stdout {
                    (own.fields.on_empty, own.fields.match_output) = (None, Vec::new());
                }
                own.recipe().unwrap_or(Recipe::new(Kind::Raw, Vec::new()))
            }
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.filter {
            Filter::Own(_) => write!(f, "one from your filters.toml (`{}`)", self.label)?,
            Filter::Catalog(treatment) => {
                let mut names = treatment.recognisers.clone();
                names.extend(treatment.runs_others.then_some("others by content"));
                let names = if names.is_empty() { "the budget alone".into() } else { names.join(", ") };
                let kind = if treatment.kind == Kind::Content { "content" } else { "a log" };
                write!(f, "{names} (`{}`, as {kind})", self.label)?;
            }
        }
        f.write_str(if self.streams.stdout { "" } else { ", for stderr" })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Reason::NotRead => "the output may go to a program or a file",
            Reason::Off => "compaction is turned off",
            Reason::Excluded(entry) => return write!(f, "excluded by {entry}"),
            Reason::AlwaysRaw => "this form of the tool runs raw",
            Reason::ScriptMayParse => "the model's script may parse the output",
            Reason::Interactive => "it may ask at the terminal",
            Reason::Unparsed => "its command is not understood",
            Reason::NotDelivered => "the agent cannot replace it",
            Reason::NoFilter => "rtk has no filter for it",
        })
    }
}
