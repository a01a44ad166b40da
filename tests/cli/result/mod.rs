//! `rtk result`: the text that a model gets for a tool's whole result.

mod files;
mod folding;
mod layout;
mod powershell;
mod properties;
mod request;
mod voices;

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{RTK, Ran, Sandbox};

fn send(sandbox: &Sandbox, input: &[u8]) -> Ran {
    let mut file = tempfile::NamedTempFile::new_in(&sandbox.root).unwrap();
    file.write_all(input).unwrap();
    Ran::of(sandbox.command(RTK).arg("result").stdin(Stdio::from(file.reopen().unwrap())))
}

/// `fields` go over those of a harness's successful shell call.
fn ask(sandbox: &Sandbox, input: &str, output: &str, fields: Value) -> String {
    let mut request = json!({"agent": "harness", "tool": "bash", "input": input, "output": output, "status": 0, "cwd": "/project"});
    request.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    send(sandbox, request.to_string().as_bytes()).ok()
}

fn shown(input: &str, output: &str) -> String {
    ask(&Sandbox::new(), input, output, json!({}))
}

/// Runs the command in the text's first mark.
fn recalled(sandbox: &Sandbox, text: &str) -> String {
    let command = text.split_once("rtk recall ").unwrap().1.split(']').next().unwrap();
    sandbox.rtk(&Vec::from_iter(["recall"].into_iter().chain(command.split(' ')))).ok()
}

/// What `cargo test` prints for thirty passes and a failure.
fn test_log() -> String {
    let passes: String = (1..=30).map(|n| format!("test tests::doubles_{n} ... ok\n")).collect();
    format!(
        "running 31 tests\n{passes}test tests::rounds ... FAILED\n\nfailures:\n\n---- tests::rounds stdout ----\n\
         cents: 7\n\nfailures:\n    tests::rounds\n\n\
         test result: FAILED. 30 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n"
    )
}

fn matches() -> String {
    (1..=9).map(|n| format!("src/billing/invoice.rs:{n}0:    let total_{n} = sum();\n")).collect()
}

fn source(count: usize) -> Vec<String> {
    (1..=count).map(|n| format!("\tlet value_{n} = compute({n});  ")).collect()
}
