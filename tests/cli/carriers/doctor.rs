//! Each fault is named, and its fix works.

use std::fs;

use serde_json::Value;

use super::install;
use crate::sandbox::{RTK, Sandbox};

const WITH_LINKS: &str = "eval \"$(rtk shim env)\";";

/// The check of `subject`, as `rtk doctor --json` gives it after `setup`.
fn check(sandbox: &Sandbox, setup: &str, subject: &str) -> Value {
    let ran = sandbox.bash(&format!("{setup} {RTK} doctor --json"));
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(report["ok"], ran.code() == 0);
    let checks = report["checks"].as_array().unwrap();
    let check =
        checks.iter().rfind(|check| check["subject"] == subject).unwrap_or_else(|| panic!("{report}"));
    assert!(check["status"] != "broken" || ran.code() == 1);
    check.clone()
}

/// Gives the fix.
#[track_caller]
fn assert_broken(sandbox: &Sandbox, setup: &str, subject: &str, why: &str) -> String {
    let check = check(sandbox, setup, subject);
    assert!(check["status"] == "broken" && check["detail"].as_str().unwrap().contains(why), "{check}");
    check["fix"].as_str().unwrap().to_owned()
}

#[track_caller]
fn assert_fixable(sandbox: &Sandbox, setup: &str, subject: &str, why: &str) {
    let fix = assert_broken(sandbox, setup, subject, why);
    let after = check(sandbox, &format!("{setup} {{ {fix}; }} >&2;"), subject);
    assert_eq!(after["status"], "ok", "{after}");
}

#[test]
fn a_missing_or_damaged_carrier() {
    for agent in ["claude", "codex", "gemini", "copilot", "opencode", "pi"] {
        let sandbox = Sandbox::new();
        sandbox.tool(agent, "true");
        assert_fixable(&sandbox, "", agent, "not set up");
        sandbox.bash("find ~ -name links.sh -exec sh -c 'echo >>$0' {} ';'").ok();
        assert_fixable(&sandbox, "", agent, "out of date");
    }
}

#[test]
fn stale_and_dangling_links() {
    let sandbox = Sandbox::new();
    sandbox.rtk(&["shim", "install"]).ok();
    sandbox.write(sandbox.home.join(".config/rtk/config.toml"), "[permissions]\ndeny = ['deploy now']\n");
    let tool = sandbox.tool("deploy", "true");
    assert_fixable(&sandbox, "", "links", "no link for: deploy");
    fs::remove_file(tool).unwrap();
    assert_fixable(&sandbox, "", "links", "have gone: deploy");
    sandbox.bash(&format!("cp {RTK} ../rtk && ../rtk shim install && rm ../rtk")).ok();
    assert_fixable(&sandbox, "", "links", "dangling");
}

#[test]
fn a_shadowed_folder_and_another_rtk() {
    let sandbox = Sandbox::new();
    sandbox.rtk(&["shim", "install"]).ok();
    sandbox.tool(sandbox.root.join("early/git"), "true");
    assert_fixable(
        &sandbox,
        &format!("{WITH_LINKS} PATH=$PWD/../early:$PATH;"),
        "PATH",
        "shadows the links for: git",
    );
    sandbox.tool(sandbox.root.join("other/rtk"), "true");
    assert_fixable(&sandbox, "PATH=$PWD/../other:$PATH;", "rtk", "another rtk comes first");
}

#[test]
fn a_login_shell_that_loses_the_links() {
    let sandbox = Sandbox::new();
    sandbox.tool("codex", "true");
    sandbox.tool("pi", "true");
    sandbox.rtk(&["shim", "install"]).ok();
    for profile in [".profile", ".zprofile"] {
        sandbox.write(sandbox.home.join(profile), "PATH=/usr/bin:/bin\n");
    }
    assert_eq!(check(&sandbox, WITH_LINKS, "pi")["status"], "ok");
    assert_fixable(&sandbox, WITH_LINKS, "codex", "login shell resets PATH");

    sandbox.write(sandbox.home.join(".profile"), "return\n");
    install(&sandbox, "copilot");
    assert_broken(&sandbox, "", "copilot", "ends before rtk's line");
}

#[test]
fn settings_that_keep_a_carrier_from_running() {
    for (agent, file, text, why) in [
        ("claude", ".claude/settings.json", r#"{"disableAllHooks": true}"#, "disableAllHooks"),
        (
            "codex",
            "../home/.codex/config.toml",
            "shell_environment_policy.include_only = ['P*']",
            "include_only",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, text);
        assert!(sandbox.rtk(&["shim", "install", "--agent", agent]).stderr.contains(why), "{agent}");
        assert_broken(&sandbox, "", agent, why);
    }
}

#[test]
fn a_switch_or_a_bad_config_is_reported() {
    let sandbox = Sandbox::new();
    install(&sandbox, "claude");
    assert!(sandbox.rtk(&["doctor"]).stdout.contains("ok     claude   command output, file reads"));
    assert_fixable(&sandbox, "export RTK_DISABLED=1;", "claude", "RTK_DISABLED");
    sandbox.write(sandbox.home.join(".config/rtk/config.toml"), "\n[permissions\n");
    assert_broken(&sandbox, "", "config", "config.toml:2");
    sandbox.write(".rtk/filters.toml", "schema_version = 1\n[filters.a]\nmatch_command = '^a'\n");
    assert_eq!(assert_broken(&sandbox, "", "filters", "not trusted"), "rtk trust");
}

#[test]
fn a_rule_that_no_link_meets_needs_a_carrier() {
    let sandbox = Sandbox::new();
    sandbox.tool("claude", "true");
    sandbox.write(".rtk/config.toml", "[permissions]\ndeny = ['sh -c']");
    let fix = assert_broken(&sandbox, "", "config", "does not hold through links alone");
    let told =
        sandbox.bash(&format!("exec 2>&1; {fix}; rtk doctor && rtk config && rtk explain sh -c true")).ok();
    assert!(told.contains("set up: ") && !told.contains("does not hold"), "{told}");
}
