//! Droid, by its documented settings.

use serde_json::{Value, json};

use super::{Integration, PLAIN, Scope};
use crate::Result;
use crate::integrations::host::{ASKS, DENIES, Host, Listed, Protocol, Request, strings};
use crate::integrations::settings::Edits;
use crate::integrations::setup::Setup;

pub const DROID: Integration = Integration {
    scope: Scope::Global,
    hook: Some(hook),
    protocols: &[Protocol::claudes(&["Execute"])],
    host,
    ..PLAIN
};

fn hook(plan: &mut Edits, setup: &Setup) -> Result<()> {
    let group = json!({"matcher": "Execute", "hooks": [{"type": "command", "command": setup.command()}]});
    let is_ours = |group: &Value| {
        group["hooks"][1].is_null()
            && group["hooks"][0]["command"].as_str().is_some_and(|it| setup.is_ours(it))
    };
    plan.item(&setup.path("hooks.json"), &["PreToolUse"], group, is_ours)
}

fn host(request: &Request) -> Box<dyn Host> {
    let mut host = Listed { can_prompt: true, ..Listed::default() };
    for file in
        ["settings.json", "settings.local.json"].into_iter().flat_map(|name| request.layers(".factory", name))
    {
        let settings = host.json(&file);
        for (list, objection) in
            [("commandAllowlist", None), ("commandDenylist", ASKS), ("commandBlocklist", DENIES)]
        {
            host.add_prefixes(strings(&settings[list]), objection);
        }
    }
    Box::new(host)
}
