//! Codex: its config sets BASH_ENV and ZDOTDIR for tool commands.

use std::path::PathBuf;

use super::scripts::{BASH_ENV, COMMAND, LINKS, ZSHENV};
use super::{Carrier, Obstacle, Previous, Scripts, is_ours};
use crate::Result;
use crate::agent::homes;
use crate::integrations::settings::{Edits, read_toml};
use crate::integrations::user_shell;

pub struct Codex;

const POLICY: &str = "shell_environment_policy";

fn config() -> Result<PathBuf> {
    Ok(homes::codex()?.join("config.toml"))
}

fn key(variable: &str) -> [&str; 3] {
    [POLICY, "set", variable]
}

impl Carrier for Codex {
    fn edit(&self, plan: &mut Edits, mut scripts: Scripts) -> Result<()> {
        let (current, mut previous) = (read_toml(&config()?)?, Previous::load(&scripts)?);
        previous.bash_env.update("BASH_ENV", current.get_str(&key("BASH_ENV")));
        previous.zdotdir.update("ZDOTDIR", current.get_str(&key("ZDOTDIR")));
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
        scripts.write(plan, &[BASH_ENV, ZSHENV, COMMAND, LINKS])
    }

    fn has_entry(&self) -> Result<bool> {
        Ok(read_toml(&config()?)?.get_str(&key("BASH_ENV")).is_some_and(is_ours))
    }

    fn obstacle(&self) -> Result<Option<Obstacle>> {
        let shell = user_shell::of_account();
        if shell.ends_with("sh") {
            let why = format!("Codex runs {}, which reads no carrier", shell.display());
            return Ok(Some(Obstacle { why, fix: "rtk init -g --codex".into() }));
        }
        let needed = if shell.ends_with("zsh") { "ZDOTDIR" } else { "BASH_ENV" };
        let toml = read_toml(&config()?)?;
        let patterns = toml.get(&[POLICY, "include_only"]).and_then(|item| item.as_array());
        let is_dropped = patterns.is_some_and(|patterns| {
            !patterns.is_empty()
                && !patterns.iter().any(|it| it.as_str().is_some_and(|it| admits(it, needed)))
        });
        let why = format!("{POLICY}.include_only in {} leaves out {needed}", config()?.display());
        Ok(is_dropped.then(|| Obstacle { why, fix: format!("add \"{needed}\" to that list") }))
    }
}

/// Codex's patterns have `*` and `?`, and ignore case.
fn admits(pattern: &str, name: &str) -> bool {
    let pattern = regex::escape(pattern).replace(r"\*", ".*").replace(r"\?", ".");
    regex::Regex::new(&format!("(?i)^{pattern}$")).is_ok_and(|pattern| pattern.is_match(name))
}
