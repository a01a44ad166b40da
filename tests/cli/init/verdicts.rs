//! A rewrite never changes what the agent says to a command.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::{hook_below, in_home, shell_call};
use crate::sandbox::{RTK, Ran, Sandbox};

/// `-` for no answer; else the decision, if any, and the new command.
fn summary(answer: &Value) -> String {
    let inner = answer.get("hookSpecificOutput").unwrap_or(answer);
    let decision = [&inner["permissionDecision"], &answer["decision"], &answer["permission"]];
    let inputs = [&inner["updatedInput"], &inner["tool_input"], &inner["updated_input"]];
    let parts = decision.into_iter().chain(inputs.map(|input| &input["command"])).filter_map(Value::as_str);
    Some(parts.collect::<Vec<_>>().join(": ")).filter(|text| !text.is_empty()).unwrap_or("-".into())
}

#[track_caller]
fn check(sandbox: &Sandbox, agent: &str, flags: Option<&[&str]>, cases: &[(&str, &str)]) {
    for (command, expected) in cases {
        let answer = hook_below(sandbox, agent, flags, shell_call(agent, command));
        assert_eq!(summary(&answer), *expected, "{agent} {flags:?}: {command}");
    }
}

fn with_claude_rules(permissions: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    in_home(&sandbox, ".claude/settings.json", json!({"permissions": permissions}));
    sandbox
}

#[test]
fn claudes_rules_hold() {
    let sandbox = with_claude_rules(json!({
        "allow": ["Bash(cargo *)", "Bash(git fetch)"],
        "ask": ["Bash(cargo build:*)"],
        "deny": ["Bash(git push:*)", "Bash(rm:*)", "Read(./secret)"],
    }));
    sandbox.write("sub/file", "");
    let cases = [
        ("cargo test", "allow: rtk cargo test"),
        ("cd sub && cargo test", "allow: cd sub && rtk cargo test"),
        ("cargo test && git status", "allow: rtk cargo test && rtk git status"),
        ("git fetch --prune", "rtk git fetch --prune"),
        ("cargo test && git pull", "rtk cargo test && rtk git pull"),
        ("cargo test && touch x", "-"),
        ("cargo test $(touch x)", "-"),
        ("cd / && cargo test", "-"),
        ("cargo build", "-"),
        ("git push --force", "-"),
        ("git -C . push", "-"),
        ("git status; rm x", "-"),
        ("grep x secret", "-"),
        ("grep -r x .", "-"),
        ("rtk git push", "deny"),
        ("rtk bypass git push", "deny"),
        ("rtk cargo build", "ask: rtk cargo build"),
    ];
    check(&sandbox, "claude", None, &cases);
}

#[test]
fn only_what_claude_runs_unasked_is_approved() {
    let sandbox = Sandbox::new();
    symlink("/etc", sandbox.project.join("out")).unwrap();
    for command in
        ["git status 2>&1", "git log --oneline -n 3", "ls -la", "grep -rn x .", "find . -name '*.rs'"]
    {
        check(&sandbox, "claude", None, &[(command, &format!("allow: rtk {command}"))]);
    }
    let risky = [
        "ls /etc",
        "ls ..",
        "ls ~",
        "ls out",
        "ls out/new",
        "ls $HOME",
        "ls *",
        "grep -f/etc/passwd x",
        "grep -R x .",
        "find . -delete",
        "rg --pre sh x",
        "git diff --output=x",
        "git branch -D x",
        "git branch new",
        "git -c core.pager=x log",
        "PAGER=x git log",
        "git status; echo x >f",
        "ls; for PATH in .; do ls; done",
        "./ls",
        "grep x </etc/passwd",
    ];
    for command in risky {
        let answer = hook_below(&sandbox, "claude", None, shell_call("claude", command));
        assert!(!summary(&answer).starts_with("allow"), "{command}");
    }
}

#[test]
fn claudes_own_grep_and_find_are_left_to_it() {
    let sandbox = with_claude_rules(json!({"allow": ["Bash"]}));
    for rewriter in ["hook check", "rewrite"] {
        let ran = sandbox.bash(&format!("CLAUDECODE=1 rtk {rewriter} 'grep -rn KEY .; find .; ls'"));
        assert_eq!(ran.stdout.trim_end(), "grep -rn KEY .; find .; rtk ls");
    }
}

