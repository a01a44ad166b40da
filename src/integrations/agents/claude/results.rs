//! Whole results in Claude Code: a mod, and a PostToolUse hook for where no mod can load.

use serde_json::{Value, json};

use super::SETTINGS;
use crate::Result;
use crate::agent::Agent;
use crate::compact::{Request, Tool};
use crate::integrations::results::{Place, ResultHook, Shorten, request};
use crate::integrations::settings::Edits;
use crate::sys::process::POWERSHELL_IS_USUAL;

pub const RESULTS: ResultHook = ResultHook { edit, answer: Some(answer) };

const MOD: &str = include_str!("../../../../hooks/claude/mod.ts");

fn edit(plan: &mut Edits, place: &Place) -> Result<()> {
    // A plugin in this folder loads with no prompt, and needs no entry in the settings.
    let folder = place.folder.join("skills/rtk-result");
    let manifest = json!({"name": "rtk-result", "description": "Compacts tool results with rtk"});
    plan.file(&folder.join(".claude-plugin/plugin.json"), &format!("{manifest:#}\n"))?;
    plan.file(&folder.join("hooks/hooks.json"), &format!("{:#}\n", json!({"modules": ["./mod.ts"]})))?;
    plan.file(&folder.join("hooks/mod.ts"), &place.bundle(MOD))?;
    // A hook would cost a start of PowerShell for every call.
    if POWERSHELL_IS_USUAL {
        return Ok(());
    }
    // The mod sets the variable. Read is left out, as Claude numbers the lines of a hook's answer anew.
    let command = format!(r#"[ -n "$RTK_MOD" ] || {}"#, place.command());
    let event = ("PostToolUse", Some("Bash|Grep|Glob"));
    plan.hook(&place.folder.join(SETTINGS), event, &command, |it| place.is_command(it))
}

fn answer(payload: &Value, shorten: Shorten) -> Option<Value> {
    let mut response = payload["tool_response"].clone();
    let (tool, field) = match payload["tool_name"].as_str()? {
        "Bash" => (Tool::Bash, "stdout"),
        "Grep" if response["mode"] == "content" => (Tool::Grep, "content"),
        "Grep" => (Tool::Grep, "filenames"),
        "Glob" => (Tool::Glob, "filenames"),
        _ => return None,
    };
    let has = |key: &str| !matches!(response[key], Value::Null | Value::Bool(false));
    // Of a persisted output the model gets a preview, and a file with all of it.
    if has("isImage") || has("persistedOutputPath") {
        return None;
    }
    let continues = has("interrupted") || has("backgroundTaskId");
    let request = Request {
        status: (!continues && !has("returnCodeInterpretation")).then_some(0),
        continues,
        ..request(Agent::Claude, tool, &payload["tool_input"], &payload["cwd"])
    };
    let output = response.get_mut(field)?;
    *output = match &*output {
        Value::Array(names) => {
            let names: Vec<&str> = names.iter().map(Value::as_str).collect::<Option<_>>()?;
            shorten(&request, &names.join("\n"))?.lines().collect()
        }
        text => shorten(&request, text.as_str()?)?.into(),
    };
    Some(json!({"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": response}}))
}
