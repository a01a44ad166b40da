//! Kilo CLI, a fork of OpenCode 1 that loads the same plugins.

use std::path::PathBuf;

use super::{Carrier, Check, Integration, Login, PLAIN, Scope, opencode};
use crate::Result;
use crate::agent::Agent;
use crate::integrations::results::ResultHook;
use crate::integrations::scripts::Scripts;
use crate::integrations::settings::Edits;

pub const KILO: Integration = Integration {
    scope: Scope::User,
    carrier: Some(Carrier {
        edit,
        has_entry: || Ok(plugin()?.is_file()),
        obstacle: || opencode::shell_obstacle(Agent::Kilo),
        check: Check::Registered,
        login: Login::Nothing,
    }),
    results: Some(ResultHook {
        edit: |plan, place| {
            plan.file(&place.folder.join("plugins/rtk-result.ts"), &place.bundle(&renamed(opencode::RESULTS)))
        },
        answer: None,
    }),
    ..PLAIN
};

fn plugin() -> Result<PathBuf> {
    Ok(Agent::Kilo.home()?.join("plugins/rtk-carrier.ts"))
}

fn renamed(plugin: &str) -> String {
    plugin.replace("\"opencode\"", "\"kilo\"")
}

fn edit(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    plan.file(&plugin()?, &scripts.render_typescript(&renamed(opencode::CARRIER)))?;
    scripts.write(plan, &[])
}
