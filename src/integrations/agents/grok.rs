//! Grok. Its carrier is the setting `cmd_prefix`, which runs in each tool shell after the login snapshot.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Carrier, Check, Integration, Login, PLAIN, Scope};
use crate::Result;
use crate::agent::Agent;
use crate::compact::{Request, Tool};
use crate::files::{self, Fault};
use crate::integrations::host::{self, Protocol};
use crate::integrations::results::{ResultHook, Shorten, request};
use crate::integrations::scripts::{Scripts, TOOL, is_ours};
use crate::integrations::settings::Edits;
use crate::integrations::setup::TIMEOUT_SECONDS;

pub const GROK: Integration = Integration {
    scope: Scope::User,
    protocols: &[Protocol::claudes(&[SHELL_TOOL])],
    host: host::without_prompt,
    carrier: Some(Carrier {
        edit,
        has_entry,
        obstacle: || Ok(None),
        check: Check::Registered,
        login: Login::Nothing,
    }),
    results: Some(ResultHook {
        edit: |plan, place| {
            register(plan, &place.folder.join("hooks/rtk-result.json"), "PostToolUse", &place.command())
        },
        answer: Some(answer),
    }),
    ..PLAIN
};

const SHELL_TOOL: &str = "run_terminal_command";
const PREFIX: [&str; 3] = ["toolset", "bash", "cmd_prefix"];
/// Grok runs `PREFIX && COMMAND`. rtk's line stays out of that list, which a `&` would send to a subshell.
const STAND_IN: &str = ": rtk";

fn config() -> Result<PathBuf> {
    Ok(Agent::Grok.home()?.join("config.toml"))
}

fn edit(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    let (installing, line) = (plan.is_install(), scripts.source(TOOL));
    plan.toml(&config()?, |toml| {
        let setting = PREFIX.iter().try_fold(toml.document.as_item(), |item, key| item.get(key));
        if installing && setting.is_some_and(|setting| !setting.is_str()) {
            return Err(Fault::new("`cmd_prefix` is not a string"));
        }
        let old = toml.get_str(&PREFIX).unwrap_or_default().to_owned();
        let users = match old.split_once('\n') {
            Some((first, STAND_IN)) if is_ours(first) => "",
            Some((first, rest)) if is_ours(first) => rest,
            _ if installing => &old,
            _ => return Ok(()),
        };
        match (installing, users) {
            (true, "") => toml.set(&PREFIX, format!("{line}\n{STAND_IN}")),
            (true, _) => toml.set(&PREFIX, format!("{line}\n{users}")),
            (false, "") => {
                toml.remove(&PREFIX);
                Ok(())
            }
            (false, _) => toml.set(&PREFIX, users),
        }
    })?;
    register(
        plan,
        &Agent::Grok.home()?.join("hooks/rtk-check.json"),
        "PreToolUse",
        &scripts.check(Agent::Grok),
    )?;
    scripts.write(plan, &[])
}

fn has_entry() -> Result<bool> {
    Ok(files::read_toml(&config()?)?["toolset"]["bash"]["cmd_prefix"].as_str().is_some_and(is_ours))
}

fn register(plan: &mut Edits, path: &Path, event: &str, command: &str) -> Result<()> {
    let hook = json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
    let file = json!({"hooks": {event: [{"matcher": SHELL_TOOL, "hooks": [hook]}]}});
    plan.file(path, &format!("{file:#}\n"))
}

fn answer(payload: &Value, shorten: Shorten) -> Option<Value> {
    let mut result = payload["toolResult"].clone();
    let is_whole = result["type"] == "Bash" && result["truncated"] == false && result["timed_out"] == false;
    let status = result["exit_code"].as_i64().filter(|_| is_whole && payload["isBackgrounded"] != true)?;
    let head = format!("exit: {status}\n");
    let output = result["output_for_prompt"].as_str()?.strip_prefix(&head)?;
    let request = Request {
        status: Some(status),
        ..request(Agent::Grok, Tool::Bash, &payload["toolInput"], &payload["cwd"])
    };
    result["output_for_prompt"] = (head + &shorten(&request, output)?).into();
    Some(json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": result}}))
}
