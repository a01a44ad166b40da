//! Droid. Its carrier is BASH_ENV, which a SessionStart hook sets.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Carrier, Check, Integration, Login, PLAIN, Scope};
use crate::agent::Agent;
use crate::integrations::host::{ASKS, DENIES, Host, Listed, Protocol, Request, strings};
use crate::integrations::scripts::{Scripts, is_ours};
use crate::integrations::settings::Edits;
use crate::{Result, files};

pub const DROID: Integration = Integration {
    scope: Scope::Global,
    hook: Some(|plan, setup| register(plan, BEFORE_SHELL, &setup.command(), |it| setup.is_ours(it))),
    protocols: &[Protocol::claudes(&[SHELL_TOOL])],
    host,
    carrier: Some(Carrier {
        edit,
        has_entry,
        obstacle: || Ok(None),
        check: Check::Registered,
        login: Login::Nothing,
    }),
    ..PLAIN
};

const SHELL_TOOL: &str = "Execute";
const BEFORE_SHELL: (&str, &str) = ("PreToolUse", SHELL_TOOL);
const AT_START: (&str, &str) = ("SessionStart", "");
const SESSION: (&str, &str) = ("session.sh", include_str!("../../../hooks/droid/session.sh"));
const BASH_ENV: (&str, &str) = ("droid.sh", include_str!("../../../hooks/droid/bash_env.sh"));

/// The files that Droid reads hooks from, each with the keys of the event's list.
/// The first that has such a list hides the other's.
fn lists(event: &str) -> Result<[(PathBuf, Vec<&str>); 2]> {
    let home = Agent::Droid.home()?;
    let (current, older) = (home.join("hooks.json"), home.join("hooks/hooks.json"));
    let own = if !current.exists() && older.exists() { older } else { current };
    Ok([(own, vec![event]), (home.join("settings.json"), vec!["hooks", event])])
}

fn list(file: &Path, keys: &[&str]) -> Result<Value> {
    Ok(keys.iter().fold(&files::read_json(file)?, |value, key| &value[key]).clone())
}

fn register(
    plan: &mut Edits,
    (event, matcher): (&str, &str),
    command: &str,
    is_ours: impl Fn(&str) -> bool,
) -> Result<()> {
    let group = json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]});
    let is_our_group = |group: &Value| {
        group["hooks"][1].is_null() && group["hooks"][0]["command"].as_str().is_some_and(&is_ours)
    };
    let [own, general] = lists(event)?;
    let is_general = list(&own.0, &own.1)?.is_null() && !list(&general.0, &general.1)?.is_null();
    let (file, keys) = if is_general { general } else { own };
    plan.item(&file, &keys, group, is_our_group)
}

fn edit(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    register(plan, AT_START, &scripts.source(SESSION.0), is_ours)?;
    register(plan, BEFORE_SHELL, &scripts.check(Agent::Droid), is_ours)?;
    for (name, template) in [SESSION, BASH_ENV] {
        plan.file(scripts.path(name).as_ref(), &scripts.render(template))?;
    }
    scripts.write(plan, &[])
}

fn has_entry() -> Result<bool> {
    let lists = lists(AT_START.0)?.map(|(file, keys)| list(&file, &keys).unwrap_or_default());
    Ok(lists.iter().find(|list| !list.is_null()).is_some_and(|list| is_ours(&list.to_string())))
}

fn host(request: &Request) -> Box<dyn Host> {
    // Headless, a hook's question ends the run.
    let mut host = Listed { spares_readers: true, ..Listed::default() };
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
