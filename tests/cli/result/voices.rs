//! Each line gets the filter of the command that printed it.

use serde_json::json;

use super::{ask, matches, shown, test_log};
use crate::sandbox::Sandbox;

#[test]
fn a_log_is_filtered_however_its_tool_is_reached() {
    for command in [
        "cargo test",
        "cargo test 2>&1 | tail -60",
        "cd shop && timeout 60 ~/.cargo/bin/cargo test |& tee log | head -n 99",
        "cargo test | sed -n '1,200p'",
        "(cargo build; cargo test) | cat",
        "bash -lc 'cargo test'",
        "ssh -p 22 ci 'cd shop && cargo test | tail -99'",
        "docker exec -w /shop -e CI=1 web cargo test",
        "docker compose run --rm web sh -c 'cargo test'",
        "kubectl exec web -c app -- cargo test",
        "wsl -d Debian -e sh -c 'cd shop && cargo test | tail -99'",
        "./run-all-checks",
    ] {
        let text = shown(command, &test_log());
        assert!(!text.contains("doubles_29"), "{command}\n{text}");
        assert!(
            ["tests::rounds", "cents: 7", "30 passed; 1 failed"].iter().all(|it| text.contains(it)),
            "{command}\n{text}"
        );
    }
}

#[test]
fn the_lines_that_a_grep_picked_all_stay() {
    let picked: String =
        test_log().lines().filter(|it| it.ends_with("ok")).map(|it| format!("{it}\n")).collect();
    for command in [
        "cargo test | grep ok",
        "cargo test 2>&1 | rg -e ok | tail -40",
        "cargo test | awk '/ok/'",
        "make; cargo test | grep ok",
    ] {
        assert_eq!(shown(command, &picked), picked, "{command}");
    }
}

#[test]
fn a_fragment_gets_no_total() {
    let log: String =
        (1..=40).map(|n| format!("=== RUN   TestCase{n}\n--- PASS: TestCase{n} (0.00s)\n")).collect();
    let sandbox = Sandbox::new();
    let whole = shown("go test -v ./...", &log);
    assert!(whole.contains("passing tests not named: 28"), "{whole}");
    for (command, fields) in
        [("go test -v ./... | head -80", json!({})), ("go test -v ./...", json!({"continues": true}))]
    {
        let text = ask(&sandbox, command, &log, fields);
        assert!(text.len() < log.len() && !text.contains("named: "), "{text}");
    }
}

#[test]
fn the_status_of_a_later_command_is_not_the_logs() {
    let sandbox = Sandbox::new();
    let log: String = (1..=20).map(|n| format!("   Compiling crate{n} v1.0.{n}\n")).collect();
    assert!(ask(&sandbox, "cd shop && cargo build", &log, json!({"status": 101})).contains("[exit 101]"));
    for command in ["cargo build && test -f out", "cargo build | tail -20"] {
        assert!(!ask(&sandbox, command, &log, json!({"status": 1})).contains("exit"), "{command}");
    }
}

#[test]
fn labels_tell_a_file_from_the_log_beside_it() {
    let (log, compact) = (test_log(), shown("cargo test | cat", &test_log()));
    let output = format!("{log}--- file ---\n{log}");
    let text = shown("cargo test; echo '--- file ---'; cat expected.txt", &output);
    assert_eq!(text, format!("{compact}--- file ---\n{log}"));
    // The file has such a line too, so which is the label cannot be told.
    let output = format!("{log}---\n{log}---\n{log}");
    assert_eq!(shown("cat notes.md; echo ---; cargo test", &output), output);
}

#[test]
fn a_search_and_a_log_in_one_result_each_get_their_filter() {
    let asked = "tests/expected.txt:3:test tests::doubles_1 ... ok\n";
    let text = shown(
        "grep -rn total src; cargo test 2>&1 | tail -99",
        &format!("{}{asked}{}", matches(), test_log()),
    );
    assert!(text.matches("invoice.rs").count() <= 2 && text.contains("let total_9"), "{text}");
    assert!(text.contains(asked) && !text.contains("doubles_29") && text.contains("cents: 7"), "{text}");
}

#[test]
fn real_commands_in_a_row_lose_no_change() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    let command = "git status && ls && git diff && git log";
    let raw = sandbox.bash(command).ok();
    let text = ask(&sandbox, command, &raw, json!({}));
    assert!(text.len() < raw.len() * 3 / 4 && !text.contains("(use \"git add"), "{text}");
    assert!(["main", "\nnotes.txt\n", "\n+more\n", "first"].iter().all(|fact| text.contains(fact)), "{text}");
}

#[test]
fn what_was_asked_for_raw_stays_raw() {
    let (sandbox, log) = (Sandbox::new(), test_log());
    sandbox.write(sandbox.home.join(".config/rtk/config.toml"), "[hooks]\nexclude_commands = ['make']\n");
    for command in [
        "RTK_DISABLED=1 cargo test | tail -99",
        "export RTK_DISABLED=1; cargo test",
        "env RTK_DISABLED=true cargo test",
        "rtk bypass cargo test",
        "rtk proxy cargo test | head -99",
        "rtk run 'cargo test'",
        "rtk recall 5f3a9c1e --full | head -99",
        "make test | tail -99",
        "cargo test 'unclosed",
    ] {
        assert_eq!(ask(&sandbox, command, &log, json!({})), log, "{command}");
    }
}

#[test]
fn a_script_gets_exact_bytes_of_all_but_logs() {
    let (sandbox, script) = (Sandbox::new(), || json!({"agent": "codex", "script": true}));
    let document = serde_json::to_string_pretty(&json!({"a": 1, "b": [1, 2, 3], "c": {"d": true}})).unwrap();
    let numbered: String = (1..40).map(|n| format!("{n:6}\tline\n")).collect();
    for (command, output) in [
        ("rg -n total", matches()),
        ("./report", document.clone()),
        ("npm run -s report", document),
        ("nl -ba f", numbered),
        ("./check", test_log()),
    ] {
        assert_eq!(ask(&sandbox, command, &output, script()), output, "{command}");
    }
    assert!(!ask(&sandbox, "cargo test", &test_log(), script()).contains("doubles_29"));
}

#[test]
fn a_loop_that_waits_gives_its_changes_and_one_over_items_gives_all() {
    let screen =
        |state| format!("deployment of the shop to staging\ndatabase migrations are done\nweb is {state}\n");
    let output = screen("starting").repeat(8) + &screen("ready");
    let text = shown("while ./status; do sleep 5; done", &output);
    assert!(
        text.starts_with(&(screen("starting") + "[from here on, only changes]\nweb is ready\n[+")),
        "{text}"
    );
    assert_eq!(shown("for site in a b; do ./status $site; sleep 1; done", &output), output);
}

#[test]
fn the_lines_picked_from_a_ci_log_lose_only_their_prefixes() {
    let line = |n| format!("{n}:lint\tRun tests\t2024-03-09T10:00:00.1234567Z error {n}\n");
    let text = shown("gh run view 7 --log | grep -n error", &String::from_iter((1..5).map(line)));
    assert_eq!(text, "== lint\tRun tests\n1:error 1\n2:error 2\n3:error 3\n4:error 4\n== end\n");
}

#[test]
fn a_script_that_is_named_like_a_builtin_is_filtered() {
    let passes = String::from_iter((1..20).map(|n| format!("@shop/cart test: (pass) adds {n} [1.00ms]\n")));
    let text = shown("bun run test", &(passes + "@shop/cart test: (fail) rounds [2.00ms]\n"));
    assert_eq!(text, "@shop/cart test:\n(fail) rounds\n[end of @shop/cart test]\n");
}
