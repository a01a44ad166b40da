//! What Codex's record of a thread lets rtk fold.

use std::cell::RefCell;

use serde_json::{Value, json};

use super::relay::{called, installed};
use crate::sandbox::Sandbox;

const EXITED: &str = "Process exited with code 0\nOutput:\n";

struct Thread {
    sandbox: Sandbox,
    record: RefCell<String>,
}

impl Thread {
    fn new() -> Self {
        let sandbox = installed();
        sandbox.tool("report", "for n in $(seq 30); do echo \"widget $n of the stock is in order\"; done");
        Self { sandbox, record: RefCell::default() }
    }

    /// `fields` follow the payload's type, which Codex writes first.
    fn note(&self, outer: &str, inner: &str, fields: Value) {
        let fields = fields.to_string();
        let line = format!("{{\"type\":\"{outer}\",\"payload\":{{\"type\":\"{inner}\",{}}}\n", &fields[1..]);
        self.record.borrow_mut().push_str(&line);
        let path =
            self.sandbox.home.join(".codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-thread.jsonl");
        self.sandbox.write(path, &*self.record.borrow());
    }

    /// Runs a command, of which the model gets `header` and the text.
    fn run(&self, command: &str, header: &str) -> String {
        self.note("response_item", "function_call", json!({"name": "exec_command", "call_id": "call"}));
        let read = called(&self.sandbox, "codex", ["bash", "-c", command], json!({}));
        let output = format!("{header}{read}");
        self.note("response_item", "function_call_output", json!({"call_id": "call", "output": output}));
        read
    }

    fn is_folded(&self) -> bool {
        !self.run("report", EXITED).contains("widget 15 ")
    }
}

#[test]
fn a_repeat_is_folded_and_counts_the_calls_that_rtk_did_not_see() {
    let thread = Thread::new();
    assert!(!thread.is_folded());
    thread.run("cat notes.txt", EXITED);
    let read = thread.run("report", EXITED);
    assert!(read.contains("as this command showed 2 calls ago"), "{read}");
}

#[test]
fn nothing_is_folded_after_a_loss_of_history_or_an_entry_that_is_not_known() {
    let thread = Thread::new();
    assert!(!thread.is_folded());
    let losses = [
        ("compacted", "x"),
        ("event_msg", "thread_rolled_back"),
        ("event_msg", "thread_settings_applied"),
        ("new", "x"),
    ];
    for (outer, inner) in losses {
        thread.note(outer, inner, json!({"id": 1}));
        assert!(!thread.is_folded(), "{outer} {inner}");
    }
    assert!(thread.is_folded());
}

#[test]
fn only_what_the_model_got_whole_counts() {
    let thread = Thread::new();
    thread.run("report", &format!("{EXITED}Warning: truncated output\n"));
    assert!(thread.run("report", "Process running with session ID 7\nOutput:\n").contains("widget 15 "));
    let poll = json!({"name": "write_stdin", "call_id": "poll", "arguments": "{\"session_id\": 7}"});
    thread.note("response_item", "function_call", poll);
    thread.note("response_item", "function_call_output", json!({"call_id": "poll", "output": EXITED}));
    assert!(thread.is_folded());
}

#[test]
fn without_a_record_nothing_is_folded() {
    let thread = Thread::new();
    for agent in ["codex", "codex", "gemini", "gemini"] {
        assert!(called(&thread.sandbox, agent, ["bash", "-c", "report"], json!({})).contains("widget 15 "));
    }
}
