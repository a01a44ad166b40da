//! Result hooks: how they are installed, and the two that run as commands.

use std::fs::File;

use serde_json::{Value, json};

use super::{home_files, install};
use crate::sandbox::{Ran, Sandbox};

#[test]
fn the_last_install_to_go_takes_the_result_hook_along() {
    for (agent, file) in [
        ("claude", ".claude/skills/rtk-result/hooks/mod.ts"),
        ("copilot", ".copilot/hooks/rtk-result.json"),
        ("opencode", ".config/opencode/plugins/rtk-result.ts"),
        ("pi", ".pi/agent/extensions/rtk-result.ts"),
    ] {
        let removals =
            [&["shim", "uninstall", "--agent", agent][..], &["init", "-g", "--agent", agent, "--uninstall"]];
        for [first, last] in [[0, 1], [1, 0]] {
            let sandbox = Sandbox::new();
            install(&sandbox, agent);
            assert_eq!(sandbox.rtk(&["init", "--show"]).ok().lines().count(), 1, "no hook of `rtk init`");
            sandbox.rtk(&["init", "-g", "--agent", agent]).ok();
            sandbox.rtk(removals[first]).ok();
            assert!(sandbox.home.join(file).is_file(), "{agent}");
            sandbox.rtk(removals[last]).ok();
            assert_eq!(home_files(&sandbox), Default::default());
        }
    }
}

/// Runs the command that an install has registered at `pointer` in `file`.
fn answer(sandbox: &Sandbox, (file, pointer): (&str, &str), variables: &str, payload: &str) -> Value {
    let settings = rtk::files::read_json(&sandbox.home.join(file)).unwrap();
    let script = format!("{variables}\n{}", settings.pointer(pointer).unwrap().as_str().unwrap());
    let input = File::open(sandbox.write(sandbox.root.join("payload"), payload)).unwrap();
    let printed = Ran::of(sandbox.command("sh").args(["-c", &script]).stdin(input)).ok();
    if printed.is_empty() { Value::Null } else { serde_json::from_str(&printed).unwrap() }
}

const SEARCH: &str = "rg -n total | head";

fn matches() -> String {
    Vec::from_iter((1..=9).map(|n| format!("src/billing/invoice.rs:{n}:let total_{n} = sum();"))).join("\n")
}

#[test]
fn claudes_hook_changes_only_the_text_and_only_where_no_mod_does() {
    let sandbox = Sandbox::new();
    install(&sandbox, "claude");
    let hook = (".claude/settings.json", "/hooks/PostToolUse/0/hooks/0/command");
    let call = |response| {
        json!({"tool_name": "Bash", "tool_input": {"command": SEARCH}, "tool_response": response}).to_string()
    };
    let plain = call(json!({"stdout": matches(), "stderr": "a note"}));
    let answered = answer(&sandbox, hook, "", &plain);
    let response = &answered["hookSpecificOutput"]["updatedToolOutput"];
    assert_eq!(response["stdout"].as_str().unwrap().matches("invoice.rs").count(), 1);
    assert_eq!(response["stderr"], "a note");
    for (variables, payload) in [
        ("export RTK_MOD=1", plain.clone()),
        ("export RTK_DISABLED=1", plain),
        ("", call(json!({"stdout": matches(), "isImage": true}))),
        ("", call(json!({"stdout": matches(), "persistedOutputPath": "/all.txt"}))),
        ("", call(json!("not an object"))),
        ("", "{".into()),
    ] {
        assert_eq!(answer(&sandbox, hook, variables, &payload), Value::Null, "{variables} {payload}");
    }
}

#[test]
fn copilots_hook_keeps_its_last_line() {
    let sandbox = Sandbox::new();
    install(&sandbox, "copilot");
    let hook = (".copilot/hooks/rtk-result.json", "/hooks/postToolUse/0/bash");
    for note in ["\n<shellId: 1 completed with exit code 3>", "\n<command with shellId: 1 is still running>"]
    {
        let result = json!({"resultType": "success", "textResultForLlm": matches() + note});
        let call = json!({"toolName": "bash", "toolArgs": {"command": SEARCH}, "toolResult": result});
        let answered = answer(&sandbox, hook, "", &call.to_string());
        let text = answered["modifiedResult"]["textResultForLlm"].as_str().unwrap();
        assert!(text.ends_with(note) && text.matches("invoice.rs").count() == 1, "{text}");
    }
}
