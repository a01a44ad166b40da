//! One `rtk init`, as an agent's file sees it, and the edits that agents have in common.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::host::program_word;
use super::settings::{Edits, Markers};
use crate::agent::Agent;
use crate::{Context, Result, config, files};

/// For a model whose commands a hook rewrites.
const HOOKED: &str = include_str!("../../hooks/rules/hooked.md");
/// For a model that must type `rtk` itself.
pub const TYPED: &str = include_str!("../../hooks/rules/typed.md");
/// Upstream 1.1.0 writes its text as a whole file with no markers. Unedited, it has this hash.
const UPSTREAM_SHA256: &str = "d2d828d017ed84d2467169876eec1a3073f23954d7c13a0a03d7d1b4044b476c";
pub const IMPORT: &str = "@RTK.md";
/// Above the hook's own deadline, because some agents block the command when theirs passes.
pub const TIMEOUT_SECONDS: i64 = 30;

pub struct Setup {
    pub agent: Agent,
    /// Where the agent looks for its hooks or plugins.
    pub folder: PathBuf,
    pub global: bool,
    pub has_hook: bool,
}

impl Setup {
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn command(&self) -> String {
        // A project's files travel to other machines, where this binary's path means nothing.
        let program = if self.global { program_word() } else { "rtk".into() };
        format!("{program} hook {}", self.agent.name())
    }

    /// `rtk hook NAME` by any path, or one of the scripts that upstream registers.
    pub fn is_ours(&self, command: &str) -> bool {
        let words = shlex::split(command).unwrap_or_default();
        let files: Vec<&str> = words.iter().filter_map(|word| word.rsplit('/').next()).collect();
        let is_script = |file: &str| ["rtk-rewrite.sh", "rtk-hook-gemini.sh"].contains(&file);
        match files[..] {
            [program, "hook", agent] => program.starts_with("rtk") && agent == self.agent.name(),
            ["bash" | "sh", script] => is_script(script),
            // An unquoted path with a space in it is several words.
            [.., script] => is_script(script) && (files.len() == 1 || command.starts_with('/')),
            [] => false,
        }
    }

    /// Registers the hook for `tool` as Claude Code lays it out.
    pub fn register(&self, plan: &mut Edits, file: &str, tool: &str) -> Result<()> {
        plan.hook(&self.path(file), ("PreToolUse", Some(tool)), &self.command(), |it| self.is_ours(it))
    }

    /// Gives a file of hooks the version that it needs, unless it has one.
    pub fn versioned(&self, plan: &mut Edits, file: &str) -> Result<()> {
        let installing = plan.is_install();
        plan.json(&self.path(file), |json| match json.get(&["version"]) {
            Value::Null if installing => json.set(&["version"], &json!(1)),
            _ => Ok(()),
        })
    }

    /// The instructions that suit this install.
    pub fn text(&self) -> &'static str {
        if self.has_hook && config::get().awareness.as_deref() != Some("full") { HOOKED } else { TYPED }
    }
}

/// Puts instructions in a file, as a marked block.
pub fn instruct(plan: &mut Edits, path: &Path, text: &str) -> Result<()> {
    plan.text(path, |old| Ok(if files::sha256(old) == UPSTREAM_SHA256 { "" } else { old }.into()))?;
    plan.block(path, Markers::MARKDOWN, text)
}

pub fn without_lines(text: &str, unwanted: impl Fn(&str) -> bool) -> String {
    text.split_inclusive('\n').filter(|line| !unwanted(line.trim())).collect()
}

pub fn project() -> Result<PathBuf> {
    std::env::current_dir().context("cannot find the current folder")
}
