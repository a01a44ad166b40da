//! rtk's own troubles cost savings, never a command or a fact.

use super::recall::{id_in, with_gaps_filled};
use super::running::{Running, shim};
use crate::sandbox::{RTK, Sandbox};

fn failing_make() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.tool("make", "/usr/bin/seq ${1:-20000}; exit 3");
    sandbox
}

/// The status is kept, and every line is either shown or recalled.
#[track_caller]
fn assert_whole(sandbox: &Sandbox, script: &str, lines: usize) -> String {
    let ran = sandbox.shimmed(script);
    assert_eq!((ran.code(), ran.stderr.as_str()), (3, ""), "{script}");
    let filled = with_gaps_filled(sandbox, &ran.stdout);
    let numbers: Vec<usize> = filled.lines().filter_map(|line| line.parse().ok()).collect();
    assert!(numbers == Vec::from_iter(1..=lines), "{script}: {} of {lines} lines", numbers.len());
    ran.stdout
}

#[test]
fn without_a_writable_home_the_store_moves_to_the_temp_folder() {
    let sandbox = failing_make();
    for script in ["HOME=/dev/null/home make", "unset HOME; make", "HOME= make"] {
        assert!(assert_whole(&sandbox, script, 20000).len() <= 10_000);
    }
    let ran = sandbox.bash("HOME=/dev/null/home rtk shim exec -- make");
    assert!(ran.code() == 3 && ran.stdout.len() <= 10_000 && ran.stderr.is_empty(), "{ran:?}");
}

#[test]
fn where_nothing_can_be_stored_nothing_is_cut() {
    let sandbox = failing_make();
    for script in ["HOME=/dev/null TMPDIR=/dev/null make", "RTK_RECALL=0 make", "ulimit -f 0; make"] {
        assert!(!assert_whole(&sandbox, script, 20000).contains("rtk recall"));
    }
    assert_eq!(sandbox.bash("HOME=/dev/null TMPDIR=/dev/null rtk shim exec -- make").code(), 3);
    assert_eq!(sandbox.shimmed("ulimit -f 0; RTK_DISABLED=1 make").code(), 3);
}

#[test]
fn a_temp_folder_that_others_can_read_is_not_used() {
    let sandbox = failing_make();
    assert!(
        !assert_whole(&sandbox, "mkdir -m 777 $TMPDIR/rtk-$(id -u); HOME= make", 20000)
            .contains("rtk recall")
    );
}

#[test]
fn a_disk_that_fills_up_midway_ends_the_cutting() {
    let text = assert_whole(&failing_make(), "ulimit -f 300; make 100000", 100_000);
    assert!(text.contains("rtk recall") && text.contains("\n90000\n"));
}

#[test]
fn corrupt_files_of_rtks_own_do_no_harm() {
    let sandbox = failing_make();
    let text = sandbox.shimmed("make").stdout;
    sandbox
        .bash(r"find ~/.local -type f ! -name '*.out' -exec sh -c 'head -c 999 /dev/urandom >$0' {} \;")
        .ok();
    assert!(sandbox.rtk(&["recall", id_in(&text), "--full"]).ok().contains("\n10000\n"));
    assert_whole(&sandbox, "make", 20000);
    assert_whole(&sandbox, "cd ~/.local/share/rtk; rm -r recall journal; touch recall journal; make", 20000);
}

#[test]
fn a_deleted_working_folder_does_no_harm() {
    let sandbox = Sandbox::new();
    sandbox.tool("make", "");
    sandbox.bash("rm ../bin/make; ln -s /usr/bin/seq ../bin/make").ok();
    let ran = sandbox.shimmed("mkdir gone; cd gone; rmdir ../gone; make 20000");
    assert!(ran.stderr.is_empty() && ran.stdout.contains("rtk recall"), "{ran:?}");
    assert!(ran.ok().ends_with("\n20000\n"));
}

#[test]
fn an_empty_or_unset_path_finds_the_systems_tool() {
    let sandbox = Sandbox::new();
    sandbox.write("only", "");
    let script = format!("PATH= {RTK} ls; unset PATH; {RTK} ls; {RTK} shim exec -- ls");
    assert_eq!(sandbox.bash(&script).ok(), "only\n".repeat(3));
}

