//! Codex. Its carrier is BASH_ENV and ZDOTDIR, which its config sets for tool commands.
//!
//! A hook would be skipped until the user trusts it, and cannot prompt. So the tool shell runs the check.

pub mod rollout;
mod rules;

use std::path::PathBuf;

use wildmatch::WildMatch;

use super::{Carrier, Check, Integration, Login, Obstacle, Scope};
use crate::agent::Agent;
use crate::integrations::host::{Protocol, Reply, protocol, strings};
use crate::integrations::scripts::{Previous, Scripts, is_ours};
use crate::integrations::settings::Edits;
use crate::integrations::setup::{IMPORT, Setup, instruct, without_lines};
use crate::integrations::user_shell;
use crate::{Result, files};

pub const CODEX: Integration = Integration {
    scope: Scope::Either(".codex"),
    has_flag: true,
    results: None,
    loads: None,
    hook: Some(|plan, setup| setup.register(plan, "hooks.json", "Bash")),
    instructions: Some(instructions),
    advice: Some("Restart Codex and try `git status`. Codex skips the hook until you trust it at start-up."),
    protocols: &[Protocol {
        // Codex takes no new input without "allow", and approves nothing by it.
        spell: |reply| {
            let verdict = if reply.input.is_some() { Some("allow") } else { reply.verdict };
            protocol::as_claude(Reply { verdict, ..reply })
        },
        ..Protocol::claudes(&["Bash"])
    }],
    host: rules::load,
    carrier: Some(Carrier {
        edit,
        has_entry,
        obstacle,
        check: Check::InShell,
        login: Login::Replaces(user_shell::of_account),
    }),
};

const POLICY: &str = "shell_environment_policy";

fn config() -> Result<PathBuf> {
    Ok(Agent::Codex.home()?.join("config.toml"))
}

fn key(variable: &str) -> [&str; 3] {
    [POLICY, "set", variable]
}

fn edit(plan: &mut Edits, mut scripts: Scripts) -> Result<()> {
    let (current, mut previous) = (files::read_toml(&config()?)?, Previous::load(&scripts)?);
    previous.bash_env.update("BASH_ENV", current[POLICY]["set"]["BASH_ENV"].as_str());
    previous.zdotdir.update("ZDOTDIR", current[POLICY]["set"]["ZDOTDIR"].as_str());
    let variables = [
        ("BASH_ENV", scripts.bash_env(), &previous.bash_env.setting),
        ("ZDOTDIR", scripts.folder.clone(), &previous.zdotdir.setting),
    ];
    let installing = plan.is_install();
    plan.toml(&config()?, |toml| {
        for (name, ours, users) in &variables {
            match users {
                _ if installing => toml.set(&key(name), ours)?,
                _ if !toml.get_str(&key(name)).is_some_and(is_ours) => {}
                Some(users) => toml.set(&key(name), users)?,
                None => toml.remove(&key(name)),
            }
        }
        Ok(())
    })?;
    previous.write(plan, &scripts)?;
    scripts.previous = previous;
    scripts.write(plan, &[])
}

fn has_entry() -> Result<bool> {
    Ok(files::read_toml(&config()?)?[POLICY]["set"]["BASH_ENV"].as_str().is_some_and(is_ours))
}

fn obstacle() -> Result<Option<Obstacle>> {
    let shell = user_shell::of_account();
    if shell.ends_with("sh") {
        let why = format!("Codex runs {}, and rtk needs bash or zsh", shell.display());
        return Ok(Some(Obstacle { why, fix: "rtk init -g --codex".into() }));
    }
    let needed = if shell.ends_with("zsh") { "ZDOTDIR" } else { "BASH_ENV" };
    let settings = files::read_toml(&config()?)?;
    let patterns: Vec<&str> = strings(&settings[POLICY]["include_only"]).collect();
    let admits = |pattern: &&str| WildMatch::new_case_insensitive(pattern).matches(needed);
    let is_dropped = !patterns.is_empty() && !patterns.iter().any(admits);
    let why = format!("{POLICY}.include_only in {} leaves out {needed}", config()?.display());
    Ok(is_dropped.then(|| Obstacle { why, fix: format!("add \"{needed}\" to that list") }))
}

/// Codex follows no imports, so the text goes in AGENTS.md, in place of upstream's RTK.md and its import.
fn instructions(plan: &mut Edits, setup: &Setup) -> Result<()> {
    let folder = setup.folder.parent().filter(|_| !setup.global).unwrap_or(&setup.folder);
    let (agents, imported) = (folder.join("AGENTS.md"), folder.join("RTK.md"));
    if !imported.exists() || files::read_text(&imported)?.starts_with("<!-- rtk-owned:") {
        plan.retire_file(&imported)?;
        let imports = [IMPORT.to_owned(), format!("@{}", imported.display())];
        plan.text(&agents, |old| Ok(without_lines(old, |line| imports.iter().any(|import| import == line))))?;
    }
    instruct(plan, &agents, setup.text())
}
