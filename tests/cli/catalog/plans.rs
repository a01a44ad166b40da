//! Which calls are compacted, and as what.

use rtk::{Call, catalog};

fn label(command: &str) -> Option<String> {
    catalog::plan(&Call::from_words(shlex::split(command).unwrap()).unwrap()).map(|plan| plan.label)
}

#[test]
fn the_subcommand_is_found_behind_options_paths_and_launchers() {
    for (command, expected) in [
        ("git -C log -c a=b --no-pager status", "git status"),
        ("/usr/bin/git stash show -p", "git stash show"),
        ("git commit --message --json", "git commit"),
        ("cargo +nightly --color never test -p run", "cargo test"),
        ("python3.12 -W error -m pytest -q", "pytest"),
        (".venv/bin/pytest -k --format", "pytest"),
        ("grep -rne -z .", "grep"),
        ("find . -name -print0", "find"),
    ] {
        assert_eq!(label(command).as_deref(), Some(expected), "{command}");
    }
}

#[test]
fn machine_formats_and_unknown_calls_run_raw() {
    for command in [
        "git",
        "git rev-parse HEAD",
        "git my-alias",
        "git status --porcelain=v2",
        "git status -sz",
        "git diff -- Cargo.lock",
        "git add -p",
        "git rebase -i main",
        "cargo run",
        "cargo build --message-format=json",
        "cargo test -- --list",
        "python script.py -m pytest",
        "python -m http.server",
        "python -m pytest --collect-only",
        "make -sn",
        "grep -rlZ x",
        "cat file",
    ] {
        assert_eq!(label(command), None, "{command}");
    }
}
