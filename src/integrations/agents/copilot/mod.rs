//! Copilot, in its CLI and in VS Code. The CLI takes its tool commands' PATH from a login bash, so the
//! carrier is a line in the login profile.
//!
//! Nothing that rtk can set runs in the tool shell itself, so the witness stands in for a stamp.

mod results;
mod rules;

use std::env;
use std::path::{Path, PathBuf};

pub use rules::host;
use serde_json::json;

use super::{Carrier, Check, Integration, Login, Obstacle, PLAIN, Scope};
use crate::agent::Agent;
use crate::integrations::host::Protocol;
use crate::integrations::scripts::{self, Scripts, has_block};
use crate::integrations::settings::{Edits, Markers};
use crate::integrations::setup::{Setup, TIMEOUT_SECONDS, instruct};
use crate::{Result, paths};

pub const COPILOT: Integration = Integration {
    scope: Scope::Either(".github"),
    has_flag: true,
    hook: Some(hook),
    instructions: Some(|plan, setup| instruct(plan, &setup.path("copilot-instructions.md"), setup.text())),
    protocols: &[
        Protocol {
            places: ["/toolName", "/toolArgs", "command"],
            spell: |reply| {
                json!({
                    "permissionDecision": reply.verdict,
                    "permissionDecisionReason": reply.reason,
                    "modifiedArgs": reply.input,
                })
            },
            ..Protocol::claudes(&["bash", "powershell"])
        },
        Protocol::claudes(&["Bash", "bash", "powershell", "runTerminalCommand", "run_in_terminal"]),
    ],
    host,
    carrier: Some(Carrier {
        edit,
        has_entry,
        obstacle,
        check: Check::Registered,
        login: Login::Merges(": __copilot_login_env"),
    }),
    results: Some(results::RESULTS),
    ..PLAIN
};

/// Not the usual markers: this file may also be the user's BASH_ENV, which gets a block for Gemini.
const MARKERS: Markers = Markers { begin: "# >>> rtk: copilot >>>", end: "# <<< rtk: copilot <<<" };

/// A login bash reads the first of these that exists.
fn profiles() -> Result<[PathBuf; 3]> {
    let home = paths::required_home()?;
    Ok([".bash_profile", ".bash_login", ".profile"].map(|name| home.join(name)))
}

fn edit(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    let profiles = profiles()?;
    let read = profiles.iter().find(|file| file.exists()).unwrap_or(&profiles[2]);
    for stale in profiles.iter().filter(|&file| file != read && has_block(file, MARKERS)) {
        plan.text(stale, |text| MARKERS.remove(text))?;
    }
    plan.block(read, MARKERS, &scripts.source(scripts::COPILOT))?;
    register(plan, &Agent::Copilot.home()?.join("hooks/rtk-check.json"), &scripts.check(Agent::Copilot))?;
    scripts.write(plan, &[scripts::COPILOT])
}

fn has_entry() -> Result<bool> {
    Ok(profiles()?.iter().any(|file| has_block(file, MARKERS)))
}

fn obstacle() -> Result<Option<Obstacle>> {
    let is_off =
        env::var("COPILOT_DISABLE_LOGIN_SHELL_ENV").is_ok_and(|value| value == "1" || value == "true");
    Ok(is_off.then(|| Obstacle {
        why: "COPILOT_DISABLE_LOGIN_SHELL_ENV keeps Copilot from reading the login profile".into(),
        fix: "rtk shim launch -- copilot".into(),
    }))
}

fn hook(plan: &mut Edits, setup: &Setup) -> Result<()> {
    // Copilot denies the command when a hook fails, as it would with rtk deleted.
    register(
        plan,
        &setup.path("hooks/rtk-rewrite.json"),
        &crate::integrations::host::never_failing(&setup.command()),
    )
}

fn register(plan: &mut Edits, path: &Path, command: &str) -> Result<()> {
    let hook = json!({"type": "command", "command": command, "cwd": ".", "timeout": TIMEOUT_SECONDS});
    let file = json!({"version": 1, "hooks": {"PreToolUse": [hook]}});
    plan.file(path, &format!("{file:#}\n"))
}
