//! Past a limit the answer is "no rewrite", never a crash and never an allow.

use rtk::bash::{self, MAX_BYTES, MAX_NESTING, Unparsed};

use crate::sandbox::Sandbox;

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("{}git status{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn what_agents_send_is_within_the_limits() {
    let file = "if (x) { y[0] = `z`; } // 1) it's\n".repeat(3000);
    for command in
        [format!("cat >f <<'E'\n{file}E\ngit status"), nested("( ", " )", 40), "git status; ".repeat(100)]
    {
        assert_eq!(Sandbox::new().rtk(&["rewrite", &command]).code(), 3);
    }
}

#[test]
fn the_limits_are_those_stated() {
    assert_eq!(bash::parse(&"a".repeat(MAX_BYTES + 1)).unwrap_err(), Unparsed::TooLong);
    assert!(bash::parse(&nested("{ ", "; }", MAX_NESTING)).is_ok());
    assert_eq!(bash::parse(&nested("{ ", "; }", MAX_NESTING + 1)).unwrap_err(), Unparsed::TooDeep);
}

#[test]
fn no_nesting_crashes_the_parser() {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/settings.json", r#"{"permissions": {"allow": ["Bash"]}}"#);
    let shapes = [
        ("(", ")"),
        ("$(", ")"),
        ("\"$(", ")\""),
        ("${a:-", "}"),
        ("$((", "))"),
        ("! time ", ""),
        ("if ", "; then :; fi"),
        ("[[ ! ", ""),
        ("eval ", ""),
        ("env ", ""),
        ("f() ", ""),
        ("cd a; ", ""),
        ("coproc ", ""),
    ];
    for (open, close) in shapes {
        for depth in [100, 8000] {
            let command = format!("{}; git status", nested(open, close, depth));
            let ran = sandbox.rtk(&["rewrite", &command]);
            // A chain of words that bash reads as flat may be rewritten.
            assert!(
                ran.code() == 1 || ran.stdout.replace("rtk ", "") == command,
                "{open} {depth}: {}",
                ran.stderr
            );
        }
    }
    let ran = sandbox.rtk(&["rewrite", &nested("( ", " )", 100)]);
    assert!(ran.code() == 1 && ran.stderr.contains("limit of 64"));
}
