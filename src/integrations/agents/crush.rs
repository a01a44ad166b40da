//! Crush. It interprets commands itself, and reads `$(...)` from the same kind of pipe as a result, so
//! nothing is compacted there. The links bring the rules.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::launcher::Launcher;
use super::{Carrier, Check, Integration, Login, PLAIN, Scope};
use crate::agent::Agent;
use crate::integrations::host::{self, Protocol};
use crate::integrations::scripts::{Scripts, is_ours};
use crate::integrations::settings::{Edits, Markers};
use crate::{Result, files};

pub const CRUSH: Integration = Integration {
    scope: Scope::User,
    advice: Some("Start Crush from a new terminal."),
    protocols: &[Protocol {
        spell: |reply| json!({"decision": reply.verdict, "reason": reply.reason}),
        ..Protocol::claudes(&["bash"])
    }],
    host: host::without_prompt,
    carrier: Some(Carrier {
        edit,
        has_entry,
        obstacle: || LAUNCHER.obstacle(),
        check: Check::Registered,
        login: Login::Nothing,
    }),
    ..PLAIN
};

const LAUNCHER: Launcher = Launcher {
    agent: Agent::Crush,
    markers: Markers { begin: "# >>> rtk: crush >>>", end: "# <<< rtk: crush <<<" },
};

fn config() -> Result<PathBuf> {
    Ok(Agent::Crush.home()?.join("crush.json"))
}

fn edit(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    let names_rtk = |item: &Value| is_ours(&item.to_string());
    // As its docs have it. Releases without hooks ignore the key.
    let hook = json!({"matcher": "^bash$", "command": scripts.check(Agent::Crush)});
    plan.item(&config()?, &["hooks", "PreToolUse"], hook, names_rtk)?;
    LAUNCHER.edit(plan, &scripts)?;
    scripts.write(plan, &[])
}

fn has_entry() -> Result<bool> {
    Ok(is_ours(&files::read_json(&config()?)?["hooks"]["PreToolUse"].to_string()))
}
