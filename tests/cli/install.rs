//! `rtk install`, `rtk uninstall` and `rtk status`, over every way in.

use std::fs;

use crate::sandbox::{Ran, Sandbox};

const SETTINGS: [(&str, &str); 5] = [
    (".claude/settings.json", "{\r\n\t\"model\": \"opus\"\r\n}"),
    (".codex/config.toml", "# mine\nmodel = 'x'"),
    (".gemini/.env", "KEY=1"),
    (".cursor/hooks.json", "{\"version\":1,\"hooks\":{}}"),
    (".profile", "export A=1"),
];

/// With no agent of this machine in sight.
fn run(sandbox: &Sandbox, script: &str) -> Ran {
    sandbox.bash(&format!("PATH={}:/usr/bin:/bin; {script}", sandbox.bin.display()))
}

fn with_settings() -> Sandbox {
    let sandbox = Sandbox::new();
    SETTINGS.iter().for_each(|(file, text)| drop(sandbox.write(sandbox.home.join(file), text)));
    sandbox
}

/// Every folder, and every file with its checksum, but for rtk's own data.
fn snapshot(sandbox: &Sandbox) -> String {
    let pruned = "-name .local -prune -o -name Library -prune -o -name .rtk -prune";
    sandbox.bash(&format!("find ~ . {pruned} -o -type f -exec cksum {{}} + -o -print | sort")).ok()
}

#[test]
fn every_agent_that_is_found_gets_one_line_and_loses_nothing() {
    let sandbox = with_settings();
    sandbox.tool("copilot", "true");
    fs::create_dir_all(sandbox.home.join(".codeium/windsurf")).unwrap();
    let before = snapshot(&sandbox);
    let unset = run(&sandbox, "rtk status");
    assert!(unset.code() == 1 && unset.stdout.contains("no agent is set up"), "{unset:?}");
    assert!(run(&sandbox, "rtk install --dry-run").ok().contains("+++ "));
    assert_eq!(snapshot(&sandbox), before);

    let said = run(&sandbox, "rtk install").ok();
    let line =
        |agent: &str| said.lines().find(|line| line.starts_with(agent)).unwrap_or_else(|| panic!("{said}"));
    for agent in ["claude", "codex", "gemini", "copilot", "cursor"] {
        assert!(line(agent).contains("  set up: "), "{said}");
    }
    assert!(line("windsurf").contains("in each project") && said.lines().count() == 7, "{said}");
    assert_eq!(fs::read_dir(&sandbox.project).unwrap().count(), 0);

    let installed = snapshot(&sandbox);
    let again = run(&sandbox, "rtk install && rtk doctor && rtk init --show").ok();
    assert_eq!((again.matches("up to date").count(), again.matches("  current").count()), (5, 5), "{again}");
    assert!(!["carrier", "stamp", "witness"].iter().any(|word| (again.clone() + &said).contains(word)));
    assert!(run(&sandbox, "rtk uninstall --dry-run").ok().contains("+++ /dev/null"));
    assert_eq!(snapshot(&sandbox), installed);

    run(&sandbox, "rtk uninstall").ok();
    assert_eq!(snapshot(&sandbox), before);
    assert_eq!(run(&sandbox, "rtk uninstall").ok(), "Nothing to remove.\n");
}

#[test]
fn an_uninstall_undoes_every_way_in_at_once() {
    let sandbox = with_settings();
    sandbox.write("one/CLAUDE.md", "# Mine");
    sandbox.write("two/AGENTS.md", "# Mine\n");
    let before = snapshot(&sandbox);
    let definition = rtk::cli::definition();
    let mut flags = definition.find_subcommand("install").unwrap().get_arguments();
    let names = flags.find(|flag| flag.get_id() == "agent").unwrap().get_possible_values();
    let agents = names.iter().map(|name| name.get_name()).collect::<Vec<_>>().join(",");
    let ways = format!(
        "set -e; rtk init -g; rtk init -g --opencode --shell; rtk init -g --codex; rtk init -g --gemini
         (cd one; rtk init; rtk init --copilot; rtk init --agent pi; rtk install --agent {agents})
         (cd two; rtk init --codex); rtk init --agent windsurf
         CLAUDE_CONFIG_DIR=~/work rtk install --agent claude; rtk shim launch -- true"
    );
    run(&sandbox, &ways).ok();
    run(&sandbox, "echo later >>two/AGENTS.md").ok();
    assert_eq!(run(&sandbox, "rtk uninstall >/dev/null").stderr, "");
    assert_eq!(sandbox.read("two/AGENTS.md").split_whitespace().collect::<Vec<_>>(), ["#", "Mine", "later"]);
    sandbox.write("two/AGENTS.md", "# Mine\n");
    assert_eq!(snapshot(&sandbox), before);
}

