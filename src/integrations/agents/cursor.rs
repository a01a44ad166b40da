//! Cursor, by its documented settings.

use serde_json::{Value, json};

use super::{Integration, PLAIN, Scope};
use crate::agent::Agent;
use crate::integrations::host::{DENIES, Host, Listed, Pattern, Protocol, Reply, Request, inside, strings};
use crate::integrations::settings::Edits;
use crate::integrations::setup::Setup;
use crate::{Result, paths};

pub const CURSOR: Integration = Integration {
    scope: Scope::Global,
    hook: Some(hook),
    protocols: &[Protocol { spell, needs_answer: true, ..Protocol::claudes(&["Shell"]) }],
    host,
    ..PLAIN
};

fn hook(plan: &mut Edits, setup: &Setup) -> Result<()> {
    setup.versioned(plan, "hooks.json")?;
    let hook = json!({"command": setup.command(), "matcher": "Shell"});
    let is_ours = |hook: &Value| hook["command"].as_str().is_some_and(|it| setup.is_ours(it));
    plan.item(&setup.path("hooks.json"), &["hooks", "preToolUse"], hook, is_ours)
}

fn spell(Reply { verdict, reason, input }: Reply) -> Value {
    match input {
        Some(input) => json!({"continue": true, "updated_input": input}),
        None => {
            json!({"continue": true, "permission": verdict, "user_message": reason, "agent_message": reason})
        }
    }
}

fn host(request: &Request) -> Box<dyn Host> {
    let mut host = Listed::default();
    // With XDG_CONFIG_HOME set, its CLI keeps its settings there.
    let in_xdg = paths::from_variable("XDG_CONFIG_HOME").or_else(|| paths::in_home("~/.config"));
    let homes = Agent::Cursor.home().into_iter().chain(in_xdg.map(|folder| folder.join("cursor")));
    let own = homes.map(|home| home.join("cli-config.json"));
    let files = ["cli.json", "permissions.json"].into_iter().flat_map(|name| request.layers(".cursor", name));
    // A colon parts the program from its arguments: `npm:install*`.
    let pattern = |rule: &str| match rule.split_once(':') {
        Some((program, args)) if !program.contains(' ') => Pattern::prefix(&format!("{program} {args}")),
        _ => Pattern::prefix(rule),
    };
    for file in own.chain(files) {
        let settings = host.json(&file);
        for (list, objection) in [("allow", None), ("deny", DENIES)] {
            for rule in strings(&settings["permissions"][list]).filter_map(|rule| inside(rule, "Shell")) {
                host.add(pattern(rule), objection);
            }
        }
        strings(&settings["terminalAllowlist"]).for_each(|rule| host.add(pattern(rule), None));
    }
    Box::new(host)
}
