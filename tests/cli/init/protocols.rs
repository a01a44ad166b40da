use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use super::{hook, in_home, shell_call};
use crate::sandbox::{RTK, Ran, Sandbox, eventually};

const AGENTS: [&str; 9] =
    ["claude", "codex", "copilot", "cursor", "gemini", "droid", "vibe", "trae", "antigravity"];

fn is_silent(answer: &Value) -> bool {
    answer.is_null() || *answer == json!({})
}

#[test]
fn each_agent_is_answered_in_its_own_shape_with_its_other_fields_kept() {
    let sandbox = Sandbox::new();
    let input = json!({"command": "rtk git push", "timeout": 5, "note": null});
    let reason = "RTK auto-rewrite";
    let claude =
        json!({"hookEventName": "PreToolUse", "permissionDecisionReason": reason, "updatedInput": input});
    let mut codex = claude.clone();
    codex["permissionDecision"] = "allow".into();
    for agent in &AGENTS[..7] {
        let expected = match *agent {
            "codex" => json!({"hookSpecificOutput": codex}),
            "cursor" => json!({"continue": true, "updated_input": input}),
            "gemini" => json!({"hookSpecificOutput": {"hookEventName": "BeforeTool", "tool_input": input}}),
            "vibe" => json!({"hook_specific_output": {"tool_input": input}, "system_message": reason}),
            _ => json!({"hookSpecificOutput": claude}),
        };
        let mut call = shell_call(agent, "");
        call["tool_input"] = json!({"command": "git push", "timeout": 5, "note": null});
        assert_eq!(hook(&sandbox, agent, &call), expected, "{agent}");
        assert_eq!(hook(&sandbox, agent, format!("\u{feff}{call}\r\n")), expected, "{agent}");
    }
    let args = json!({"command": "git push", "timeout": 5, "note": null});
    for args in [args.to_string().into(), args] {
        let answer = hook(&sandbox, "copilot", json!({"toolName": "bash", "toolArgs": args}));
        assert_eq!(answer, json!({"permissionDecisionReason": reason, "modifiedArgs": input}));
    }
}

#[test]
fn anything_but_a_known_command_passes_in_silence() {
    let sandbox = Sandbox::new();
    for agent in AGENTS {
        let commands =
            ["echo hi", "git status | cat", "rtk git status", "git status '", "RTK_DISABLED=1 ls", ""];
        let calls = commands.map(|command| shell_call(agent, command).to_string());
        let odd = [
            "",
            "{",
            "null",
            "[]",
            r#"{"tool_name":"Read","tool_input":{"command":"ls"}}"#,
            r#"{"tool_name":"Bash","tool_input":7}"#,
        ];
        for payload in calls.into_iter().chain(odd.map(String::from)).chain(["[".repeat(100_000)]) {
            assert!(is_silent(&hook(&sandbox, agent, &payload)), "{agent}: {payload}");
        }
    }
    assert_eq!(sandbox.rtk(&["hook", "no-such-agent"]).code(), 1, "2 would block the command");
}

#[test]
fn a_stdin_that_stays_open_holds_nothing_up() {
    let sandbox = Sandbox::new();
    for (sent, is_rewritten) in
        [(shell_call("claude", "git push").to_string(), true), ("{\"tool".into(), false)]
    {
        let mut command = sandbox.command(RTK);
        let mut child =
            command.args(["hook", "claude"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(sent.as_bytes()).unwrap();
        eventually("the hook ends", || child.try_wait().unwrap().is_some());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        assert_eq!(!output.stdout.is_empty(), is_rewritten);
    }
}

#[test]
fn off_the_path_rtk_is_named_by_its_own() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    std::fs::remove_file(sandbox.bin.join("rtk")).unwrap();
    let rewritten = sandbox.rtk(&["hook", "check", "git status"]).ok();
    assert!(rewritten.contains("/rtk git status"), "{rewritten}");
    assert!(sandbox.bash(&rewritten).ok().contains("notes.txt"));
}

#[test]
fn a_call_that_a_shim_reaches_is_left_to_it() {
    let sandbox = Sandbox::new();
    sandbox.rtk(&["shim", "install", "--agent", "claude"]).ok();
    let check = |command| sandbox.rtk(&["hook", "check", command]).stdout;
    assert_eq!(check("git push"), "");
    assert_eq!(check(".venv/bin/pytest"), "rtk .venv/bin/pytest\n");
    // The links go first again after an activation.
    assert_eq!(check(". .venv/bin/activate && pytest"), "");
}

#[test]
fn upstreams_opencode_plugin_gets_its_answers() {
    let sandbox = Sandbox::new();
    sandbox.rtk(&["hook", "opencode", "--help"]).ok();
    let rules = json!({"permission": {"bash": {"git log *": "deny"}}, "agent": {"plan": {"permission": {"bash": "ask"}}}});
    in_home(&sandbox, ".config/opencode/opencode.json", rules);
    in_home(&sandbox, ".config/rtk/config.toml", "[permissions]\ndeny = ['git push']");
    let answer = |args: &[&str]| sandbox.rtk(&[&["hook", "opencode"], args].concat()).ok();
    assert_eq!(answer(&["git status"]), "{\"command\":\"rtk git status\"}\n");
    assert_eq!(answer(&["git push | cat"]), "{\"command\":\"rtk git push | cat\"}\n");
    for args in [&["echo hi"][..], &["git log"], &["--agent", "plan", "git status"]] {
        assert_eq!(answer(args), "{}\n", "{args:?}");
    }
}

#[test]
fn rtks_own_plugins_learn_of_its_rules_and_not_of_claudes() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    in_home(&sandbox, ".claude/settings.json", json!({"permissions": {"deny": ["Bash(git status)"]}}));
    in_home(&sandbox, ".config/rtk/config.toml", "[permissions]\ndeny = ['git push']\nask = ['git tag']");
    let rewrite =
        |command| Ran::of(sandbox.command(RTK).args(["rewrite", command]).env("RTK_REWRITE_HOST", "pi"));
    let note = |ran: &Ran| serde_json::from_str::<Value>(&ran.stderr).unwrap();
    let plain = rewrite("git status");
    assert_eq!((plain.code(), plain.stdout.as_str(), plain.stderr.as_str()), (3, "rtk git status", ""));
    assert!(note(&rewrite("git push"))["deny"].as_str().unwrap().contains("git push"));

    let asked = rewrite("git tag v1");
    assert_eq!(sandbox.bash(&asked.stdout).code(), 126);
    let agreed = note(&asked)["agreed"].as_str().unwrap().to_owned();
    sandbox.bash(&agreed).ok();
    assert_eq!(sandbox.bash("git tag").ok(), "v1\n");
    assert_eq!(sandbox.bash(&agreed).code(), 126, "one yes is for one run");
}
