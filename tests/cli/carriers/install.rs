//! Settings are the user's.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use super::{home_files, install};
use crate::sandbox::{RTK, Ran, Sandbox};

/// Each agent, its settings file, a text as a user may have it, and a later edit.
const SETTINGS: &[(&str, &str, &str, (&str, &str))] = &[
    ("claude", ".claude/settings.json", "{\r\n\t// mine\r\n\t\"model\": \"one\"\r\n}", ("one", "two")),
    (
        "codex",
        ".codex/config.toml",
        "# mine\nmodel = 'one'\n\n[shell_environment_policy]\nset = { BASH_ENV = \"/my/env\" } # why\n",
        ("'one'", "'two'"),
    ),
    ("gemini", ".gemini/.env", "\u{feff}# mine\r\nKEY=one\r\n", ("=one", "=two")),
    ("copilot", ".bash_profile", "# mine\nexport A=one\n", ("=one", "=two")),
    ("pi", ".pi/agent/settings.json", "{ \"shellCommandPrefix\": \"export A=one\" }\n", ("=one", "=two")),
];

fn uninstall(sandbox: &Sandbox, agent: &str) -> String {
    sandbox.rtk(&["shim", "uninstall", "--agent", agent]).ok()
}

#[test]
fn an_empty_home_is_empty_again() {
    let sandbox = Sandbox::new();
    install(&sandbox, "claude,codex,gemini,copilot,opencode,pi");
    assert!(sandbox.rtk(&["shim", "status"]).ok().contains("claude codex gemini copilot opencode pi"));
    assert_eq!(install(&sandbox, "all").matches(": up to date").count(), 6);
    uninstall(&sandbox, "all");
    assert_eq!(home_files(&sandbox), Default::default());
}

#[test]
fn an_unedited_file_gets_its_bytes_back_through_its_link_and_keeps_its_mode() {
    for (agent, name, text, _) in SETTINGS {
        let sandbox = Sandbox::new();
        let (real, link) = (sandbox.write(sandbox.home.join("dotfile"), text), sandbox.home.join(name));
        fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(&real, &link).unwrap();
        let before = home_files(&sandbox);

        install(&sandbox, agent);
        assert!(link.is_symlink() && sandbox.read(&real).contains("rtk-carrier"), "{agent}");
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        uninstall(&sandbox, agent);
        assert_eq!(home_files(&sandbox), before);
    }
}

#[test]
fn later_edits_stay() {
    for (agent, name, text, (old, new)) in SETTINGS {
        let sandbox = Sandbox::new();
        let file = sandbox.write(sandbox.home.join(name), text);
        install(&sandbox, agent);
        sandbox.write(&file, sandbox.read(&file).replace(old, new));
        install(&sandbox, agent);
        uninstall(&sandbox, agent);
        assert_eq!(sandbox.read(&file), text.replace(old, new));
    }
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let diff = sandbox.rtk(&["shim", "install", "--agent", "codex", "--dry-run"]).ok();
    assert!(diff.starts_with("--- ") && diff.contains("\n+[shell_environment_policy.set]\n"), "{diff}");
    assert_eq!(fs::read_dir(&sandbox.home).unwrap().count(), 0);
}

#[test]
fn a_broken_file_is_named_and_left_alone_while_other_agents_go_ahead() {
    let sandbox = Sandbox::new();
    let broken = sandbox.write(sandbox.home.join(".claude/settings.json"), "{\n\"a\": 1,\n\"b\" 2\n}");
    fs::create_dir(sandbox.home.join(".codex")).unwrap();
    let ran = sandbox.rtk(&["shim", "install", "--agent", "all"]);
    assert_eq!(ran.code(), 1);
    assert!(ran.stderr.contains("settings.json:3: ") && ran.stdout.contains("codex: set up"), "{ran:?}");
    assert_eq!(sandbox.read(broken), "{\n\"a\": 1,\n\"b\" 2\n}");
    assert!(!sandbox.home.join(".claude/rtk-carrier").exists());
}

