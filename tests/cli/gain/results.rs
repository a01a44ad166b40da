//! Whole results in the journal.

use serde_json::{Value, json};

use super::json;
use crate::sandbox::Sandbox;

fn result(sandbox: &Sandbox, tool: &str, input: &str, output: &str) -> String {
    let request = json!({ "agent": "pi", "tool": tool, "input": input, "output": output, "status": 0 });
    sandbox.write("request.json", request.to_string());
    sandbox.bash("rtk result <request.json").ok()
}

fn figures(sandbox: &Sandbox) -> [i64; 3] {
    let summary = &json(sandbox, &["gain"])["summary"];
    ["total_commands", "total_input", "total_saved"].map(|name| summary[name].as_i64().unwrap())
}

#[test]
fn an_unchanged_result_lowers_the_share_and_is_stored_as_sizes_only() {
    let sandbox = Sandbox::new();
    let log: String = (0..50).map(|n| format!("   Compiling crate{n} v1.0.0\n")).collect();
    assert!(result(&sandbox, "bash", "cargo build 2>&1 | tail -n 99", &log).len() < log.len());
    let [_, input, saved] = figures(&sandbox);
    assert!(saved > input / 2);
    result(&sandbox, "bash", "./hunter2 hunter2", "hunter2 two three\n");
    result(&sandbox, "read", "hunter2.txt", "one two three\n");
    assert_eq!(figures(&sandbox), [3, input + 9, saved]);
    let tools = json(&sandbox, &["gain"])["by_tool"].as_array().unwrap().clone();
    let tools = Value::from_iter(tools.iter().map(|row| row["tool"].clone()));
    assert_eq!(tools, json!(["cargo build", "(other)", "(read tool)"]));
    assert_eq!(sandbox.bash("find ~ -name '*.tsv' -exec cat {} + | grep -c hunter2").stdout, "0\n");
}

#[test]
fn what_a_link_or_a_recall_printed_is_not_counted_again() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    sandbox.bash("seq 20000 >>notes.txt").ok();
    let through_both = |command: &str| {
        let shown = sandbox.shimmed(command).ok();
        let counted = figures(&sandbox);
        assert_eq!(result(&sandbox, "bash", command, &shown), shown);
        assert_eq!(figures(&sandbox), counted, "{command}");
        shown
    };
    through_both("git status; git log");
    let diff = through_both("git diff");
    let [.., saved] = figures(&sandbox);
    through_both(&format!("rtk recall {} --lines 500", &diff.split("rtk recall ").nth(1).unwrap()[..8]));
    assert!(figures(&sandbox)[2] < saved - 1000);
}