#[test]
fn one_agent_is_removed_alone_and_one_bad_file_stops_no_other() {
    let sandbox = with_settings();
    sandbox.write(sandbox.home.join(".claude/settings.json"), "{\n\"a\": }");
    let ran = run(&sandbox, "rtk install");
    assert!(ran.code() == 1 && ran.stdout.contains("settings.json:2"), "{ran:?}");
    let shown = run(&sandbox, "rtk uninstall --agent codex >/dev/null && rtk init --show").ok();
    assert!(shown.contains("gemini") && !shown.contains("codex"), "{shown}");
}

#[test]
fn a_broken_file_stops_an_uninstall_only_if_rtk_is_in_it() {
    let sandbox = with_settings();
    sandbox.write(sandbox.home.join(".claude/CLAUDE.md"), b"caf\xe9");
    sandbox.write(sandbox.home.join(".trae/hooks.json"), "{");
    let before = snapshot(&sandbox);
    run(&sandbox, "rtk install --agent claude,cursor && echo '}' >>~/.cursor/hooks.json").ok();
    let ran = run(&sandbox, "rtk uninstall");
    assert!(
        ran.code() == 1 && ran.stderr.lines().count() == 1 && ran.stderr.contains(".cursor/hooks.json"),
        "{ran:?}"
    );
    let file = sandbox.home.join(".cursor/hooks.json");
    sandbox.write(&file, sandbox.read(&file).strip_suffix("}\n").unwrap());
    run(&sandbox, "rtk uninstall").ok();
    assert_eq!(snapshot(&sandbox), before);
}

#[test]
fn an_install_renews_hooks_and_adds_no_part_that_was_left_out() {
    let sandbox = Sandbox::new();
    run(&sandbox, "rtk init -g --hook-only && rtk init -g --opencode --shell --no-dock").ok();
    run(&sandbox, "for file in ~/.config/opencode/plugins/*; do echo '// old' >>$file; done").ok();
    assert!(run(&sandbox, "rtk doctor").stdout.contains("`shell` tool, out of date"));
    run(&sandbox, "rtk install && rtk doctor && ! grep -r '// old' ~/.config").ok();
    assert!(!sandbox.home.join(".claude/RTK.md").exists() && !snapshot(&sandbox).contains("dock"));
}

#[test]
fn with_operands_it_is_the_systems_install() {
    let sandbox = Sandbox::new();
    run(
        &sandbox,
        "echo x >a && rtk install -d x && rtk install -m755 a x/b && test -x x/b && rtk install a c",
    )
    .ok();
    assert_eq!(sandbox.read("c"), "x\n");
    for mistake in ["--dryrun", "--agent nobody", "--dry-run nobody"] {
        let ran = run(&sandbox, &format!("rtk install {mistake}"));
        assert!(ran.code() == 2 && ran.stderr.starts_with("rtk: "), "{ran:?}");
    }
    assert!(run(&sandbox, "rtk install").stderr.contains("found no agent"));
}

#[test]
fn doctor_names_the_rules_and_a_version_that_would_not_load_the_install() {
    let sandbox = Sandbox::new();
    sandbox.write(".rtk/config.toml", "[permissions]\ndeny = ['git push']");
    sandbox.tool("claude", "echo '2.1.287 (Claude Code)'");
    assert!(run(&sandbox, "rtk install && rtk status").ok().contains("rules    deny `git push` ("));
    sandbox.tool("claude", "echo '2.1.99 (Claude Code)'");
    for command in ["rtk install", "rtk doctor"] {
        let ran = run(&sandbox, command);
        assert!(ran.code() == 1 && ran.stdout.contains("to 2.1.287 or later"), "{ran:?}");
    }
}

#[test]
fn settings_that_claude_would_ignore_are_named_with_their_line() {
    for text in ["{\n // mine\n \"env\": {}\n}\n", "{\n \"env\": {\"A\": \"1\",}\n}\n"] {
        let sandbox = Sandbox::new();
        sandbox.write(sandbox.home.join(".claude/settings.json"), text);
        for script in ["rtk install claude", "rtk doctor"] {
            let ran = run(&sandbox, script);
            assert!(
                ran.code() == 1 && ran.stdout.contains("settings.json:2: Claude Code ignores"),
                "{ran:?}"
            );
        }
    }
}
