use std::fs;

use serde_json::json;

use super::{in_home, init, read_json, snapshot};
use crate::sandbox::{RTK, Ran, Sandbox};

/// The flags, and a file that they must write. `~` is the home folder.
const INSTALLS: &[(&str, &str)] = &[
    ("", "CLAUDE.md"),
    ("-g", "~/.claude/RTK.md"),
    ("-g --auto-patch --hook-only", "~/.claude/settings.json"),
    ("-g --claude-md", "~/.claude/CLAUDE.md"),
    ("-g --agent cursor", "~/.cursor/hooks.json"),
    ("--copilot", ".github/hooks/rtk-rewrite.json"),
    ("-g --copilot", "~/.copilot/hooks/rtk-rewrite.json"),
    ("-g --gemini", "~/.gemini/hooks/rtk-hook-gemini.sh"),
    ("--codex", "AGENTS.md"),
    ("-g --codex", "~/.codex/hooks.json"),
    ("-g --opencode", "~/.config/opencode/plugins/rtk.ts"),
    ("--agent pi", ".pi/extensions/rtk.ts"),
    ("-g --agent pi", "~/.pi/agent/extensions/rtk.ts"),
    ("--agent hermes", "~/.hermes/plugins/rtk-rewrite/__init__.py"),
    ("--agent cline", ".clinerules"),
    ("-g --agent windsurf", ".windsurfrules"),
    ("--agent kilocode", ".kilocode/rules/rtk-rules.md"),
    ("--agent kimi", "AGENTS.md"),
    ("--agent antigravity", ".agents/plugins/rtk/hooks.json"),
    ("-g --agent droid", "~/.factory/hooks.json"),
    ("-g --agent trae", "~/.trae/hooks.json"),
    ("-g --agent vibe", "~/.vibe/hooks.toml"),
    ("-g --agent omp", "~/.omp/agent/extensions/rtk.ts"),
];

#[test]
fn each_install_is_previewed_repeated_and_undone_without_a_trace() {
    for (flags, file) in INSTALLS {
        let sandbox = Sandbox::new();
        let file = file.strip_prefix("~/").map_or(sandbox.project.join(file), |rest| sandbox.home.join(rest));
        let before = snapshot(&sandbox);
        let diff = init(&sandbox, &format!("{flags} --dry-run")).ok();
        assert!(diff.contains(&format!("+++ {}", file.display())), "{flags}: {diff}");
        assert_eq!(snapshot(&sandbox), before, "{flags}");

        init(&sandbox, flags).ok();
        assert!(sandbox.read(&file).contains("rtk"), "{flags}");
        let installed = snapshot(&sandbox);
        assert_eq!(init(&sandbox, flags).ok(), "Already up to date.\n", "{flags}");
        let shown = init(&sandbox, "--show").ok();
        assert!(shown.ends_with("  current\n") && shown.lines().count() == 1, "{flags}: {shown}");
        assert_eq!(snapshot(&sandbox), installed, "{flags}");

        init(&sandbox, &format!("{flags} --uninstall")).ok();
        assert_eq!(snapshot(&sandbox), before, "{flags}");
    }
}

#[test]
fn registrations_have_each_agents_documented_shape() {
    let sandbox = Sandbox::new();
    for flags in ["-g", "-g --agent cursor", "-g --codex"] {
        init(&sandbox, flags).ok();
    }
    for (file, agent) in [(".claude/settings.json", "claude"), (".codex/hooks.json", "codex")] {
        let hook = json!({"type": "command", "command": format!("rtk hook {agent}")});
        assert_eq!(
            read_json(&sandbox, file)["hooks"]["PreToolUse"],
            json!([{"matcher": "Bash", "hooks": [hook]}])
        );
    }
    assert_eq!(
        read_json(&sandbox, ".cursor/hooks.json"),
        json!({"version": 1, "hooks": {"preToolUse": [{"command": "rtk hook cursor", "matcher": "Shell"}]}})
    );
}

#[test]
fn opencode_is_global_only_and_not_combined_with_codex() {
    let sandbox = Sandbox::new();
    let local = init(&sandbox, "--opencode");
    assert_eq!(local.stderr, "rtk: OpenCode plugin is global-only. Use: rtk init -g --opencode\n");
    assert_eq!(local.code(), 1);
    assert!(init(&sandbox, "-g --opencode --codex").stderr.contains("cannot be combined"));
    assert_eq!(snapshot(&sandbox).len(), 2);
    assert!(init(&sandbox, "-g --opencode").ok().ends_with("Restart OpenCode and try `git status`.\n"));
}

#[test]
fn the_agents_home_variables_are_honoured() {
    let sandbox = Sandbox::new();
    for (variable, agent, file) in [
        ("CLAUDE_CONFIG_DIR", "claude", "settings.json"),
        ("CODEX_HOME", "codex", "hooks.json"),
        ("COPILOT_HOME", "copilot", "hooks/rtk-rewrite.json"),
        ("CURSOR_CONFIG_DIR", "cursor", "hooks.json"),
        ("GEMINI_CLI_HOME", "gemini", ".gemini/settings.json"),
        ("HERMES_HOME", "hermes", "config.yaml"),
        ("PI_CODING_AGENT_DIR", "pi", "extensions/rtk.ts"),
        ("XDG_CONFIG_HOME", "opencode", "opencode/plugins/rtk.ts"),
    ] {
        let folder = sandbox.root.join(format!("{agent}'s folder"));
        Ran::of(sandbox.command(RTK).args(["init", "-g", "--agent", agent]).env(variable, &folder)).ok();
        assert!(folder.join(file).is_file(), "{variable}");
    }
}