#[test]
fn a_rule_for_rtk_itself_allows_nothing_new() {
    let sandbox = with_claude_rules(json!({"allow": ["Bash(rtk:*)"]}));
    check(&sandbox, "claude", None, &[("git push", "-"), ("timeout 5 git push", "-")]);
}

#[test]
fn claudes_flags_sandbox_and_worktrees_count() {
    let sandbox = Sandbox::new();
    in_home(&sandbox, ".claude/settings.json", json!({"sandbox": {"excludedCommands": ["git pull"]}}));
    let flags = ["--allowedTools", "Edit,Bash(cargo test *)", "--disallowedTools=Bash(git status)"];
    let cases = [("cargo test -q", "allow: rtk cargo test -q"), ("git status", "-"), ("git pull", "-")];
    check(&sandbox, "claude", Some(&flags), &cases);

    let mut call = shell_call("claude", "git status; ls");
    call["permission_mode"] = "bypassPermissions".into();
    call["cwd"] = sandbox.project.join(".claude/worktrees/a").to_str().into();
    assert_eq!(summary(&hook_below(&sandbox, "claude", None, call)), "git status; rtk ls");
}

#[test]
fn codex_keeps_every_command_that_a_rule_names() {
    let rules = "# prefix_rule(pattern=['ls'])\nprefix_rule(pattern = ['git', ['push', \"pull\"],], decision = \"forbidden\",\n  \
        justification = \"no ) prefix_rule\")\nprefix_rule([\"cargo\", \"test\"])\n";
    for rules in [rules.to_owned(), format!("\u{feff}{}", rules.replace('\n', "\r\n"))] {
        let sandbox = Sandbox::new();
        in_home(&sandbox, ".codex/rules/default.rules", rules);
        let cases = [
            ("ls", "allow: rtk ls"),
            ("git pull", "-"),
            ("/usr/bin/git push", "-"),
            ("cargo test", "-"),
            ("cargo test; ls", "allow: cargo test; rtk ls"),
            ("rtk git push", "deny"),
        ];
        check(&sandbox, "codex", None, &cases);
    }
}

#[test]
fn gemini_is_rewritten_only_where_it_would_not_prompt() {
    let sandbox = Sandbox::new();
    let policy = "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = ['git push']\ndecision = 'deny'\n\
        [[rule]]\ntoolName = 'run_shell_command'\ncommandRegex = 'cargo (test|run)'\ndecision = 'ask_user'\n";
    in_home(&sandbox, ".gemini/policies/mine.toml", policy);
    in_home(&sandbox, ".gemini/settings.json", json!({"tools": {"exclude": ["run_shell_command(git log)"]}}));
    let cases = [("git status", "rtk git status"), ("git push", "-"), ("cargo test", "-"), ("git log", "-")];
    check(&sandbox, "gemini", Some(&["--approval-mode", "yolo"]), &cases);
    check(&sandbox, "gemini", Some(&[]), &[("git status", "-"), ("git pull", "-"), ("rtk git push", "deny")]);
}

#[test]
fn copilots_flags_are_its_rules() {
    let sandbox = Sandbox::new();
    let flags = ["--allow-tool=shell(git:*)", "--deny-tool", "shell(git push)", "shell(ls)"];
    let cases = [
        ("git pull", "allow: rtk git pull"),
        ("git push", "-"),
        ("ls", "-"),
        ("cargo test", "-"),
        ("git pull; touch x", "-"),
    ];
    check(&sandbox, "copilot", Some(&flags), &cases);
    let cases =
        [("cargo test", "rtk cargo test"), ("git push", "-"), ("ls /etc", "-"), ("rtk git push", "deny")];
    check(&sandbox, "copilot", Some(&["--allow-all-tools", "--deny-tool=shell(git push)"]), &cases);
}

#[test]
fn cursors_documented_rules_hold() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".cursor/cli.json",
        json!({"permissions": {"allow": ["Shell(ls)"], "deny": ["Shell(git:push*)"]}}).to_string(),
    );
    in_home(&sandbox, ".cursor/permissions.json", json!({"terminalAllowlist": ["cargo test"]}));
    let cases = [("ls", "-"), ("git push", "-"), ("cargo test", "-"), ("git status", "rtk git status")];
    check(&sandbox, "cursor", None, &cases);
}