#[test]
fn closed_standard_descriptors_stay_closed() {
    let sandbox = Sandbox::new();
    sandbox.tool(
        "make",
        "for fd in 0 1 2; do [ -e /dev/fd/$fd ] && open+=$fd; done; echo \"$open\" >>open; exit 3",
    );
    for closed in ["<&-", ">&-", "2>&-", "<&- >&- 2>&-"] {
        assert_eq!(sandbox.bash(&format!(": >open; make {closed}")).code(), 3);
        for call in ["make", "rtk make"] {
            assert_eq!(sandbox.shimmed(&format!("{call} {closed}")).code(), 3);
        }
        let open = sandbox.read("open");
        assert!(
            open.lines().count() == 3 && open.lines().all(|line| open.starts_with(&format!("{line}\n"))),
            "{open}"
        );
    }
}

#[test]
fn too_few_descriptors_for_a_pipe_mean_raw_output() {
    let sandbox = Sandbox::new();
    sandbox.write("only", "");
    assert_eq!(sandbox.shimmed("ulimit -n 6; ls").ok(), "only\n");
}

#[test]
fn two_hundred_calls_at_once_each_keep_their_own_output() {
    let sandbox = failing_make();
    sandbox.bash("for n in {1..200}; do { rtk shim exec -- make $((3000 + n)); echo $?; } 2>&1 | cat >$n.log & done; wait").ok();
    for n in 1..=200 {
        let log = sandbox.read(format!("{n}.log"));
        assert!(log.ends_with(&format!("\n{}\n[exit 3]\n3\n", 3000 + n)), "{log}");
        let stored = sandbox.read(sandbox.home.join(format!(".local/share/rtk/recall/{}.out", id_in(&log))));
        assert_eq!(stored.lines().count(), 3000 + n);
    }
}

#[test]
fn rtk_can_be_replaced_while_it_runs() {
    let sandbox = Sandbox::new();
    sandbox.bash(&format!("cp {RTK} ../bin/new && mv ../bin/new ../bin/rtk")).ok();
    sandbox.tool("make", &format!("cp {RTK} ../bin/new && mv ../bin/new ../bin/rtk; ls; seq 20000; exit 3"));
    let ran = sandbox.bash("rtk shim exec -- make");
    assert!(ran.code() == 3 && ran.stderr.is_empty() && ran.stdout.contains("\n20000\n"), "{ran:?}");
}

#[test]
fn one_endless_line_is_cut_and_its_end_shown() {
    let sandbox = Sandbox::new();
    sandbox.tool("make", "head -c 3000000 /dev/zero | tr '\\0' x; echo ' error: too long'");
    let (_, text) = Running::start(shim(&sandbox, "make")).end();
    assert!(text.len() < 20_000 && text.contains("error: too long") && text.contains("rtk recall"), "{text}");
}

#[test]
fn a_file_size_limit_kills_the_tool_and_never_rtk() {
    let sandbox = Sandbox::new();
    sandbox.tool("make", "echo x >file");
    sandbox.write(".rtk/config.toml", "permissions.ask = ['make ship']");
    for (script, code) in [
        ("rtk bypass ls", 0),
        ("seq 90000 | rtk pipe", 0),
        ("seq 90000 | rtk log", 0),
        ("rtk make ship", 126),
        ("rtk shell run --owner $$ -- true", 0),
        ("rtk make", 153),
        ("x=$(rtk make)", 153),
        ("trap '' XFSZ; rtk make", 1),
    ] {
        assert_eq!(sandbox.bash(&format!("ulimit -c 0 -f 0; {script}; exit $?")).code(), code, "{script}");
    }
}

#[test]
fn where_no_link_can_be_made_a_command_runs_only_without_rules() {
    let sandbox = Sandbox::new();
    let script = "XDG_DATA_HOME=/dev/null TMPDIR=/dev/null rtk shim exec -- sh -c 'echo ran'";
    assert_eq!(sandbox.bash(script).ok(), "ran\n");
    sandbox.write(".rtk/config.toml", "permissions.deny = ['git push']");
    let ran = sandbox.bash(script);
    assert_eq!((ran.code(), ran.stdout.as_str()), (126, ""));
}
