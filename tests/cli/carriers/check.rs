//! The check of a command's text, and the links after PATH has changed.

use std::fs;

use serde_json::{Value, json};

use super::{assert_compact, install, repository};
use crate::sandbox::{Ran, Sandbox};

const RULES: &str = "[permissions]\ndeny = ['git push', 'kill -9']\nask = ['git tag', 'git branch']";

fn guarded(agent: &str) -> Sandbox {
    let sandbox = repository();
    sandbox.write(sandbox.home.join(".config/rtk/config.toml"), RULES);
    install(&sandbox, agent);
    sandbox
}

/// The command that Claude runs as its hook, given a call of its shell tool.
fn claudes_hook(sandbox: &Sandbox, command: &str) -> String {
    let settings = rtk::files::read_json(&sandbox.home.join(".claude/settings.json")).unwrap();
    let hook = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
    let call = json!({"tool_name": "Bash", "tool_input": {"command": command}});
    format!("sh -c {} <<<{}", rtk::call::quote(hook), rtk::call::quote(&call.to_string()))
}

fn answer(sandbox: &Sandbox, command: &str) -> Value {
    let printed = sandbox.bash(&claudes_hook(sandbox, command)).ok();
    serde_json::from_str::<Value>(&printed).unwrap_or_default()["hookSpecificOutput"].clone()
}

#[test]
fn it_refuses_or_asks_and_changes_nothing() {
    let sandbox = guarded("claude");
    sandbox.write("other/.rtk/config.toml", "[permissions]\ndeny = ['make']");
    for (command, decision) in [
        ("/usr/bin/git push", "deny"),
        ("kill -9 1", "deny"),
        ("cd other && make", "deny"),
        ("sh -c 'git tag v1'", "ask"),
    ] {
        let answer = answer(&sandbox, command);
        assert!(answer["permissionDecision"] == decision && answer["updatedInput"].is_null(), "{answer}");
    }
    for command in ["git status", "make", "echo git push"] {
        assert_eq!(answer(&sandbox, command), Value::Null, "{command}");
    }
}

#[test]
fn without_rtk_the_hook_succeeds_in_silence() {
    let sandbox = guarded("claude");
    fs::remove_file(sandbox.bin.join("rtk")).unwrap();
    let ran = sandbox.bash(&claudes_hook(&sandbox, "git push"));
    assert_eq!((ran.stderr.clone(), ran.ok()), Default::default());
}

#[test]
fn a_yes_covers_the_calls_in_the_text_and_no_others() {
    let sandbox = guarded("claude");
    sandbox.tool("job", "git tag hidden");
    // What one agent does: `asked` meets the hook, and `run` the tool shell.
    let turn = |asked: &str, run: &str| {
        let shell = format!(". ~/.claude/rtk-carrier/claude.sh; {run}");
        let script = format!("{}; bash -c {}; exit", claudes_hook(&sandbox, asked), rtk::call::quote(&shell));
        let mut agent = sandbox.command("bash");
        std::os::unix::process::CommandExt::arg0(&mut agent, "claude");
        Ran::of(agent.args(["-c", &script])).code()
    };
    let both = "for n in 1 2; do git tag v$n; done; (git branch new) || exit";
    assert_eq!(turn(both, both), 0);
    assert_eq!(turn("git tag v3", "exec git tag v3"), 0);
    assert_eq!(turn("git tag hidden", "echo git tag hidden; job || exit"), 126, "after a no");
    assert_eq!(turn("true", "git tag v4 || exit"), 126, "in an agent that has not prompted");
    assert_eq!(sandbox.bash("git tag").ok(), "v1\nv2\nv3\n");
}

#[test]
fn the_links_stay_first_and_the_shell_as_it_was() {
    let sandbox = guarded("pi");
    sandbox.tool(sandbox.project.join("env/bin/git"), "exec /usr/bin/git \"$@\"");
    sandbox.write("env/activate", "PATH=$PWD/env/bin:$PATH; hash -r\n");
    sandbox.write(sandbox.home.join(".zprofile"), "PATH=$PWD/env/bin:$PATH\n");
    sandbox.tool("job", "git push");
    sandbox.tool("activating", ". env/activate; git push");
    let has_zsh = sandbox.bash("command -v zsh").status.success();
    for shell in ["bash"].into_iter().chain(has_zsh.then_some("zsh")) {
        let run = |command: &str| {
            let script = format!(". ~/.pi/agent/rtk-carrier/tool.sh; {command}");
            Ran::of(sandbox.command(shell).args(["-uc", &script]))
        };
        assert_compact(&run(". env/activate && git status").ok());
        let denied = ["export PATH=$PWD/env/bin:$PATH; job", "(. env/activate; job)", "activating"];
        for command in denied.into_iter().chain(has_zsh.then_some("zsh -lc job")) {
            assert_eq!(run(command).code(), 126, "{shell}: {command}");
        }
        let state = "PATH=/x:$PATH; : last; echo $_; false | true; echo ${PIPESTATUS[*]-}${pipestatus[*]-}";
        assert_eq!(run(state).ok(), "last\n1 0\n", "{shell}");
    }
}