#[test]
fn an_older_install_is_taken_over_and_then_removed() {
    let sandbox = Sandbox::new();
    let command = |command| json!({"type": "command", "command": command});
    let groups = json!([
        {"matcher": "Bash", "hooks": [command("/old/hooks/rtk-rewrite.sh"), command("audit rtk")]},
        {"matcher": "Bash", "hooks": [command("/usr/bin/rtk hook claude")]},
    ]);
    in_home(&sandbox, ".claude/settings.json", json!({"hooks": {"PreToolUse": groups}}));
    let memory = in_home(&sandbox, ".claude/CLAUDE.md", "mine\n@RTK.md\n");
    let hooks = || read_json(&sandbox, ".claude/settings.json")["hooks"]["PreToolUse"].clone();

    init(&sandbox, "-g").ok();
    assert_eq!(
        hooks(),
        json!([{"matcher": "Bash", "hooks": [command("rtk hook claude"), command("audit rtk")]}])
    );
    assert_eq!(sandbox.read(&memory), "mine\n@RTK.md\n");

    init(&sandbox, "-g --uninstall").ok();
    assert_eq!(hooks(), json!([{"matcher": "Bash", "hooks": [command("audit rtk")]}]));
    assert_eq!(sandbox.read(&memory), "mine\n");
}

#[test]
fn upstreams_import_for_codex_does_not_come_back_with_an_uninstall() {
    let sandbox = Sandbox::new();
    sandbox.write("RTK.md", "<!-- rtk-owned: x -->\n");
    sandbox.write("AGENTS.md", "@RTK.md\n");
    init(&sandbox, "--codex").ok();
    assert!(!sandbox.read("AGENTS.md").contains("@RTK.md"));
    init(&sandbox, "--codex --uninstall").ok();
    assert_eq!(fs::read_dir(&sandbox.project).unwrap().count(), 0);
}

#[test]
fn instructions_are_a_block_in_the_users_text() {
    let sandbox = Sandbox::new();
    for (flags, file) in [("-g --gemini", ".gemini/GEMINI.md"), ("-g", ".claude/RTK.md")] {
        let file = in_home(&sandbox, file, "# Mine\n");
        init(&sandbox, flags).ok();
        sandbox.write(&file, sandbox.read(&file).replace("Type commands", "Old words") + "Added later\n");
        init(&sandbox, flags).ok();
        let text = sandbox.read(&file);
        assert!(text.starts_with("# Mine\n\n<!-- rtk-") && text.contains("Type commands"), "{text}");
        init(&sandbox, &format!("{flags} --uninstall")).ok();
        assert_eq!(sandbox.read(&file), "# Mine\nAdded later\n");
    }
}

#[test]
fn cline_gets_a_file_of_its_own_in_a_rules_folder() {
    let sandbox = Sandbox::new();
    sandbox.write(".clinerules/style.md", "mine");
    init(&sandbox, "--agent cline").ok();
    assert!(sandbox.read(".clinerules/rtk.md").contains("`rtk git status`"));
}

#[test]
fn an_edited_plugin_is_reported_and_saved_before_it_is_replaced() {
    let sandbox = Sandbox::new();
    init(&sandbox, "-g --opencode").ok();
    in_home(&sandbox, ".config/opencode/plugins/rtk.ts", "// my rtk\n");
    assert!(init(&sandbox, "--show").ok().contains("out of date: run `rtk init -g --opencode`"));
    let printed = init(&sandbox, "-g --opencode").ok();
    let backup = printed.split_once("is in ").unwrap().1.split_once(')').unwrap().0;
    assert_eq!(sandbox.read(backup), "// my rtk\n");
}

#[test]
fn no_patch_prints_the_hook_and_leaves_the_settings() {
    let sandbox = Sandbox::new();
    assert!(init(&sandbox, "-g --no-patch").ok().contains("rtk hook claude"));
    assert!(!sandbox.home.join(".claude/settings.json").exists());
    assert_eq!(sandbox.read(sandbox.home.join(".claude/CLAUDE.md")), "@RTK.md\n");
}

/// Copilot and Gemini block a command whose hook fails.
#[test]
fn hooks_succeed_in_silence_once_rtk_is_deleted() {
    let sandbox = Sandbox::new();
    init(&sandbox, "-g --copilot --gemini").ok();
    fs::remove_file(sandbox.bin.join("rtk")).unwrap();
    for (file, command) in [
        (".copilot/hooks/rtk-rewrite.json", "/hooks/PreToolUse/0/command"),
        (".gemini/settings.json", "/hooks/BeforeTool/0/hooks/0/command"),
    ] {
        let settings = read_json(&sandbox, file);
        assert_eq!(sandbox.bash(settings.pointer(command).unwrap().as_str().unwrap()).ok(), "");
    }
}
