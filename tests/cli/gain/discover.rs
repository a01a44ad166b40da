//! These transcripts are built in the agents' formats. `tests/e2e/test_discover.py` reads real ones.

use serde_json::{Value, json};

use super::json;
use crate::sandbox::Sandbox;

fn now() -> String {
    jiff::Timestamp::now().to_string()
}

fn claude(folder: &str, time: &str, command: &str, output: &str) -> String {
    let line = |kind, block: Value| json!({ "type": kind, "cwd": folder, "timestamp": time, "message": { "content": [block] } });
    let call = line(
        "assistant",
        json!({ "type": "tool_use", "id": "a", "name": "Bash", "input": { "command": command } }),
    );
    format!(
        "{call}\n{}\n",
        line("user", json!({ "type": "tool_result", "tool_use_id": "a", "content": output }))
    )
}

fn save(sandbox: &Sandbox, name: &str, text: impl AsRef<[u8]>) {
    sandbox.write(sandbox.home.join(".claude/projects/p").join(name), text);
}

#[test]
fn the_replay_saves_what_the_shim_does_and_runs_nothing() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    let (here, status) = (sandbox.project.to_str().unwrap(), sandbox.bash("git status").ok());
    sandbox.shimmed("git status").ok();
    let calls = [("git status", &*status), ("./job --key hunter2 $(touch ran)", "one two three")];
    save(&sandbox, "a.jsonl", calls.map(|(command, output)| claude(here, &now(), command, output)).concat());
    sandbox.tool("git", "touch ran");
    let report = json(&sandbox, &["discover"]);
    assert_eq!(report["supported"][0]["command"], "git status");
    assert_eq!(report["total_saved"], json(&sandbox, &["gain"])["summary"]["total_saved"]);
    assert!(report["total_saved"].as_i64().unwrap() > 0);
    assert_eq!(
        report["unsupported"],
        json!([{ "base_command": "job", "count": 1, "input_tokens": 3, "reason": "rtk has no filter for it" }])
    );
    assert!(!sandbox.project.join("ran").exists() && !sandbox.rtk(&["discover"]).ok().contains("hunter2"));
}

#[test]
fn codex_is_read_in_its_older_formats_too() {
    let sandbox = Sandbox::new();
    let item = |payload: Value| {
        format!("{}\n", json!({ "type": "response_item", "timestamp": now(), "payload": payload }))
    };
    let mut text = format!("{}\n", json!({ "type": "session_meta", "payload": { "cwd": sandbox.project } }));
    for (name, arguments, output) in [
        (
            "shell",
            json!({ "command": ["bash", "-lc", "job"] }),
            json!({ "output": "a b\n", "metadata": { "exit_code": 1 } }).to_string(),
        ),
        (
            "shell_command",
            json!({ "command": "job" }),
            "Exit code: 0\nWall time: 1 seconds\nOutput:\na b\n".into(),
        ),
        ("exec_command", json!({ "cmd": "job" }), "Process running with session ID 4\nOutput:\na b\n".into()),
    ] {
        text += &item(
            json!({ "type": "function_call", "name": name, "call_id": name, "arguments": arguments.to_string() }),
        );
        text += &item(json!({ "type": "function_call_output", "call_id": name, "output": output }));
    }
    sandbox.write(sandbox.home.join(".codex/sessions/2026/01/05/rollout.jsonl"), text);
    let row = &json(&sandbox, &["discover"])["unsupported"][0];
    assert_eq!(
        (&row["base_command"], &row["count"], &row["input_tokens"]),
        (&json!("job"), &json!(3), &json!(9))
    );
}

#[test]
fn unreadable_lines_are_counted_and_passed_over() {
    let sandbox = Sandbox::new();
    let good = claude(sandbox.project.to_str().unwrap(), &now(), "job", "done");
    let overlong = format!("{{\"a\":\"{}\"}}\n", "x".repeat(17 << 20));
    save(
        &sandbox,
        "a.jsonl",
        [b"\xff\xfe\n\n7\n", overlong.as_bytes(), good.as_bytes(), b"{\"type\":\"us"].concat(),
    );
    let report = json(&sandbox, &["discover"]);
    assert_eq!((&report["total_commands"], &report["parse_errors"]), (&json!(1), &json!(4)));
    assert!(sandbox.rtk(&["discover"]).ok().contains("4 lines could not be read.\n"));
}

