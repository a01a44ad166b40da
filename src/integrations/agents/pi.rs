//! Pi, and its fork Oh My Pi. The carrier is one more line in the setting `shellCommandPrefix`, which runs
//! in each tool shell. Where a project replaces that setting, the plugin sets BASH_ENV and ZDOTDIR.

use std::path::PathBuf;

use super::{Carrier, Check, Integration, Login, PLAIN, Scope};
use crate::Result;
use crate::agent::Agent;
use crate::files::{Fault, read_json};
use crate::integrations::results::ResultHook;
use crate::integrations::scripts::{Scripts, TOOL, is_ours};
use crate::integrations::settings::Edits;

pub const PI: Integration = Integration {
    scope: Scope::Either(".pi"),
    hook: Some(|plan, setup| plan.file(&setup.path("extensions/rtk.ts"), PLUGIN)),
    carrier: Some(Carrier {
        edit,
        has_entry,
        obstacle: || Ok(None),
        check: Check::Registered,
        login: Login::Nothing,
    }),
    results: Some(ResultHook {
        edit: |plan, place| plan.file(&place.folder.join("extensions/rtk-result.ts"), &place.bundle(RESULTS)),
        answer: None,
    }),
    ..PLAIN
};

pub const OMP: Integration = Integration { scope: Scope::Either(".omp"), carrier: None, results: None, ..PI };

const PLUGIN: &str = include_str!("../../../hooks/pi/rtk.ts");
const CHECK: &str = include_str!("../../../hooks/pi/rtk-check.ts");
const RESULTS: &str = include_str!("../../../hooks/pi/rtk-result.ts");
const KEY: &str = "shellCommandPrefix";

fn settings() -> Result<PathBuf> {
    Ok(Agent::Pi.home()?.join("settings.json"))
}

fn edit(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    let (installing, line) = (plan.is_install(), scripts.source(TOOL));
    plan.json(&settings()?, |json| {
        let value = json.get(&[KEY]);
        let old = value.as_str().unwrap_or_default();
        if !installing && !is_ours(old) {
            return Ok(());
        }
        if !value.is_string() && !value.is_null() {
            return Err(Fault::new(format!("`{KEY}` is not a string")));
        }
        let users = old.split('\n').filter(|line| !old.is_empty() && !is_ours(line));
        // Last, so that it follows the user's own changes to PATH.
        let lines: Vec<&str> = users.chain(installing.then_some(line.as_str())).collect();
        if lines.is_empty() {
            json.remove(&[KEY]);
            return Ok(());
        }
        json.set(&[KEY], &lines.join("\n").into())
    })?;
    plan.file(&Agent::Pi.home()?.join("extensions/rtk-check.ts"), &scripts.render_typescript(CHECK))?;
    scripts.write(plan, &[])
}

fn has_entry() -> Result<bool> {
    Ok(read_json(&settings()?)?[KEY].as_str().is_some_and(is_ours))
}
