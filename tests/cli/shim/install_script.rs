//! `install.sh`, on an archive that `scripts/release` has made of the binary under test.

use crate::sandbox::{RTK, Sandbox};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn with_archive() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.bash(&format!("'{ROOT}/scripts/release' --archive-only --binary '{RTK}' --out dist")).ok();
    sandbox
}

#[test]
fn it_installs_twice_and_uninstalls() {
    let sandbox = with_archive();
    let first = sandbox.bash("tar xf dist/*.tar.gz && rtk-*/install.sh").ok();
    assert!(first.contains("Installed") && first.contains("man1/rtk.1"), "{first}");
    assert!(sandbox.bash("~/.local/bin/rtk --version").ok().starts_with("rtk "));
    assert!(!sandbox.bash(&format!("'{ROOT}/install.sh' dist/*.tar.gz")).ok().contains("Installed"));
    sandbox.bash("~/.local/bin/rtk shim install && rtk-*/install.sh --uninstall").ok();
    // In a link's place stays a shell script that runs its tool.
    assert_eq!(sandbox.bash("find ~ ! -type d ! -exec grep -qIx '#!/bin/sh' {} ';' -print").ok(), "");
}

#[test]
fn uninstalling_ends_the_shells_and_leaves_no_output_but_the_statistics() {
    let sandbox = with_archive();
    sandbox.tool("make", "seq -f 'recorded line %g' 9000");
    sandbox.bash("tar xf dist/*.tar.gz && rtk-*/install.sh").ok();
    sandbox.bash("~/.local/bin/rtk shell run -- 'sleep 600 & echo $! >job; export NOTE=recorded'").ok();
    sandbox.shimmed("make").ok();
    let holders =
        || sandbox.bash("grep -rlI recorded ~/.local/share/{rtk,opencode} ~/Library $TMPDIR").stdout;
    assert!(holders().contains("recall/") && holders().contains("persistent-shell/"), "{}", holders());

    sandbox.bash("rtk-*/install.sh --uninstall").ok();
    assert_eq!((holders(), sandbox.bash("ps -o stat= -p $(cat job) | grep -v Z").stdout), Default::default());
    assert!(sandbox.rtk(&["gain", "--format", "json"]).ok().contains("\"total_commands\": 1"));
}

#[test]
fn a_wrong_checksum_installs_nothing() {
    let sandbox = with_archive();
    for script in [
        "tar xf dist/*.tar.gz; echo >>$(echo rtk-*)/rtk; rtk-*/install.sh",
        "for f in dist/*.gz; do echo >>$f; done; rtk-*/install.sh dist/*.gz",
    ] {
        let ran = sandbox.bash(script);
        assert!(ran.code() == 1 && ran.stderr.contains("checksum"), "{ran:?}");
    }
    // In a link's place stays a shell script that runs its tool.
    assert_eq!(sandbox.bash("find ~ ! -type d ! -exec grep -qIx '#!/bin/sh' {} ';' -print").ok(), "");
}

#[test]
fn another_program_of_that_name_is_kept() {
    let sandbox = with_archive();
    sandbox.tool(sandbox.home.join(".local/bin/rtk"), "echo another");
    assert!(sandbox.bash(&format!("'{ROOT}/install.sh' dist/*.tar.gz")).ok().contains("rtk.previous"));
    assert_eq!(sandbox.bash("~/.local/bin/rtk.previous").ok(), "another\n");
}
