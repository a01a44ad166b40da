//! Registers `rtk hook NAME` in an agent's settings.

use std::path::Path;

use serde_json::{Value, json};
use toml_edit::{ArrayOfTables, Item, Table, value};

use super::Target;
use crate::integrations::hook::program_word;
use crate::integrations::settings::{Edited, Edits, Fault, Json, Toml};
use crate::{Result, call};

const GEMINI_SCRIPT: &str = include_str!("../../../hooks/gemini/rtk-hook-gemini.sh");
/// Above the hook's own deadline, because some agents block the command when theirs passes.
const TIMEOUT_SECONDS: i64 = 30;

pub fn plan(plan: &mut Edits, target: Target, folder: &Path, global: bool) -> Result<()> {
    let (name, installing) = (target.name(), plan.is_install());
    // A project's files travel to other machines, where this binary's path means nothing.
    let program = if global { program_word() } else { "rtk".into() };
    let command = format!("{program} hook {name}");
    let ours = |command: &str| is_ours(command, &name);
    let nested = |json: &Json, event, matcher, command: &str| {
        if installing {
            return json.set_hook(
                event,
                Some(matcher),
                &json!({"type": "command", "command": command}),
                ours,
            );
        }
        json.remove_hooks(event, ours);
        Ok(())
    };
    let listed = |json: &Json, keys: &[&str], item: Value, is_item: &dyn Fn(&Value) -> bool| {
        if installing {
            return json.set_item(keys, &item, is_item);
        }
        json.remove_items(keys, is_item);
        Ok(())
    };
    let versioned = |json: &Json| match json.get(&["version"]) {
        Value::Null if installing => json.set(&["version"], &json!(1)),
        _ => Ok(()),
    };
    let hooks_file = folder.join("hooks.json");
    match target {
        Target::Claude if global => {
            plan.json(&folder.join("settings.json"), |json| nested(json, "PreToolUse", "Bash", &command))
        }
        Target::Codex => plan.json(&hooks_file, |json| nested(json, "PreToolUse", "Bash", &command)),
        Target::Trae => plan.json(&hooks_file, |json| {
            versioned(json).and_then(|()| nested(json, "PreToolUse", "RunCommand", &command))
        }),
        Target::Gemini => {
            let script = folder.join("hooks/rtk-hook-gemini.sh");
            plan.script(&script, &GEMINI_SCRIPT.replace("rtk hook gemini", &command))?;
            plan.remove_file(&folder.join("hooks/.rtk-hook.sha256"))?;
            let run = call::quote(&script.to_string_lossy());
            plan.json(&folder.join("settings.json"), |json| {
                nested(json, "BeforeTool", "run_shell_command", &run)
            })
        }
        Target::Cursor => plan.json(&hooks_file, |json| {
            versioned(json)?;
            let hook = json!({"command": command, "matcher": "Shell"});
            listed(json, &["hooks", "preToolUse"], hook, &|hook| hook["command"].as_str().is_some_and(ours))
        }),
        Target::Droid => {
            plan.json(&hooks_file, |json| {
                let group = json!({"matcher": "Execute", "hooks": [{"type": "command", "command": command}]});
                listed(json, &["PreToolUse"], group, &|group| match group["hooks"]
                    .as_array()
                    .map(Vec::as_slice)
                {
                    Some([only]) => only["command"].as_str().is_some_and(ours),
                    _ => false,
                })
            })
        }
        Target::Copilot => {
            // Copilot denies the command when a hook fails, as it would with rtk deleted.
            let command = format!("{command} || true");
            let hook = json!({"type": "command", "command": command, "cwd": ".", "timeout": TIMEOUT_SECONDS});
            let file = json!({"version": 1, "hooks": {"PreToolUse": [hook]}});
            plan.file(&folder.join("hooks/rtk-rewrite.json"), &format!("{file:#}\n"))
        }
        Target::Antigravity => {
            let about = json!({"name": "rtk", "version": "1.0.0", "description": "Shortens shell output"});
            plan.file(&folder.join("plugin.json"), &format!("{about:#}\n"))?;
            let hook = json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
            let group = json!({"matcher": "run_command", "hooks": [hook]});
            let file = json!({"rtk-rewrite": {"enabled": true, "PreToolUse": [group]}});
            plan.file(&hooks_file, &format!("{file:#}\n"))
        }
        Target::Vibe => {
            plan.toml(&folder.join("hooks.toml"), |toml| vibe(toml, installing.then_some(&command)))
        }
        _ => Ok(()),
    }
}

/// `rtk hook NAME` by any path, or one of the scripts that earlier releases registered.
fn is_ours(command: &str, name: &str) -> bool {
    let words = shlex::split(command).unwrap_or_default();
    let files: Vec<&str> = words.iter().filter_map(|word| word.rsplit('/').next()).collect();
    let is_script = |file: &str| ["rtk-rewrite.sh", "rtk-hook-gemini.sh"].contains(&file);
    match files[..] {
        [program, "hook", agent] => program.starts_with("rtk") && agent == name,
        ["bash" | "sh", script] => is_script(script),
        // An unquoted path with a space in it is several words.
        [.., script] => is_script(script) && (files.len() == 1 || command.starts_with('/')),
        [] => false,
    }
}

fn vibe(toml: &mut Toml, command: Option<&String>) -> Edited {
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
