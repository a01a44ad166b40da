//! Vibe. The model's scripts call its shell tool too, which only a hook can tell. So a hook compacts
//! results, and the links, which its `.env` file brings, are there for rules inside scripts.

use std::path::PathBuf;

use serde_json::{Value, json};
use toml_edit::{ArrayOfTables, Item, Table, value};

use super::{Carrier, Check, Integration, Login, PLAIN, Scope};
use crate::agent::{self, Agent};
use crate::compact::{self, Tool};
use crate::files::{self, Fault};
use crate::integrations::host::{ASKS, DENIES, Host, Listed, Protocol, Reply, Request, strings};
use crate::integrations::results::{ResultHook, Shorten, request};
use crate::integrations::scripts::{Scripts, is_ours};
use crate::integrations::settings::{Edited, Edits, Markers, Toml};
use crate::integrations::setup::{Setup, instruct};
use crate::{Error, Result};

pub const VIBE: Integration = Integration {
    scope: Scope::Global,
    hook: Some(|plan, setup| register(plan, "rtk-rewrite", "pre_tool", &setup.command())),
    instructions: Some(instructions),
    protocols: &[Protocol { spell, ..Protocol::claudes(&["bash", SHELL_TOOL]) }],
    host,
    carrier: Some(Carrier {
        edit,
        has_entry: || Ok(is_ours(&files::read_toml(&hooks()?)?["hooks"].to_string())),
        obstacle: || Ok(None),
        check: Check::Registered,
        login: Login::Nothing,
    }),
    results: Some(ResultHook {
        edit: |plan, place| register(plan, "rtk-result", "post_tool", &place.command()),
        answer: Some(answer),
    }),
    ..PLAIN
};

/// Its name from Vibe 3 on.
const SHELL_TOOL: &str = "file_system.bash";
/// Of its built-in allow list, the commands that rtk may rewrite.
const RUNS_UNASKED: &str = "git diff,git log,git status,diff,du,find,grep,ls,stat,tree,wc";

fn hooks() -> Result<PathBuf> {
    Ok(Agent::Vibe.home()?.join("hooks.toml"))
}

fn instructions(plan: &mut Edits, setup: &Setup) -> Result<()> {
    // Upstream puts them here, where Vibe does not look.
    let unread = setup.path("prompts/rtk.md");
    if unread.is_file() && !plan.is_install() {
        instruct(plan, &unread, "")?;
    }
    instruct(plan, &setup.path("AGENTS.md"), setup.text())
}

fn edit(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    register(plan, "rtk-check", "pre_tool", &scripts.check(Agent::Vibe))?;
    let file = Agent::Vibe.home()?.join(".env");
    // A password manager may serve it as a FIFO.
    if file.is_file() || !file.exists() {
        let users = Markers::HASH.remove(&files::read_text(&file)?).map_err(|fault| fault.in_file(&file))?;
        let variables = [
            ("BASH_ENV", scripts.bash_env()),
            ("ZDOTDIR", scripts.folder.clone()),
            (agent::NAMED_IN, "vibe".into()),
        ];
        let ours = variables.iter().filter(|(name, _)| plan.is_install() && !users.contains(name));
        let lines: String = ours.map(|(name, value)| assignment(name, value)).collect::<Result<_>>()?;
        plan.block(&file, Markers::HASH, &lines)?;
    }
    scripts.write(plan, &[])
}

/// No kind of quotes keeps `${` from being expanded.
fn assignment(name: &str, value: &str) -> Result<String> {
    if value.contains("${") {
        return Err(
            Error::new(format!("a .env file cannot hold {value}")).hint("set VIBE_HOME to another folder")
        );
    }
    Ok(format!("{name}='{}'\n", value.replace('\\', r"\\").replace('\'', r"\'")))
}

fn register(plan: &mut Edits, name: &str, event: &str, command: &str) -> Result<()> {
    let command = plan.is_install().then_some(command);
    plan.toml(&hooks()?, |toml| set_hook(toml, name, event, command))
}

fn set_hook(toml: &mut Toml, name: &str, event: &str, command: Option<&str>) -> Edited {
    let is_ours = |hook: &Table| hook.get("name").and_then(Item::as_str) == Some(name);
    let hooks = toml.document.entry("hooks").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let hooks =
        hooks.as_array_of_tables_mut().ok_or_else(|| Fault::new("`hooks` is not a list of tables"))?;
    let Some(command) = command else {
        hooks.retain(|hook| !is_ours(hook));
        return Ok(());
    };
    if !hooks.iter().any(is_ours) {
        hooks.push(
            [("name", name), ("type", event), ("match", "bash"), ("command", command)].into_iter().collect(),
        );
    }
    for hook in hooks.iter_mut().filter(|hook| is_ours(hook)) {
        if hook.get("command").and_then(Item::as_str) != Some(command) {
            hook["command"] = value(command);
        }
        hook.entry("strict").or_insert(value(false));
    }
    Ok(())
}

fn spell(Reply { verdict, reason, input }: Reply) -> Value {
    match input {
        Some(input) => json!({"hook_specific_output": {"tool_input": input}, "system_message": reason}),
        None => json!({"decision": verdict, "reason": reason}),
    }
}

fn is_from_script(payload: &Value) -> bool {
    payload["tool_call_id"].as_str().is_some_and(|id| id.starts_with("typescript:"))
}

/// After a call, "deny" only replaces what the model reads.
fn answer(payload: &Value, shorten: Shorten) -> Option<Value> {
    if payload["tool_name"] != SHELL_TOOL || is_from_script(payload) {
        return None;
    }
    let original = &payload["tool_output"];
    let request = compact::Request {
        status: original["returncode"].as_i64(),
        continues: original["timed_out"] == true || original["was_truncated"] == true,
        ..request(Agent::Vibe, Tool::Bash, &payload["tool_input"], &payload["cwd"])
    };
    let mut result = original.clone();
    for stream in ["stdout", "stderr"] {
        let output = original[stream].as_str().filter(|output| !output.is_empty());
        if let Some(text) = output.and_then(|output| shorten(&request, output)) {
            result[stream] = text.into();
        }
    }
    (result != *original).then(
        || json!({"decision": "deny", "reason": result.to_string(), "system_message": "shortened by rtk"}),
    )
}

fn host(request: &Request) -> Box<dyn Host> {
    let mut host = Listed { unforeseeable: is_from_script(&request.payload), ..Listed::default() };
    let own = Agent::Vibe.home().map(|home| home.join("config.toml"));
    let mut permissions = Vec::new();
    for file in own.into_iter().chain(request.layers(".vibe", "config.toml")) {
        let bash = &host.toml(&file)["tools"]["bash"];
        host.add_prefixes(strings(&bash["allowlist"]), None);
        host.add_prefixes(strings(&bash["denylist"]), DENIES);
        host.add_prefixes(strings(&bash["sensitive_patterns"]), ASKS);
        permissions.extend(bash["permission"].as_str().map(str::to_owned));
    }
    if permissions.is_empty() || permissions.iter().any(|permission| permission != "always") {
        host.add_prefixes(RUNS_UNASKED.split(','), None);
    }
    Box::new(host)
}
