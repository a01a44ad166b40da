//! Finding the real tool, whatever PATH holds.

use crate::sandbox::{RTK, Ran, Sandbox};

/// With a `make` that says `real`, and the installed links in `$LINKS`.
fn run(sandbox: &Sandbox, script: &str) -> Ran {
    sandbox.tool("make", "echo real \"$@\"");
    sandbox.bash(&format!("rtk shim install >/dev/null; LINKS=$(rtk shim path); {script}"))
}

#[test]
fn other_copies_of_the_links_and_of_rtk_are_skipped() {
    let sandbox = Sandbox::new();
    sandbox
        .bash(&format!(
            "mkdir a b c d; cp {RTK} a/rtk; ln -s ../a/rtk b/make; cp {RTK} c/make; cp {RTK} d/make"
        ))
        .ok();
    for path in ["$LINKS:$LINKS", "$LINKS:$PWD/b:$LINKS/", "$PWD/b:$LINKS", "$PWD/c:$LINKS:$PWD/d"] {
        assert_eq!(run(&sandbox, &format!("PATH={path}:$PATH make x")).ok(), "real x\n", "{path}");
    }
    assert_eq!(run(&sandbox, "HOME=/nowhere PATH=$LINKS:$PATH make x").ok(), "real x\n");
}

#[test]
fn a_wrapper_with_no_real_tool_behind_it_fails_and_does_not_loop() {
    let sandbox = Sandbox::new();
    sandbox.tool("tree", "exec tree");
    let ran = run(&sandbox, &format!("ulimit -t 60; PATH=$LINKS:{} tree", sandbox.bin.display()));
    assert_eq!(ran.code(), 126);
    assert!(ran.stderr.contains("keeps calling `tree`"), "{ran:?}");
}

#[test]
fn a_tool_may_call_itself_with_the_same_arguments() {
    let sandbox = Sandbox::new();
    sandbox.write("Makefile", "all:\n\t@echo level $(MAKELEVEL); [ $(MAKELEVEL) = 3 ] || make -s\n");
    assert_eq!(sandbox.shimmed("make -s").ok(), "level 0\nlevel 1\nlevel 2\nlevel 3\n");
}

#[test]
fn missing_is_127_and_unrunnable_is_126() {
    let sandbox = Sandbox::new();
    sandbox.write("plain/make", "text");
    sandbox.write("folder/make/file", "text");
    for (script, code) in [
        ("PATH=$LINKS make", 127),
        ("PATH=$LINKS:$PWD/folder make", 127),
        ("PATH=$LINKS:$PWD/plain make", 126),
        ("rtk no-such-tool", 127),
        ("rtk ./plain/make", 126),
        ("rtk ./folder", 126),
        ("printf '#!/no/shell\\n' >s; chmod +x s; rtk ./s", 127),
        ("printf '\\0\\0' >b; chmod +x b; rtk ./b", 126),
    ] {
        let ran = run(&sandbox, script);
        assert_eq!((ran.code(), ran.stderr.lines().count()), (code, 1), "{script}: {ran:?}");
    }
    assert_eq!(run(&sandbox, "PATH=$LINKS:$PWD/plain:$PWD/folder:$PATH make").ok(), "real\n");
}

#[test]
fn a_script_without_a_first_line_runs_as_in_a_shell() {
    let sandbox = Sandbox::new();
    sandbox.bash("echo 'echo ran \"$1\"' >../bin/make; chmod +x ../bin/make").ok();
    assert_eq!(sandbox.shimmed("make x; make y | cat").ok(), "ran x\nran y\n");
}

#[test]
fn a_link_that_a_build_recorded_works_with_no_environment() {
    let sandbox = Sandbox::new();
    sandbox.write("only", "");
    assert_eq!(run(&sandbox, "env -i $LINKS/ls; PATH= $LINKS/ls; rtk $LINKS/ls").ok(), "only\n".repeat(3));
}

#[test]
fn a_virtual_environments_python_keeps_its_environment() {
    let sandbox = Sandbox::new();
    sandbox.bash("python3 -m venv --without-pip venv").ok();
    let ran =
        sandbox.bash("PATH=$PWD/venv/bin:$PATH rtk shim exec -- python -c 'import sys; print(sys.prefix)'");
    assert_eq!(ran.ok().trim(), sandbox.project.join("venv").to_str().unwrap());
}
