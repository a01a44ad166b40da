//! A rewrite never skips a shell function.

use crate::sandbox::Sandbox;

const FUNCTION: &str = "make() { TARGET=sandbox command make \"$@\"; }\n";

fn rewritten(sandbox: &Sandbox, text: &str) -> String {
    sandbox.rtk(&["rewrite", text]).stdout.trim_end().into()
}

#[test]
fn a_sourced_file_is_read_for_its_functions() {
    let sandbox = Sandbox::new();
    sandbox.write("sub/env.sh", FUNCTION);
    sandbox.write("outer.sh", ". sub/env.sh");
    for start in ["source sub/env.sh", ". ./outer.sh", "cd sub && . env.sh"] {
        let text = format!("{start} && make deploy && git status");
        assert_eq!(rewritten(&sandbox, &text), text.replace("git", "rtk git"));
    }
    sandbox.bash("python3 -m venv --without-pip .venv").ok();
    assert_eq!(rewritten(&sandbox, ". .venv/bin/activate && make"), ". .venv/bin/activate && rtk make");
}

#[test]
fn after_code_that_cannot_be_read_any_name_may_be_a_function() {
    let sandbox = Sandbox::new();
    sandbox.write("env.sh", "");
    for start in ["source $FILE", ". missing.sh", "eval \"$(tool init)\"", "cat other >env.sh; . env.sh"] {
        assert_eq!(rewritten(&sandbox, &format!("{start}; make deploy")), "", "{start}");
    }
}

#[test]
fn the_users_own_functions_count() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.bash(&format!("{FUNCTION}export -f make; rtk rewrite make")).stdout, "");
    for profile in [FUNCTION, "  function make {\n:\n}"] {
        sandbox.write("../home/.bashrc", profile);
        assert_eq!(rewritten(&sandbox, "make; git status"), "make; rtk git status");
    }
}

#[test]
fn rules_hold_all_the_same() {
    let sandbox = Sandbox::new();
    sandbox.write("env.sh", FUNCTION);
    sandbox.write(".rtk/config.toml", "[permissions]\ndeny = ['make drop']\nask = ['make ship']");
    assert_eq!(rewritten(&sandbox, ". env.sh; make drop"), ". env.sh; rtk make drop");
    let asked = rewritten(&sandbox, ". env.sh; make ship");
    assert!(asked.starts_with("rtk ") && asked.contains(". env.sh; make ship"), "{asked}");
}
