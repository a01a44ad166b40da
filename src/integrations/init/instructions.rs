//! The text that tells the model about rtk, as a marked block in the agent's instructions.

use std::path::Path;

use super::{Options, Target, project};
use crate::integrations::settings::{Edits, Markers, sha256};
use crate::{Result, config};

/// For a model whose commands a hook rewrites.
const HOOKED: &str = include_str!("../../../hooks/rules/hooked.md");
/// For a model that must type `rtk` itself.
const TYPED: &str = include_str!("../../../hooks/rules/typed.md");
/// Upstream 1.1.0 writes its text as a whole file with no markers. Unedited, it has this hash.
const UPSTREAM_SHA256: &str = "d2d828d017ed84d2467169876eec1a3073f23954d7c13a0a03d7d1b4044b476c";
const CLAUDE_IMPORT: &str = "@RTK.md";

pub fn plan(plan: &mut Edits, target: Target, folder: &Path, options: Options) -> Result<()> {
    let has_hook = options.hook && config::get().awareness.as_deref() != Some("full");
    let text = if has_hook { HOOKED } else { TYPED };
    match target {
        Target::Claude if options.global => claude(plan, folder, options.hook.then_some(text)),
        Target::Claude => block(plan, &folder.join("CLAUDE.md"), TYPED),
        Target::Codex if options.global => codex(plan, folder, text),
        Target::Codex => codex(plan, &project()?, text),
        Target::Gemini => block(plan, &folder.join("GEMINI.md"), text),
        Target::Copilot => block(plan, &folder.join("copilot-instructions.md"), text),
        Target::Antigravity => block(plan, &folder.join("rules/AGENTS.md"), text),
        Target::Vibe => block(plan, &folder.join("prompts/rtk.md"), text),
        Target::Cline if folder.join(".clinerules").is_dir() => {
            block(plan, &folder.join(".clinerules/rtk.md"), TYPED)
        }
        Target::Cline => block(plan, &folder.join(".clinerules"), TYPED),
        Target::Windsurf => block(plan, &folder.join(".windsurfrules"), TYPED),
        Target::Kilocode => block(plan, &folder.join(".kilocode/rules/rtk-rules.md"), TYPED),
        Target::Kimi => block(plan, &folder.join("AGENTS.md"), TYPED),
        _ => Ok(()),
    }
}

fn block(plan: &mut Edits, path: &Path, text: &str) -> Result<()> {
    plan.text(path, |old| Ok(if sha256(old) == UPSTREAM_SHA256 { String::new() } else { old.into() }))?;
    plan.block(path, Markers::MARKDOWN, text)
}

/// With a hook the text is in RTK.md, which CLAUDE.md imports. Without one it is in CLAUDE.md itself.
fn claude(plan: &mut Edits, folder: &Path, imported: Option<&str>) -> Result<()> {
    let memory = folder.join("CLAUDE.md");
    let Some(text) = imported else { return block(plan, &memory, TYPED) };
    block(plan, &folder.join("RTK.md"), text)?;
    let installing = plan.is_install();
    plan.text(&memory, |old| {
        let rest = Markers::MARKDOWN.remove(old)?;
        Ok(match (installing, rest.lines().any(|line| line.trim() == CLAUDE_IMPORT)) {
            (false, _) => without_lines(&rest, |line| line == CLAUDE_IMPORT),
            (true, true) => rest,
            (true, false) if rest.is_empty() || rest.ends_with('\n') => format!("{rest}{CLAUDE_IMPORT}\n"),
            (true, false) => format!("{rest}\n{CLAUDE_IMPORT}\n"),
        })
    })
}

/// Codex follows no imports, so the text goes in AGENTS.md, in place of upstream's RTK.md and its import.
fn codex(plan: &mut Edits, folder: &Path, text: &str) -> Result<()> {
    let (agents, imported) = (folder.join("AGENTS.md"), folder.join("RTK.md"));
    if plan.read(&imported)?.is_none_or(|old| old.starts_with("<!-- rtk-owned:")) {
        plan.retire_file(&imported)?;
        let imports = [CLAUDE_IMPORT.to_owned(), format!("@{}", imported.display())];
        plan.text(&agents, |old| Ok(without_lines(old, |line| imports.iter().any(|import| import == line))))?;
    }
    block(plan, &agents, text)
}

fn without_lines(text: &str, unwanted: impl Fn(&str) -> bool) -> String {
    text.split_inclusive('\n').filter(|line| !unwanted(line.trim())).collect()
}
