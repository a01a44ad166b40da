//! The interface, and input that is out of order.

use serde_json::json;

use super::{ask, matches, send, test_log};
use crate::sandbox::Sandbox;

#[test]
fn only_the_output_is_required() {
    let sandbox = Sandbox::new();
    for request in [
        json!({"output": "a\n"}),
        json!({"output": "a\n", "tool": "web", "agent": null, "input": null, "status": null, "cwd": null, "later": 1}),
        json!({"output": "a\n", "input": "cargo test", "status": "three"}),
    ] {
        assert_eq!(send(&sandbox, request.to_string().as_bytes()).ok(), "a\n");
    }
}

#[test]
fn input_that_is_no_request_or_too_large_is_refused() {
    let sandbox = Sandbox::new();
    for (input, cause) in [
        (b"{\"output\": ".to_vec(), "line 1"),
        (b"{}".to_vec(), "`output`"),
        (vec![b' '; (64 << 20) + 1], "64 MiB"),
    ] {
        let ran = send(&sandbox, &input);
        assert!(ran.code() == 1 && ran.stdout.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn an_agent_gets_no_more_than_its_install_delivers() {
    let (sandbox, found) = (Sandbox::new(), matches());
    assert_eq!(ask(&sandbox, "total", &found, json!({"agent": "gemini", "tool": "grep"})), found);
    assert_eq!(ask(&sandbox, "rg -n total | head", &found, json!({"agent": "windsurf"})), found);
}

#[test]
fn what_a_link_has_compacted_passes_unchanged() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    sandbox
        .bash(
            "mkdir src; for n in 1 2 3 4; do seq -f 'line %g of the file' 40 >src/$n.txt; done; git add src",
        )
        .ok();
    sandbox.write("log", test_log());
    sandbox.tool("cargo", "cat log; exit 101");
    for command in [
        "git status",
        "git diff HEAD",
        "git log -p",
        "grep -rn 'line 1' src",
        "ls -la . src",
        "find src",
        "cargo test",
        "git status; git diff; cargo test",
    ] {
        let ran = sandbox.shimmed(command);
        let fields = json!({"status": ran.code(), "cwd": sandbox.project});
        assert_eq!(ask(&sandbox, command, &ran.stdout, fields), ran.stdout, "{command}");
    }
}

#[test]
fn a_filter_of_ones_own_reaches_pipelines_and_gives_them_no_verdict() {
    let sandbox = Sandbox::new();
    let own = "schema_version = 1\n[filters.deploy]\nmatch_command = '^deploy'\nstrip_lines_matching = ['^step']\non_empty = 'deploy: ok'\n";
    sandbox.write(sandbox.home.join(".config/rtk/filters.toml"), own);
    sandbox.rtk(&["trust", "--yes"]).ok();
    let steps = "step one of the deployment\n".repeat(3);
    assert_eq!(ask(&sandbox, "bin/deploy", &steps, json!({})), "deploy: ok\n");
    assert_eq!(ask(&sandbox, "deploy | tail", &format!("{steps}full disk\n"), json!({})), "full disk\n");
    assert!(!ask(&sandbox, "deploy | head -3", &steps, json!({})).contains("ok"));
}
