//! Qwen Code, a fork of Gemini CLI. It takes BASH_ENV only from the shell that starts it, and its hooks
//! change neither a command nor a result. So the user's shell starts it through rtk.

use std::path::PathBuf;

use super::launcher::Launcher;
use super::{Carrier, Check, Integration, Login, PLAIN, Scope, gemini};
use crate::agent::Agent;
use crate::integrations::host::{self, Protocol};
use crate::integrations::scripts::{Scripts, is_ours};
use crate::integrations::settings::{Edits, Markers};
use crate::{Result, files};

pub const QWEN: Integration = Integration {
    scope: Scope::User,
    advice: Some("Start Qwen Code from a new terminal."),
    protocols: &[Protocol::claudes(&[gemini::SHELL_TOOL])],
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
    agent: Agent::Qwen,
    markers: Markers { begin: "# >>> rtk: qwen >>>", end: "# <<< rtk: qwen <<<" },
};
const EVENT: &str = "PreToolUse";

fn settings() -> Result<PathBuf> {
    Ok(Agent::Qwen.home()?.join("settings.json"))
}

fn edit(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    plan.hook(&settings()?, (EVENT, Some(gemini::SHELL_TOOL)), &scripts.check(Agent::Qwen), is_ours)?;
    LAUNCHER.edit(plan, &scripts)?;
    scripts.write(plan, &[])
}

fn has_entry() -> Result<bool> {
    Ok(is_ours(&files::read_json(&settings()?)?["hooks"][EVENT].to_string()))
}
