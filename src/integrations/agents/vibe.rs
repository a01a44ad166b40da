//! Vibe, by its documented settings.

use serde_json::{Value, json};
use toml_edit::{ArrayOfTables, Item, Table, value};

use super::{Integration, PLAIN, Scope};
use crate::agent::Agent;
use crate::files::Fault;
use crate::integrations::host::{ASKS, DENIES, Host, Listed, Protocol, Reply, Request, strings};
use crate::integrations::settings::{Edited, Toml};
use crate::integrations::setup::instruct;

pub const VIBE: Integration = Integration {
    scope: Scope::Global,
    hook: Some(|plan, setup| {
        let command = plan.is_install().then(|| setup.command());
        plan.toml(&setup.path("hooks.toml"), |toml| register(toml, command.as_ref()))
    }),
    instructions: Some(|plan, setup| instruct(plan, &setup.path("prompts/rtk.md"), setup.text())),
    advice: Some(
        "Restart Vibe. The hook leaves alone what Vibe runs unasked, such as `git status`, which would \
         prompt once rewritten.",
    ),
    protocols: &[Protocol { spell, ..Protocol::claudes(&["bash"]) }],
    host,
    ..PLAIN
};

/// Of its built-in allow list, the commands that rtk may rewrite.
const RUNS_UNASKED: &str = "git diff,git log,git status,diff,du,find,grep,ls,stat,tree,wc";

fn register(toml: &mut Toml, command: Option<&String>) -> Edited {
    let is_ours = |hook: &Table| hook.get("name").and_then(Item::as_str) == Some("rtk-rewrite");
    let hooks = toml.document.entry("hooks").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let hooks =
        hooks.as_array_of_tables_mut().ok_or_else(|| Fault::new("`hooks` is not a list of tables"))?;
    let Some(command) = command else {
        hooks.retain(|hook| !is_ours(hook));
        return Ok(());
    };
    if !hooks.iter().any(is_ours) {
        let fields = [("name", "rtk-rewrite"), ("type", "pre_tool"), ("match", "bash")];
        hooks.push(fields.into_iter().chain([("command", command.as_str())]).collect());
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

fn host(request: &Request) -> Box<dyn Host> {
    let mut host = Listed::default();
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
