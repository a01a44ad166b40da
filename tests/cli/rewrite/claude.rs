//! The exit status under Claude's own rules.

use crate::rules::user_config;
use crate::sandbox::Sandbox;

const SETTINGS: &str = r#"{"permissions": {
    "allow": ["Bash(git status)", "Bash(git log:*)", "Bash(cargo *)", "Bash(git * --stat)", "Bash(grep:*)"],
    "ask": ["Bash(git commit:*)", "Bash(cargo clippy:*)", "Read(*.pem)"],
    "deny": ["Bash(git push:*)", "Bash(rm:*)", "Read(./secret.txt)", "Read(~/.ssh/**)", "WebFetch"]
}}"#;

#[track_caller]
fn assert_statuses(sandbox: &Sandbox, status: i32, commands: &[&str]) {
    for command in commands {
        let ran = sandbox.rtk(&["rewrite", command]);
        assert_eq!((ran.code(), ran.stdout.is_empty()), (status, status == 1 || status == 2), "{command}");
    }
}

fn with_settings() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(".claude/settings.json"), SETTINGS);
    sandbox
}

#[test]
fn zero_needs_every_part_allowed() {
    let sandbox = with_settings();
    let allowed = [
        "git status",
        "git log",
        "git log -3 2>&1",
        "git status && cargo test",
        "timeout 5 cargo test",
        "git diff a --stat",
    ];
    assert_statuses(&sandbox, 0, &allowed);
    assert_statuses(
        &sandbox,
        3,
        &[
            "git status -uno",
            "cargo clippy",
            "git commit -m x",
            "git status && git diff",
            "git status; echo hi",
            "A=1 cargo test",
            "A=1; cargo test",
            "env A=1 cargo test",
            "./cargo test",
            "git log $(git status)",
            "git status; git log >f",
            "git status; (git log) >f",
            "git status; >f",
            "git status; cargo() { git log; }",
            "grep -rn x key.pem",
            "git status; grep x <key.pem",
            "for PATH in .; do git log; done",
            "git log ${GIT_PAGER=x}",
            "((PATH=0)); git log",
        ],
    );
    assert_statuses(&sandbox, 1, &["echo hi", "git log | head", "cat notes.txt", "rtk git status"]);
}

#[test]
fn a_deny_holds_however_the_call_is_wrapped() {
    assert_statuses(
        &with_settings(),
        2,
        &[
            "git push",
            "git status; rm x",
            "A=1 git push",
            "timeout 5 git push | cat",
            "/usr/bin/git push",
            "git -C . push",
            "git  'push'",
            "rtk git push",
            "rtk bypass git push",
            "bash -c 'git push'",
            "git log $(rm x)",
            "cat secret.txt",
            "grep -rn x ./secret.txt",
            "grep -rn x ~/.ssh",
            "grep -n x $HOME/.ssh/keys/id",
        ],
    );
}

#[test]
fn a_projects_files_count_from_any_folder_in_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".claude/settings.json",
        "\u{feff}{\r\n// ours\r\n\"permissions\": {\"allow\": [\"Bash(git:*)\"]}}",
    );
    sandbox.write(".claude/settings.local.json", r#"{"permissions": {"deny": ["Bash(git log*)"]}}"#);
    sandbox.write("other/.claude/settings.json", "");
    let statuses = "s() { rtk rewrite \"$1\" >/dev/null; echo -n $?; }; s 'git status'; s 'git log'";
    assert_eq!(sandbox.bash(&format!("mkdir sub; cd sub; {statuses}")).ok(), "02");
    assert_eq!(sandbox.bash(&format!("cd other; {statuses}")).ok(), "32");
}

#[test]
fn unreadable_settings_allow_nothing() {
    let sandbox = with_settings();
    sandbox.write(".claude/settings.json", "{\n\"permissions\": [}");
    let ran = sandbox.rtk(&["rewrite", "git status"]);
    assert!(ran.code() == 3 && ran.stderr.contains("settings.json:2: "), "{ran:?}");
}

#[test]
fn rtks_own_rules_never_give_an_allow() {
    let sandbox = with_settings();
    user_config(&sandbox, "[permissions]\nask = ['cargo test']\n[[rewrite]]\nfrom = 'git log'\nto = 'tig'");
    assert_statuses(&sandbox, 3, &["cargo test", "git log"]);
    assert_eq!(sandbox.rtk(&["rewrite", "cargo test; git push"]).stdout, "rtk cargo test; git push");
}

#[test]
fn openclaw_gets_zero_where_no_rule_speaks() {
    let status =
        |command| with_settings().bash(&format!("RTK_REWRITE_HOST=openclaw rtk rewrite '{command}'")).code();
    assert_eq!(["git diff", "git commit", "git push"].map(status), [0, 3, 2]);
}