#[test]
fn all_takes_the_agents_that_are_found() {
    let sandbox = Sandbox::new();
    let all = || {
        Ran::of(sandbox.command(RTK).env("PATH", &sandbox.bin).args(["shim", "install", "--agent", "all"]))
    };
    assert!(all().stderr.contains("found no agent"));
    sandbox.tool("pi", "true");
    fs::create_dir(sandbox.home.join(".gemini")).unwrap();
    let printed = all().ok();
    let agents: Vec<_> = printed.lines().filter_map(|line| Some(line.split_once(": set up")?.0)).collect();
    assert_eq!(agents, ["gemini", "pi"]);
}

#[test]
fn the_agents_home_variables_are_honoured() {
    for (agent, variable, file) in [
        ("claude", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "config.toml"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/.env"),
        ("copilot", "COPILOT_HOME", "rtk-carrier/copilot.sh"),
        ("opencode", "XDG_CONFIG_HOME", "opencode/plugins/rtk-carrier.ts"),
        ("pi", "PI_CODING_AGENT_DIR", "settings.json"),
    ] {
        let sandbox = Sandbox::new();
        let other = sandbox.root.join("other");
        Ran::of(sandbox.command(RTK).env(variable, &other).args(["shim", "install", "--agent", agent])).ok();
        assert!(sandbox.read(other.join(file)).contains("rtk-carrier"), "{agent}");
    }
}

#[test]
fn gemini_keeps_reading_the_env_file_that_holds_the_key() {
    let sandbox = Sandbox::new();
    let general = sandbox.write(sandbox.home.join(".env"), "GEMINI_API_KEY=dummy\n");
    install(&sandbox, "gemini");
    assert!(sandbox.read(general).contains("BASH_ENV=") && !sandbox.home.join(".gemini/.env").exists());
}

#[test]
fn gemini_cleans_the_users_bash_env_even_when_it_is_no_longer_exported() {
    let sandbox = Sandbox::new();
    let own = sandbox.write(sandbox.home.join("own.sh"), "A=1\n");
    Ran::of(sandbox.command(RTK).env("BASH_ENV", &own).args(["shim", "install", "--agent", "gemini"])).ok();
    assert!(sandbox.read(&own).contains("rtk-carrier"));
    uninstall(&sandbox, "gemini");
    assert_eq!(sandbox.read(own), "A=1\n");
}

#[test]
fn a_hook_and_a_carrier_leave_in_either_order() {
    let removals = [&["shim", "uninstall", "--agent", "claude"][..], &["init", "-g", "--uninstall"]];
    for order in [[0, 1], [1, 0]] {
        let sandbox = Sandbox::new();
        let file = sandbox.write(sandbox.home.join(".claude/settings.json"), "{\"a\":1}");
        install(&sandbox, "claude");
        sandbox.rtk(&["init", "-g", "--auto-patch"]).ok();
        sandbox.rtk(removals[order[0]]).ok();
        assert_eq!(sandbox.read(&file).contains("rtk-carrier"), order[0] == 1);
        sandbox.rtk(removals[order[1]]).ok();
        assert_eq!(sandbox.read(&file), "{\"a\":1}");
    }
}

#[test]
fn installs_at_once_take_turns() {
    let sandbox = Sandbox::new();
    sandbox.bash("seq 4 | xargs -P 4 -I N rtk shim install --agent claude,codex,gemini").ok();
    uninstall(&sandbox, "all");
    assert_eq!(home_files(&sandbox), Default::default());
}

#[test]
fn hermes_plugin_goes_with_the_install_that_brought_it() {
    let sandbox = Sandbox::new();
    install(&sandbox, "hermes");
    assert!(sandbox.rtk(&["init", "--show"]).ok().starts_with("hermes"));
    uninstall(&sandbox, "all");
    assert_eq!(home_files(&sandbox), Default::default());
    sandbox.rtk(&["init", "--agent", "hermes"]).ok();
    uninstall(&sandbox, "all");
    assert!(sandbox.rtk(&["init", "--show"]).ok().starts_with("hermes"));
}
