//! The installed scripts, read by real shells.

use std::fs;
use std::process::Command;

use super::{assert_compact, assert_raw, home_files, install, repository};
use crate::sandbox::{RTK, Ran, Sandbox};

/// A command after Pi's prefix, which needs no agent process to stamp.
fn prefixed(sandbox: &Sandbox, shell: &str, command: &str) -> Command {
    let settings = sandbox.read(sandbox.home.join(".pi/agent/settings.json"));
    let settings: serde_json::Value = serde_json::from_str(&settings).unwrap();
    let mut shell = sandbox.command(shell);
    shell.args(["-euc", &format!("{}\n{command}", settings["shellCommandPrefix"].as_str().unwrap())]);
    shell
}

#[test]
fn the_tool_shell_stamps_and_is_left_as_it_was() {
    let sandbox = repository();
    install(&sandbox, "pi");
    for shell in ["bash", "sh"] {
        assert_compact(&Ran::of(&mut prefixed(&sandbox, shell, "git status")).ok());
        assert_raw(&Ran::of(&mut prefixed(&sandbox, shell, "bash -c 'git status' | cat")).ok());
        let leftovers = "echo $?; set | grep -c '^_rtk' || :; (: >&3) 2>/dev/null || echo closed";
        assert_eq!(Ran::of(&mut prefixed(&sandbox, shell, leftovers)).ok(), "0\n0\nclosed\n");
    }
}

#[test]
fn a_script_sees_nothing_of_the_carrier() {
    let sandbox = repository();
    install(&sandbox, "pi");
    sandbox.write("job", "echo $- $? $# $1\n");
    for command in ["bash -eux job a", "bash job", "bash -c 'echo $- $0' name"] {
        let (with, without) = (Ran::of(&mut prefixed(&sandbox, "bash", command)), sandbox.bash(command));
        assert_eq!((with.stdout, with.stderr), (without.stdout, without.stderr));
    }
}

#[test]
fn a_deleted_or_replaced_rtk_and_deleted_scripts_are_harmless() {
    let sandbox = repository();
    let copy = sandbox.root.join("rtk");
    sandbox.bash(&format!("cp {RTK} {0} && {0} shim install --agent pi", copy.display())).ok();
    let check = || {
        let ran = Ran::of(&mut prefixed(&sandbox, "bash", "git status"));
        assert_eq!((ran.stdout, ran.stderr), (sandbox.bash("git status").ok(), String::new()));
    };
    fs::remove_file(&copy).unwrap();
    check();
    for other in ["echo 'exit 9'; echo usage >&2", "echo 'no such command' >&2; exit 127"] {
        sandbox.tool(&copy, other);
        check();
    }
    fs::remove_dir_all(sandbox.home.join(".pi/agent/rtk-carrier")).unwrap();
    check();
}

#[test]
fn with_nowhere_to_write_the_installed_links_serve() {
    let sandbox = repository();
    install(&sandbox, "pi");
    // A file in a folder's place stops root too.
    sandbox.write(rtk_data(&sandbox) + "/links", "");
    assert_compact(&Ran::of(prefixed(&sandbox, "bash", "git status").env("TMPDIR", "/dev/null")).ok());
}

fn rtk_data(sandbox: &Sandbox) -> String {
    sandbox.rtk(&["shim", "path"]).ok().trim_end().trim_end_matches("/shims").to_owned()
}

#[test]
fn a_marker_alone_does_not_make_a_tool_shell() {
    let sandbox = repository();
    install(&sandbox, "codex");
    let mut shell = sandbox.command("bash");
    shell.env("BASH_ENV", sandbox.home.join(".codex/rtk-carrier/bash_env.sh"));
    shell.envs([("CODEX_THREAD_ID", "1"), ("CODEX_TOOL_CALL_ID", "1")]);
    let printed = Ran::of(shell.args(["-c", "command -v git; git status"])).ok();
    assert!(printed.contains("/links/"), "{printed}");
    assert_raw(&printed);
}

#[test]
fn a_persons_login_shell_does_not_get_copilots_links() {
    let sandbox = Sandbox::new();
    install(&sandbox, "copilot");
    assert!(!sandbox.bash("bash -lc 'command -v ls'").ok().contains("/links/"));
    assert!(sandbox.bash("bash -lc 'command -v ls # __copilot_login_env'").ok().contains("/links/"));
}

#[test]
fn launch_passes_status_and_arguments_and_keeps_an_unknown_programs_output_exact() {
    let sandbox = repository();
    let own = sandbox.write(sandbox.root.join("own.sh"), "echo own\n");
    let script = "sh -c 'command -v git'; git status; echo \"$1\"; exit 7";
    let mut launch = sandbox.command(RTK);
    let ran = Ran::of(
        launch.env("BASH_ENV", own).args(["shim", "launch", "--", "bash", "-c", script, "-", "--a b"]),
    );
    assert_eq!(ran.code(), 7);
    assert!(
        ran.stdout.starts_with("own\n") && ran.stdout.contains("/links/") && ran.stdout.ends_with("--a b\n")
    );
    assert_raw(&ran.stdout);
    assert_eq!(home_files(&sandbox), Default::default());
    assert_eq!(sandbox.rtk(&["shim", "launch", "--", "no-such-agent"]).code(), 127);
}
