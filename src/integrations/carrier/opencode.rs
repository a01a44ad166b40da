//! OpenCode: a plugin sets BASH_ENV and ZDOTDIR for tool commands.

use std::path::PathBuf;

use serde_json::json;

use super::scripts::{BASH_ENV, COMMAND, LINKS, ZSHENV, fill};
use super::{Carrier, Obstacle, Scripts};
use crate::Result;
use crate::agent::homes;
use crate::integrations::settings::Edits;
use crate::integrations::user_shell;

pub struct OpenCode;

const TEMPLATE: &str = include_str!("../../../hooks/opencode/rtk-carrier.ts");

fn plugin() -> Result<PathBuf> {
    Ok(homes::opencode()?.join("plugins/rtk-carrier.ts"))
}

impl Carrier for OpenCode {
    fn edit(&self, plan: &mut Edits, scripts: Scripts) -> Result<()> {
        let values = [
            (r#""@OWN_BASH_ENV@""#, json!(scripts.bash_env()).to_string()),
            (r#""@FOLDER@""#, json!(scripts.folder).to_string()),
        ];
        plan.file(&plugin()?, &fill(TEMPLATE, &values))?;
        scripts.write(plan, &[BASH_ENV, ZSHENV, COMMAND, LINKS])
    }

    fn has_entry(&self) -> Result<bool> {
        Ok(plugin()?.is_file())
    }

    fn obstacle(&self) -> Result<Option<Obstacle>> {
        let shell = user_shell::of_variable();
        // OpenCode itself falls back to bash or zsh for fish and nu.
        let is_reached = ["bash", "zsh", "fish", "nu"].into_iter().any(|name| shell.ends_with(name));
        Ok((!is_reached).then(|| Obstacle {
            why: format!("OpenCode runs {}, which reads no carrier", shell.display()),
            fix: "SHELL=/bin/bash opencode".into(),
        }))
    }
}
