//! An agent as a hook meets it: what it sends, and what it would say to a command before and after a rewrite.

mod decision;
mod launcher;
mod listed;
pub mod protocol;
pub mod read_only;

use std::path::{Path, PathBuf};
use std::{env, fs};

pub use decision::{Decision, guarded};
pub use launcher::AgentProcess;
pub use listed::{Listed, Pattern};
pub use protocol::{Protocol, Reply};
use serde_json::Value;

use crate::agent::Agent;
use crate::policy::matching::absolute;
use crate::rewrite::{Rewrite, Step};
use crate::sys::files;
use crate::sys::process::POWERSHELL_IS_USUAL;
use crate::tool::link;
use crate::{call, links, paths};

/// One command that an agent is about to run.
pub struct Request {
    pub agent: Agent,
    pub command: String,
    pub cwd: PathBuf,
    /// All that the agent sent.
    pub payload: Value,
}

impl Request {
    pub fn new(agent: Agent, command: &str, payload: Value) -> Self {
        let cwd = places(&payload).next();
        let cwd = cwd.or_else(|| env::current_dir().ok()).unwrap_or_default();
        Self { agent, command: command.into(), cwd, payload }
    }

    /// Where the command runs, which a shell tool may take as an argument.
    pub fn folder(&self) -> PathBuf {
        let named =
            ["workdir", "dir_path", "cwd"].iter().find_map(|key| self.payload["tool_input"][key].as_str());
        named.filter(|named| !named.is_empty()).map_or(self.cwd.clone(), |named| absolute(named, &self.cwd))
    }

    /// The agent's own process, if it started this hook.
    pub fn launcher(&self) -> Option<AgentProcess> {
        AgentProcess::find().filter(|launcher| launcher.is(self.agent))
    }

    /// `folder/name` in the home folder, and in each of the agent's folders and those above.
    pub fn layers(&self, folder: &str, name: &str) -> Vec<PathBuf> {
        let (home, open): (_, Vec<_>) =
            (paths::home(), places(&self.payload).chain([self.cwd.clone()]).collect());
        let roots = home.as_deref().into_iter().chain(open.iter().flat_map(|place| place.ancestors()));
        let mut files: Vec<_> = roots.map(|root| root.join(folder).join(name)).collect();
        files.sort();
        files.dedup();
        files
    }
}

/// The working folder and an editor's open folders, as far as the agent names them.
fn places(payload: &Value) -> impl Iterator<Item = PathBuf> {
    let named = strings(&payload["cwd"]).chain(strings(&payload["workspace_roots"]));
    named.map(PathBuf::from).filter(|folder| folder.is_absolute())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objection {
    Asks,
    Denies,
}

pub const ASKS: Option<Objection> = Some(Objection::Asks);
pub const DENIES: Option<Objection> = Some(Objection::Denies);

/// The part of a rewrite that leaves the agent's verdict as it was.
pub enum Permit<'a> {
    /// With `approve`, only if the hook also approves the command.
    All {
        approve: bool,
    },
    Steps(Vec<&'a Step>),
}

impl<'a> Permit<'a> {
    pub const NONE: Self = Self::Steps(Vec::new());

    pub fn those(plan: &'a Rewrite, keep: impl Fn(&Step) -> bool) -> Self {
        Self::Steps(plan.steps.iter().filter(|step| keep(step)).collect())
    }
}

pub trait Host {
    /// What the user's rules hold against this call, seen without any `rtk` in front.
    fn objection(&self, step: &Step) -> Option<Objection>;

    fn permit<'a>(&self, request: &Request, plan: &'a Rewrite) -> Permit<'a>;

    /// Whether it may have rules that were not read. Then nothing is rewritten.
    fn has_unread_rules(&self) -> bool;

    /// Whether a hook can make the agent ask the user.
    fn can_prompt(&self) -> bool;

    /// The word that runs rtk in the agent's shell.
    fn program(&self) -> String {
        program_word()
    }
}

/// For an agent that has no rules, or whose plugin asks it about them.
pub fn plugin(_: &Request) -> Box<dyn Host> {
    Box::new(Listed { can_prompt: true, program: env::var("RTK_REWRITE_PROGRAM").ok(), ..Listed::default() })
}

/// For an agent that is not asked to prompt. A person answers an ask rule with `rtk approve`.
pub fn without_prompt(_: &Request) -> Box<dyn Host> {
    Box::new(Listed::default())
}

/// `rtk` if PATH leads to this binary, and else its path, as a shell word.
pub fn program_word() -> String {
    let real = |path: PathBuf| fs::canonicalize(path).ok();
    if which::which_global("rtk").ok().and_then(real) == env::current_exe().ok().and_then(real) {
        return "rtk".into();
    }
    own_path_word()
}

pub fn own_path_word() -> String {
    let Ok(binary) = paths::own_binary() else { return "rtk".into() };
    let bare = POWERSHELL_IS_USUAL.then(|| bare_word(&binary)).flatten();
    bare.unwrap_or_else(|| call::quote(&binary.to_string_lossy()))
}

/// For agents that block a command when its hook fails. PowerShell has no `true`.
pub fn never_failing(command: &str) -> String {
    format!("{command} {}", if POWERSHELL_IS_USUAL { "; exit 0" } else { "|| true" })
}

/// A hook may be run by bash or by PowerShell, and no quotes around a program mean the same to both.
fn bare_word(binary: &Path) -> Option<String> {
    let short = || Some(files::short_path(binary.parent()?)?.join(binary.file_name()?));
    let link = links::installed().ok().map(|folder| folder.join(link::file_for("rtk")));
    let paths = [Some(binary.to_owned()), short(), link.filter(|link| link.is_file())].into_iter().flatten();
    let mut words = paths.map(|path| path.to_string_lossy().replace('\\', "/"));
    words.find(|word| word.chars().all(|c| c.is_alphanumeric() || "/:._-~".contains(c)))
}

/// A string, or the strings of a list.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

/// What `NAME(...)` holds.
pub fn inside<'a>(rule: &'a str, name: &str) -> Option<&'a str> {
    rule.trim().strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')
}
