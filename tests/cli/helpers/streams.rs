use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::commands::recalled;
use crate::sandbox::{RTK, Sandbox};

fn server_log() -> Vec<u8> {
    let mut log = Vec::new();
    for n in 0..3000 {
        writeln!(log, "2026-01-05 10:{:02}:{:02} INFO request {n} served in {} ms", n / 60, n % 60, n % 97)
            .unwrap();
        if n % 500 == 250 {
            writeln!(
                log,
                "2026-01-05 10:{:02}:00 ERROR upstream answered {}",
                n / 60,
                if n == 1750 { 404 } else { 503 }
            )
            .unwrap();
        }
    }
    [log, b"caf\xe9 closed\n".to_vec()].concat()
}

#[test]
fn log_shows_each_kind_of_message_and_counts_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.write("server.log", server_log());
    let ran = sandbox.shimmed("rtk log server.log");
    let lines: Vec<_> = ran.stdout.lines().collect();
    assert_eq!(
        lines[..6],
        [
            "2026-01-05 10:00:00 INFO request 0 served in 0 ms",
            "2026-01-05 10:04:00 ERROR upstream answered 503",
            "2026-01-05 10:29:00 ERROR upstream answered 404",
            "caf\u{fffd} closed",
            "[4 more, the last:] 2026-01-05 10:45:00 ERROR upstream answered 503",
            "[2999 more, the last:] 2026-01-05 10:49:59 INFO request 2999 served in 89 ms",
        ]
    );
    assert!(recalled(&sandbox, &ran.stdout) == String::from_utf8_lossy(&server_log()));
    assert!(sandbox.shimmed("rtk log server.log | cat").bytes == server_log());
}

#[test]
fn pipe_applies_a_named_filter() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    let compact = sandbox.shimmed("git status").ok();
    // For all that `rtk pipe` knows, the last line tells why a commit failed.
    assert_eq!(
        sandbox.shimmed("git status | rtk pipe -f git-status").ok(),
        format!("{compact}no changes added to commit\n")
    );
    let raw = sandbox.bash("git status").ok();
    assert_ne!(raw, compact);
    assert_eq!(sandbox.shimmed("git status | rtk pipe -f git-status | cat").ok(), raw);
    assert_eq!(sandbox.shimmed("git status | rtk pipe --passthrough").ok(), raw);
    let mistyped = sandbox.shimmed("git status | rtk pipe -f nope");
    assert!(mistyped.stderr.starts_with("rtk: no filter is named `nope`") && mistyped.stdout == raw);
}

#[test]
fn pipe_knows_upstreams_names() {
    let sandbox = Sandbox::new();
    let names = "cargo-test pytest go-test go-build ctest tsc vitest grep rg find fd git-log git-diff git-status log mypy \
                 ruff-check ruff-format sqlfluff-lint prettier phpunit pest paratest php-test ecs phpstan pint";
    let unknown: Vec<_> =
        names.split(' ').filter(|name| sandbox.rtk(&["pipe", "-f", name]).code() != 0).collect();
    assert_eq!(unknown, [""; 0]);
}

#[test]
fn lines_flow_while_the_input_stays_open() {
    let sandbox = Sandbox::new();
    for helper in ["pipe", "log", "read"] {
        let mut child =
            sandbox.command(RTK).arg(helper).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        writeln!(child.stdin.as_ref().unwrap(), "READY").unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(stdout.next().unwrap().unwrap(), "READY");
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn what_is_cut_from_standard_input_can_be_recalled_or_is_not_cut() {
    let sandbox = Sandbox::new();
    let text = format!("{:#}\n", serde_json::json!((0..2000).collect::<Vec<_>>()));
    sandbox.write("f", &text);
    for helper in ["json", "read -m 3"] {
        assert!(recalled(&sandbox, &sandbox.shimmed(&format!("cat f | rtk {helper}")).ok()) == text);
        assert!(sandbox.shimmed(&format!("cat f | RTK_RECALL=0 rtk {helper}")).ok() == text);
    }
}
