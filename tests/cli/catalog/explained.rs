//! `rtk explain` names the filter that the real call gets.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::symlink;

use super::fixture;
use crate::sandbox::Sandbox;

fn explained(sandbox: &Sandbox, command: &str) -> Option<String> {
    let said = sandbox.rtk(&["explain", command]).ok();
    let filter = said.lines().find_map(|line| line.strip_prefix("  filter   ")).unwrap();
    (!filter.starts_with("none: ")).then(|| filter.split('`').nth(1).unwrap().to_owned())
}

/// The label under which the journal has a compacted call. It is emptied for the next.
fn compacted_as(sandbox: &Sandbox) -> Option<String> {
    let file = fs::read_dir(sandbox.home.join(".local/share/rtk/journal")).ok()?.flatten().next()?.path();
    let record = sandbox.read(&file);
    fs::remove_file(file).unwrap();
    let fields: Vec<&str> = record.split('\t').collect();
    (fields[2] == "call").then(|| fields[4].to_owned())
}

#[test]
fn for_the_command_of_every_fixture() {
    let sandbox = Sandbox::new();
    let commands: BTreeSet<String> = fixture::all().iter().map(|it| it.field("command").to_owned()).collect();
    for command in commands {
        let words = shlex::split(&command).unwrap();
        let tool = if words[0].contains('/') { &sandbox.project } else { &sandbox.bin }.join(&words[0]);
        fs::create_dir_all(tool.parent().unwrap()).unwrap();
        let _ = symlink("/bin/true", tool);
        sandbox.rtk(&words.iter().map(String::as_str).collect::<Vec<_>>()).ok();
        let typed = shlex::try_join(words.iter().map(String::as_str)).unwrap();
        assert_eq!(explained(&sandbox, &typed), compacted_as(&sandbox), "{command}");
    }
}

#[test]
fn with_redirections_exclusions_and_a_filter_of_ones_own() {
    let sandbox = Sandbox::new();
    let folder = sandbox.home.join(".config/rtk");
    sandbox.write(folder.join("config.toml"), "[hooks]\nexclude_commands = ['git log']\n");
    let own = "schema_version = 1\n[filters.deploy]\nmatch_command = '^deploy'\nmax_lines = 5\n";
    sandbox.write(folder.join("filters.toml"), own);
    sandbox.rtk(&["trust", "--yes"]).ok();
    for tool in ["cargo", "git", "deploy"] {
        sandbox.tool(tool, "echo done");
    }
    for (command, label) in [
        ("cargo build >log", Some("cargo build")),
        ("cargo build 2>log", Some("cargo build")),
        ("cargo build >log 2>&1", None),
        ("cargo build &>log", None),
        ("cargo build | cat", None),
        ("git diff >patch", None),
        ("git log", None),
        ("deploy", Some("deploy (own filter)")),
        ("deploy --json", None),
        ("deploy >log", None),
    ] {
        sandbox.shimmed(command).ok();
        assert_eq!(compacted_as(&sandbox).as_deref(), label, "{command}");
        assert_eq!(explained(&sandbox, command).as_deref(), label, "{command}");
    }
}
