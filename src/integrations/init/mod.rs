//! `rtk init`: each agent's hook, plugin or rules file.

mod hooks;
mod instructions;
mod plugins;
mod status;

use std::fs;
use std::path::PathBuf;

pub use plugins::remove_hermes_bytecode;
pub use status::{Installed, installed};

use super::settings::Edits;
use crate::agent::homes;
use crate::config::trust;
use crate::policy::person;
use crate::{Context, Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    Claude,
    Cursor,
    Copilot,
    Gemini,
    Codex,
    Opencode,
    Pi,
    Hermes,
    Cline,
    Windsurf,
    Antigravity,
    Droid,
    Kilocode,
    Kimi,
    Omp,
    Trae,
    Vibe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// In the agent's own folder rather than in the project.
    pub global: bool,
    pub hook: bool,
    /// The user adds the hook by hand, so only the instructions for it are planned.
    pub hook_by_hand: bool,
    pub instructions: bool,
}

impl Target {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn title(self) -> String {
        match self {
            Target::Claude => "Claude Code".into(),
            Target::Gemini => "Gemini CLI".into(),
            Target::Opencode => "OpenCode".into(),
            Target::Kilocode => "Kilo Code".into(),
            Target::Omp => "Oh My Pi".into(),
            _ => format!("{self:?}"),
        }
    }

    /// The command that installs it.
    pub fn command(self, global: bool) -> String {
        let scope = if global { " -g" } else { "" };
        match self {
            Target::Claude => format!("rtk init{scope}"),
            Target::Copilot | Target::Gemini | Target::Codex | Target::Opencode => {
                format!("rtk init{scope} --{}", self.name())
            }
            _ => format!("rtk init{scope} --agent {}", self.name()),
        }
    }

    fn is_global_only(self) -> bool {
        use Target::*;
        matches!(self, Cursor | Gemini | Opencode | Droid | Trae | Vibe)
    }

    /// Whether `-g` makes a difference to where the files go.
    fn has_two_scopes(self) -> bool {
        use Target::*;
        matches!(self, Claude | Copilot | Codex | Pi | Omp)
    }

    /// What the user must know or do after an install.
    pub fn advice(self, options: Options) -> String {
        let restart = format!("Restart {} and try `git status`.", self.title());
        match self {
            Target::Claude if !options.global || !options.hook => {
                "No hook is installed, so the model is asked to type `rtk`. `rtk init -g` installs one."
                    .into()
            }
            Target::Codex => format!("{restart} Codex skips the hook until you trust it at start-up."),
            Target::Gemini => format!(
                "{restart} The hook rewrites only where Gemini would not prompt, as with --yolo; \
                 `rtk shim install --agent gemini` works in every mode."
            ),
            Target::Vibe => {
                "Restart Vibe. The hook leaves alone what Vibe runs unasked, such as `git status`, which \
                 would prompt once rewritten."
                    .into()
            }
            _ => restart,
        }
    }
}

/// Adds one agent's files to the plan, or takes them out if it is an uninstall.
pub fn plan(plan: &mut Edits, target: Target, options: Options) -> Result<()> {
    if target.is_global_only() && !options.global {
        let what = if target == Target::Opencode { "plugin" } else { "hook" };
        let undo = if plan.is_install() { "" } else { " --uninstall" };
        let (title, command) = (target.title(), target.command(true));
        return Err(Error::new(format!("{title} {what} is global-only. Use: {command}{undo}")));
    }
    plan.set_owner(&format!("init:{}", target.name()));
    let folder = folder(target, options.global)?;
    if options.hook && !options.hook_by_hand {
        plugins::plan(plan, target, &folder)?;
        hooks::plan(plan, target, &folder, options.global)?;
    }
    if options.instructions {
        instructions::plan(plan, target, &folder, options)?;
    }
    Ok(())
}

/// Trusts the files of filters that apply here, and names them.
pub fn trust_filters() -> Result<Vec<PathBuf>> {
    person::refuse_agent("trust")?;
    let mut files = trust::files_here();
    files.retain(|path| path.ends_with("filters.toml") && path.is_file());
    for path in &files {
        trust::grant(path, &fs::read(path).context(path.display())?)?;
    }
    Ok(files)
}

/// Where the agent looks for its hooks or plugins.
fn folder(target: Target, global: bool) -> Result<PathBuf> {
    let in_home = |name| Ok(homes::user()?.join(name));
    let in_project = |name| Ok(project()?.join(name));
    match (target, global) {
        (Target::Claude, true) => homes::claude(),
        (Target::Codex, true) => homes::codex(),
        (Target::Codex, false) => in_project(".codex"),
        (Target::Copilot, true) => homes::copilot(),
        (Target::Copilot, false) => in_project(".github"),
        (Target::Pi, true) => homes::pi(),
        (Target::Pi, false) => in_project(".pi"),
        (Target::Omp, true) => in_home(".omp/agent"),
        (Target::Omp, false) => in_project(".omp"),
        (Target::Cursor, _) => in_home(".cursor"),
        (Target::Gemini, _) => homes::gemini(),
        (Target::Opencode, _) => homes::opencode(),
        (Target::Hermes, _) => homes::hermes(),
        (Target::Droid, _) => in_home(".factory"),
        (Target::Trae, _) => in_home(".trae"),
        (Target::Vibe, _) => homes::vibe(),
        (Target::Antigravity, _) => in_project(".agents/plugins/rtk"),
        (Target::Claude | Target::Cline | Target::Windsurf | Target::Kilocode | Target::Kimi, _) => project(),
    }
}

fn project() -> Result<PathBuf> {
    std::env::current_dir().context("cannot find the current folder")
}
