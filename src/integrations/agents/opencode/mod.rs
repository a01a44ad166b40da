//! OpenCode. Its carrier is a plugin that sets BASH_ENV and ZDOTDIR for tool commands.

mod rules;
pub mod shell_tool;

use std::path::PathBuf;

pub use rules::twins;
use serde_json::json;

use super::{Carrier, Integration, Login, Obstacle, PLAIN, Scope};
use crate::Result;
use crate::agent::Agent;
use crate::integrations::scripts::{BASH_ENV, COMMAND, LINKS, Scripts, ZSHENV, fill};
use crate::integrations::settings::Edits;
use crate::integrations::user_shell;

pub const OPENCODE: Integration = Integration {
    scope: Scope::Global,
    has_flag: true,
    hook: Some(|plan, setup| plan.file(&setup.path("plugins/rtk.ts"), PLUGIN)),
    host: |request| Box::new(rules::OpenCode::load(request)),
    carrier: Some(Carrier { edit, has_entry, obstacle, login: Login::Nothing }),
    ..PLAIN
};

const PLUGIN: &str = include_str!("../../../../hooks/opencode/rtk.ts");
const CARRIER: &str = include_str!("../../../../hooks/opencode/rtk-carrier.ts");

fn plugin() -> Result<PathBuf> {
    Ok(Agent::OpenCode.home()?.join("plugins/rtk-carrier.ts"))
}

fn edit(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    let values = [
        (r#""@OWN_BASH_ENV@""#, json!(scripts.bash_env()).to_string()),
        (r#""@FOLDER@""#, json!(scripts.folder).to_string()),
    ];
    plan.file(&plugin()?, &fill(CARRIER, &values))?;
    scripts.write(plan, &[BASH_ENV, ZSHENV, COMMAND, LINKS])
}

fn has_entry() -> Result<bool> {
    Ok(plugin()?.is_file())
}

fn obstacle() -> Result<Option<Obstacle>> {
    let shell = user_shell::of_variable();
    // OpenCode itself falls back to bash or zsh for fish and nu.
    let is_reached = ["bash", "zsh", "fish", "nu"].into_iter().any(|name| shell.ends_with(name));
    Ok((!is_reached).then(|| Obstacle {
        why: format!("OpenCode runs {}, which reads no carrier", shell.display()),
        fix: "SHELL=/bin/bash opencode".into(),
    }))
}