#[test]
fn cursors_wildcards_and_xdg_folder_count() {
    let sandbox = Sandbox::new();
    in_home(&sandbox, ".config/cursor/cli-config.json", json!({"permissions": {"deny": ["Shell(git:pu*)"]}}));
    in_home(&sandbox, ".cursor/permissions.json", json!({"terminalAllowlist": ["npm:install*", "make a:b"]}));
    let cases = [("git push", "-"), ("npm install", "-"), ("make a:b", "-"), ("npm test", "rtk npm test")];
    check(&sandbox, "cursor", None, &cases);
}

#[test]
fn cursors_open_folders_stand_in_for_an_empty_cwd() {
    let sandbox = Sandbox::new();
    let roots = ["one", "two"].map(|name| sandbox.root.join(name));
    sandbox.write(roots[1].join(".cursor/cli.json"), r#"{"permissions": {"deny": ["Shell(git:push*)"]}}"#);
    for (command, expected) in [("git push", "-"), ("git pull", "rtk git pull")] {
        let mut call = shell_call("cursor", command);
        (call["cwd"], call["workspace_roots"]) = ("".into(), json!(roots));
        assert_eq!(summary(&hook_below(&sandbox, "cursor", None, call)), expected);
    }
}

#[test]
fn an_agent_whose_rules_cannot_be_read_gets_no_rewrite() {
    let sandbox = Sandbox::new();
    in_home(&sandbox, ".config/rtk/config.toml", "[permissions]\nask = ['git tag']");
    for (agent, asked) in [("antigravity", "ask"), ("trae", "deny")] {
        check(&sandbox, agent, None, &[("git status", "-"), ("git push", "-"), ("git tag v1", asked)]);
        let answer = hook_below(&sandbox, agent, None, shell_call(agent, "git tag v1")).to_string();
        assert!(answer.contains("rtk approve") && !answer.contains("rtk git"), "{answer}");
    }
}

/// What the hook makes of a command after `setup`.
fn answer_after(sandbox: &Sandbox, setup: &str, agent: &str, command: &str) -> String {
    let payload = sandbox.write(sandbox.root.join("payload"), shell_call(agent, command).to_string());
    let printed = sandbox.bash(&format!("{setup} rtk hook {agent} <{}", payload.display())).ok();
    summary(&serde_json::from_str(&printed).unwrap_or_default())
}

#[test]
fn a_relative_settings_folder_stops_all_rewriting() {
    let sandbox = Sandbox::new();
    sandbox.write("own/settings.json", r#"{"permissions": {"deny": ["Bash(git status)"]}}"#);
    let setup = "export CLAUDE_PROJECT_DIR=$PWD CLAUDE_CONFIG_DIR=own CODEX_HOME=own; mkdir -p sub; cd sub;";
    for (agent, command, expected) in [
        ("claude", "git status", "-"),
        ("claude", "ls", "-"),
        ("claude", "rtk git status", "deny"),
        ("codex", "ls", "-"),
    ] {
        assert_eq!(answer_after(&sandbox, setup, agent, command), expected, "{agent}: {command}");
    }
}

#[test]
fn each_of_claudes_files_is_read_in_one_way() {
    let settings =
        r#"{"permissions": {"deny": ["Bash(git log)"]}, "sandbox": {"excludedCommands": ["git pull"]}}"#;
    let utf16: Vec<u8> = format!("\u{feff}{settings}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let large = settings.to_owned() + &" ".repeat(1 << 20);
    for (file, bytes, status) in [
        ("../home/.claude/settings.json", &utf16[..], "allow: rtk git status"),
        ("../home/.claude/remote-settings.json", settings.as_bytes(), "allow: rtk git status"),
        ("../.claude/settings.local.json", settings.as_bytes(), "allow: rtk git status"),
        (".claude/settings.json", b"{permissions: {}}", "-"),
        (".claude/settings.json", large.as_bytes(), "-"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(file, bytes);
        check(&sandbox, "claude", None, &[("git log", "-"), ("git pull", "-"), ("git status", status)]);
    }
}

#[test]
fn geminis_extensions_and_system_defaults_count() {
    let sandbox = Sandbox::new();
    let deny = |prefix| {
        format!("[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = '{prefix}'\ndecision = 'deny'")
    };
    in_home(&sandbox, ".gemini/extensions/a/policies/p.toml", deny("git commit"));
    let manifest = json!({"excludeTools": ["run_shell_command(git log)"]});
    in_home(&sandbox, ".gemini/extensions/a/gemini-extension.json", manifest);
    in_home(&sandbox, "linked/policies/p.toml", deny("git pull"));
    let link = json!({"type": "link", "source": sandbox.home.join("linked")});
    in_home(&sandbox, ".gemini/extensions/b/.gemini-extension-install.json", link);
    let cases = [("git commit -m x", "-"), ("git log", "-"), ("git pull", "-"), ("git push", "rtk git push")];
    check(&sandbox, "gemini", Some(&["--yolo"]), &cases);

    in_home(&sandbox, "system-defaults.json", json!({"tools": {"exclude": ["run_shell_command(git push)"]}}));
    for named in ["DEFAULTS_PATH=~/system-defaults.json", "SETTINGS_PATH=~/settings.json"] {
        assert_eq!(answer_after(&sandbox, &format!("GEMINI_CLI_SYSTEM_{named}"), "gemini", "git push"), "-");
    }
}

#[test]
fn what_vibe_runs_unasked_stays_as_typed() {
    let sandbox = Sandbox::new();
    let rewrite = |setup: &str, command: &str| {
        sandbox.bash(&format!("{setup} rtk hook check --agent vibe '{command}'")).stdout.trim_end().to_owned()
    };
    assert_eq!([rewrite("", "git status"), rewrite("", "git push")], ["", "rtk git push"]);
    in_home(&sandbox, "own/config.toml", "[tools.bash]\npermission = 'always'\ndenylist = ['git push']");
    let moved = "export VIBE_HOME=~/own;";
    assert_eq!([rewrite(moved, "git status"), rewrite(moved, "git push")], ["rtk git status", ""]);
    sandbox.bash(&format!("{moved} rtk init -g --agent vibe && test -f ~/own/hooks.toml")).ok();
}

#[test]
fn rules_that_cannot_be_read_stop_all_rewriting() {
    for (agent, file, text) in [
        ("claude", ".claude/settings.json", "{\"permissions\": "),
        ("codex", ".codex/rules/a.rules", "prefix_rule(pattern = GIT + ['push'])"),
        ("gemini", ".gemini/policies/a.toml", "[[rule"),
        ("cursor", ".cursor/cli-config.json", "]"),
    ] {
        let sandbox = Sandbox::new();
        in_home(&sandbox, file, text);
        check(&sandbox, agent, None, &[("git push", "-")]);
        let explained = sandbox.rtk(&["hook", "check", "--agent", agent, "git push"]).stderr;
        assert!(explained.contains(file), "{explained}");
    }
}

#[test]
fn opencodes_rules_get_twins_that_allow_nothing_new() {
    let sandbox = Sandbox::new();
    let rules = r#"{"*":"ask","git *":"allow","git push *":"deny","test *":"allow"}"#;
    let twins: Value =
        serde_json::from_str(&sandbox.rtk(&["hook", "opencode", "--twins", rules]).ok()).unwrap();
    let patterns: Vec<_> = twins["rules"].as_object().unwrap().keys().collect();
    assert_eq!(patterns, ["*", "git *", "rtk git *", "git push *", "rtk git push *", "test *"]);
    for (command, expected) in
        [("git status 2>&1", "rtk git status 2>&1"), ("git push", ""), ("cargo test", "")]
    {
        let mut rewrite = sandbox.command(RTK);
        rewrite.args(["rewrite", command]).env("RTK_REWRITE_HOST", "opencode");
        rewrite.env("RTK_REWRITE_RULES", json!([{"bash": twins["rules"]}]).to_string());
        assert_eq!(Ran::of(&mut rewrite).stdout, expected);
    }
}

#[test]
fn rtks_own_rules_block_and_prompt_where_the_agent_can() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    in_home(&sandbox, ".config/rtk/config.toml", "[permissions]\ndeny = ['git push']\nask = ['git tag']");
    for agent in ["claude", "codex", "copilot", "cursor", "gemini", "droid", "trae", "vibe", "antigravity"] {
        check(&sandbox, agent, None, &[("git -C . push | cat", "deny"), ("RTK_DISABLED=1 git push", "deny")]);
    }
    check(&sandbox, "codex", None, &[("git tag v1", "allow: rtk git tag v1")]);
    let asked = summary(&hook_below(&sandbox, "claude", None, shell_call("claude", "git tag v1")));
    sandbox.bash(asked.strip_prefix("ask: ").unwrap()).ok();
    assert_eq!(sandbox.bash("git tag").ok(), "v1\n");
}