#[test]
fn project_age_and_forks_decide_what_counts() {
    let sandbox = Sandbox::new();
    let here = sandbox.project.to_str().unwrap();
    let own = claude(here, &now(), "job", "done") + &claude(here, "2020-01-01T00:00:00Z", "job", "done");
    save(&sandbox, "a.jsonl", &own);
    save(&sandbox, "fork.jsonl", &own);
    save(&sandbox, "b.jsonl", claude("/src/my_blog", &now(), "job", "done"));
    for (args, commands) in
        [(&[][..], 1), (&["-a"], 2), (&["-p", "my_blog"], 1), (&["-s", "99999"], 2), (&["-p", "nope"], 0)]
    {
        assert_eq!(json(&sandbox, &[&["discover"], args].concat())["total_commands"], commands, "{args:?}");
    }
    assert!(sandbox.rtk(&["discover", "-p", "nope"]).ok().contains("Other projects have 3: add `--all`"));
}

#[test]
fn an_empty_scan_says_so() {
    let sandbox = Sandbox::new();
    let text = sandbox.rtk(&["discover"]).ok();
    assert!(text.starts_with("Nothing was scanned") && text.contains(".codex/sessions"), "{text}");
    save(&sandbox, "a.jsonl", "{\"type\":\"summary\"}\n");
    assert_eq!(
        sandbox.rtk(&["discover", "-a"]).ok(),
        "No tool result was found in 1 session of the last 30 days.\n"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_terminal_gets_a_progress_bar() {
    let sandbox = Sandbox::new();
    save(&sandbox, "a.jsonl", claude("/src/shop", &now(), "job", "done"));
    assert!(sandbox.bash("script -qec 'rtk discover -a' /dev/null").ok().contains("##] 100%"));
    assert_eq!(sandbox.rtk(&["discover", "-a"]).stderr, "");
}

fn orders() -> String {
    (0..40).map(|n| format!("order {} has no address\n", n * n * 7919)).collect()
}

#[test]
fn a_repeat_is_folded_only_while_the_model_holds_the_first() {
    let sandbox = Sandbox::new();
    let call =
        |id: &str| claude("/src/shop", &now(), "./job", &orders()).replace("\"a\"", &format!("\"{id}\""));
    let saved = |between: Value| {
        save(&sandbox, "a.jsonl", format!("{{\"uuid\":\"2\"}}\n{}{between}\n{}", call("x"), call("y")));
        json(&sandbox, &["discover", "-a"])["total_saved"].as_i64().unwrap()
    };
    let prompt =
        |parent| json!({ "type": "user", "uuid": "3", "parentUuid": parent, "message": { "content": "go" } });
    assert!(saved(prompt("2")) > 200);
    assert_eq!(saved(prompt("1")), 0, "after a rewind");
    assert_eq!(saved(json!({ "type": "system", "subtype": "compact_boundary" })), 0);
    save(&sandbox, "a.jsonl", call("x"));
    save(&sandbox, "a/subagents/agent-1.jsonl", call("y"));
    assert_eq!(json(&sandbox, &["discover", "-a"])["total_saved"], 0);
    assert!(!super::data_folder(&sandbox).exists());
}

#[test]
fn recordings_are_reported_by_agent_and_by_what_is_left() {
    let sandbox = Sandbox::new();
    let job = |context| json!({ "tool": "bash", "command": "./job hunter2 | head -99", "output": orders(), "context": context });
    let others = [
        json!({ "tool": "read", "command": "hunter2.txt", "output": "a b c", "status": null }),
        json!({ "tool": "edit", "command": "a.txt", "output": "done" }),
    ];
    let lines: String =
        [job(0), job(0), job(1)].iter().chain(&others).map(|line| format!("{line}\n")).collect();
    sandbox.write("r/index.json", r#"[{"name": "a", "agent": "mine"}, {"name": "a", "agent": "copilot"}]"#);
    let missing = sandbox.rtk(&["discover", "--recordings", "r"]);
    assert!(missing.code() == 1 && missing.stderr.contains("a.jsonl"), "{}", missing.stderr);
    sandbox.write("r/a.jsonl", lines);

    let agents = &json(&sandbox, &["discover", "--recordings", "r"])["by_agent"];
    assert_eq!((&agents[0]["agent"], &agents[0]["savings_pct"]), (&json!("copilot"), &json!(0.0)));
    assert!((20.0..33.4).contains(&agents[1]["shell_savings_pct"].as_f64().unwrap()), "{agents}");
    let report = json(&sandbox, &["discover", "--recordings", "r", "--agent", "mine"]);
    let [job, read] = &report["left"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!((&job["shape"], &job["count"]), (&json!("job | head"), &json!(3)));
    assert_eq!((&read["shape"], &read["left_tokens"]), (&json!("(read tool)"), &json!(3)));
    let figure = |value: &Value| value.as_i64().unwrap();
    assert_eq!(
        figure(&job["left_tokens"]) + 3,
        figure(&report["total_input"]) - figure(&report["total_saved"])
    );
    let text = sandbox.rtk(&["discover", "--recordings", "r"]).ok();
    assert!(text.contains("What is left, dearest first\n") && !text.contains("hunter2"), "{text}");
}
