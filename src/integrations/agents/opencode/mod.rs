//! OpenCode. Its carrier is a plugin that sets BASH_ENV and ZDOTDIR for tool commands.

mod rules;
pub mod shell_tool;

use std::path::PathBuf;

pub use rules::twins;

use super::{Carrier, Check, Integration, Login, Obstacle, PLAIN, Scope};
use crate::Result;
use crate::agent::Agent;
use crate::integrations::results::ResultHook;
use crate::integrations::scripts::Scripts;
use crate::integrations::settings::Edits;
use crate::integrations::user_shell;
use crate::integrations::version::Loads;
use crate::sys::process::POWERSHELL_IS_USUAL;

pub const OPENCODE: Integration = Integration {
    scope: Scope::Global,
    has_flag: true,
    hook: Some(|plan, setup| plan.file(&setup.path("plugins/rtk.ts"), PLUGIN)),
    host: |request| Box::new(rules::OpenCode::load(request)),
    carrier: Some(Carrier { edit, has_entry, obstacle, check: Check::Registered, login: Login::Nothing }),
    results: Some(ResultHook {
        edit: |plan, place| plan.file(&place.folder.join("plugins/rtk-result.ts"), &place.bundle(RESULTS)),
        answer: None,
    }),
    // Older ones take no object as a plugin, and each major version has had its own interface.
    loads: Some(Loads { from: [1, 3, 6], before: [3, 0, 0], ..Loads::ANY }),
    ..PLAIN
};

const PLUGIN: &str = include_str!("../../../../hooks/opencode/rtk.ts");
pub const CARRIER: &str = include_str!("../../../../hooks/opencode/rtk-carrier.ts");
pub const RESULTS: &str = include_str!("../../../../hooks/opencode/rtk-result.ts");

fn plugin() -> Result<PathBuf> {
    Ok(Agent::OpenCode.home()?.join("plugins/rtk-carrier.ts"))
}

fn edit(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    plan.file(&plugin()?, &scripts.render_typescript(CARRIER))?;
    scripts.write(plan, &[])
}

fn has_entry() -> Result<bool> {
    Ok(plugin()?.is_file())
}

fn obstacle() -> Result<Option<Obstacle>> {
    shell_obstacle(Agent::OpenCode)
}

pub fn shell_obstacle(agent: Agent) -> Result<Option<Obstacle>> {
    let shell = user_shell::of_variable();
    // OpenCode itself falls back to bash or zsh for fish and nu.
    let is_reached =
        POWERSHELL_IS_USUAL || ["bash", "zsh", "fish", "nu"].into_iter().any(|name| shell.ends_with(name));
    Ok((!is_reached).then(|| Obstacle {
        why: format!("{} runs {}, and rtk needs bash or zsh", agent.title(), shell.display()),
        fix: format!("SHELL=/bin/bash {}", agent.name()),
    }))
}
