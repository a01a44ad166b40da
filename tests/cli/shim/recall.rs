//! What is cut can be recalled.

use std::os::unix::fs::PermissionsExt;

use super::running::{Running, shim};
use crate::sandbox::Sandbox;

fn numbers(range: std::ops::RangeInclusive<u64>) -> String {
    range.map(|number| format!("{number}\n")).collect()
}

fn long_make() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.tool("make", "seq ${1:-20000}");
    sandbox
}

pub fn id_in(text: &str) -> &str {
    &text.split_once("rtk recall ").unwrap_or_else(|| panic!("no mark in {text}")).1[..8]
}

/// Puts in each mark's place what its command prints.
pub fn with_gaps_filled(sandbox: &Sandbox, text: &str) -> String {
    let fill = |line: &str| match line.strip_suffix(']').and_then(|line| line.split_once(": rtk ")) {
        Some((_, command)) => sandbox.bash(&format!("rtk {command} | cat")).ok(),
        None => format!("{line}\n"),
    };
    // A slow machine adds marks of progress.
    let is_progress = |line: &&str| line.starts_with("[running ") || line.contains(" so far: ");
    text.lines().filter(|line| !is_progress(line)).map(fill).collect()
}

#[test]
fn the_marks_name_exactly_what_is_missing() {
    let sandbox = long_make();
    let text = sandbox.shimmed("make").ok();
    assert!(text.len() <= 10_000);
    assert_eq!(with_gaps_filled(&sandbox, &text), numbers(1..=20000));
}

#[test]
fn each_option_selects_its_part() {
    let sandbox = long_make();
    let text = sandbox.shimmed("make").ok();
    let recall =
        |options: &str| sandbox.bash(&format!("rtk recall {} {options} | cat", &id_in(&text)[..5])).ok();
    assert_eq!(recall("--full"), numbers(1..=20000));
    assert_eq!(recall("--from 500 --lines 3"), numbers(500..=502));
    assert_eq!(recall("--grep '^1999[89]$'"), "19998:19998\n19999:19999\n");
    let hidden = recall("");
    assert!(hidden.contains("\n10000\n") && !hidden.starts_with("1\n") && !hidden.contains("20000"));
    let list = sandbox.rtk(&["recall", "--list"]).ok();
    assert!(list.starts_with(id_in(&text)) && list.ends_with("make\n"), "{list}");
}

#[test]
fn the_model_gets_a_long_answer_in_pages() {
    let sandbox = long_make();
    let page = sandbox.shimmed(&format!("rtk recall {}", id_in(&sandbox.shimmed("make").ok()))).ok();
    let (lines, mark) = page.trim_end().rsplit_once('\n').unwrap();
    let next = lines.rsplit('\n').next().unwrap().parse::<u64>().unwrap() + 1;
    assert!(page.len() < 30_000 && mark.ends_with(&format!("--from {next}]")), "{mark}");
}

#[test]
fn bad_requests_get_one_line() {
    let sandbox = long_make();
    let text = sandbox.shimmed("make").ok();
    for request in [
        &["ffffffffff"][..],
        &["../x"],
        &[""],
        &[id_in(&text), "--grep", "("],
        &["a", "--from", "0"],
        &["--from", "20001"],
    ] {
        let ran = sandbox.rtk(&[&["recall"], request].concat());
        assert!(ran.code() > 0 && ran.stdout.is_empty() && ran.stderr.lines().count() == 1, "{ran:?}");
    }
}

#[test]
fn the_store_is_private_and_holds_only_what_was_cut() {
    let sandbox = long_make();
    sandbox.shimmed("umask 0; make 100; make").ok();
    let files = sandbox.bash("find ~/.local/share/rtk/recall").ok();
    assert_eq!(files.lines().count(), 3, "{files}");
    assert!(files.lines().all(|file| std::fs::metadata(file).unwrap().permissions().mode() & 0o077 == 0));
}

#[test]
fn the_store_is_bounded_in_number_and_age() {
    let sandbox = long_make();
    sandbox.write("../home/.config/rtk/config.toml", "[retriever]\nmax_entries = 3\n");
    let stored = || sandbox.rtk(&["recall", "--list"]).ok().lines().count();
    sandbox.shimmed("for n in 1 2 3 4 5; do make; done").ok();
    assert_eq!(stored(), 3);
    sandbox.shimmed("touch -t 202001010000 ~/.local/share/rtk/recall/*; make").ok();
    assert_eq!(stored(), 1);
}

#[test]
fn past_the_size_limit_the_start_the_failures_and_the_end_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("../home/.config/rtk/config.toml", "[retriever]\nmax_entry_bytes = 50000\n");
    sandbox.tool("make", "seq 100000; echo 'error: in the middle'; seq 100002 300000");
    let text = sandbox.shimmed("make").ok();
    assert!(text.contains("error: in the middle") && text.contains("cannot be recalled"), "{text}");
    let recall = |options: &str| sandbox.bash(&format!("rtk recall {} {options} | cat", id_in(&text))).ok();
    assert_eq!(recall("--grep middle"), "100001:error: in the middle\n");
    assert_eq!(recall("--from 7 --lines 1") + &recall("--from 299000 --lines 1"), "7\n299000\n");
    assert_eq!(recall("--from 50000 --lines 5"), "[5 lines were past the store's limit]\n");
}

/// Later releases must open what this one stored.
#[test]
fn format_version_1_opens() {
    let sandbox = Sandbox::new();
    for (name, content) in
        [("out", "a\nb\nc\n"), ("index", "rtk-recall 1\nlabel make\ncut 2 9\n"), ("more", "9\tz\n")]
    {
        sandbox.write(sandbox.home.join(format!(".local/share/rtk/recall/0123abcd.{name}")), content);
    }
    assert_eq!(sandbox.rtk(&["recall", "0123abcd"]).ok(), "b\nc\n[5 lines were past the store's limit]\nz\n");
}

#[test]
fn the_entry_of_a_running_command_is_not_pruned() {
    let sandbox = Sandbox::new();
    sandbox.write("../home/.config/rtk/config.toml", "[retriever]\nmax_entries = 2\n");
    sandbox.tool("make", "seq 5000; [ -n \"$1\" ] || exec sleep 600");
    let running = Running::start(shim(&sandbox, "make"));
    running.until("rtk recall");
    sandbox.shimmed("make a; make b; make c").ok();
    assert_eq!(sandbox.rtk(&["recall", id_in(&running.text()), "--from", "7", "--lines", "1"]).ok(), "7\n");
}

#[test]
fn a_truncated_entry_is_reported() {
    let sandbox = long_make();
    sandbox.shimmed("make").ok();
    for size in [1000, 0] {
        sandbox.bash(&format!("truncate -s {size} ~/.local/share/rtk/recall/*.out")).ok();
        let ran = sandbox.rtk(&["recall", "--from", "9000"]);
        assert!(ran.code() == 1 && ran.stderr.contains("is truncated"), "{ran:?}");
    }
}

#[test]
fn no_secret_reaches_the_store() {
    let sandbox = Sandbox::new();
    sandbox.write("../home/.config/rtk/config.toml", "[retriever]\nmax_entry_bytes = 50000\n");
    let secrets = "printf DB_PASS; sleep 0.1; echo WORD=hunter2; echo 'error: token=hunter2 is refused'";
    sandbox.tool("make", &format!("seq 3000; {secrets}; seq 50000; {secrets}; seq 70000; {secrets}"));
    sandbox.shimmed("make").ok();
    let stored = sandbox.bash("cat ~/.local/share/rtk/recall/*").ok();
    assert!(!stored.contains("hunter2") && stored.matches("token=******* is").count() == 3);
    assert_eq!(sandbox.rtk(&["recall", "--from", "3001", "--lines", "1"]).ok(), "DB_PASSWORD=*******\n");
}

#[test]
fn a_model_finds_only_its_own_projects_entries() {
    let sandbox = long_make();
    sandbox.git_repository();
    let text = sandbox.shimmed("mkdir sub; cd sub; make").ok();
    let id = id_in(&text);
    assert!(sandbox.shimmed("rtk recall --list").ok().contains(id));
    assert!(sandbox.shimmed("rtk recall --grep ^777$").ok().contains("777:777"));
    assert_eq!(sandbox.shimmed("cd; rtk recall --list").ok(), "Nothing is stored.\n");
    for words in ["", &id[..7]] {
        assert_eq!(sandbox.shimmed(&format!("cd; rtk recall {words}")).code(), 1);
    }
    assert_eq!(sandbox.shimmed(&format!("cd; rtk recall {id} --from 7 --lines 1")).ok(), "7\n");
    assert!(sandbox.bash("cd; rtk recall --list").ok().contains(id));
}

#[test]
fn a_new_entry_lasts_a_day_and_one_of_the_first_release_its_thirty() {
    let sandbox = long_make();
    let text = sandbox.shimmed("make").ok();
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/shim/recall-1");
    let age = |days| {
        sandbox.bash(&format!("touch -d @$(($(date +%s) - {days} * 86400)) ~/.local/share/rtk/recall/*")).ok()
    };
    sandbox.bash(&format!("cp {sample}/* ~/.local/share/rtk/recall")).ok();
    age(2);
    assert_eq!(sandbox.rtk(&["recall", id_in(&text)]).code(), 1);
    assert_eq!(sandbox.shimmed("rtk recall 1760fc64 --full").ok(), numbers(1..=400));
    age(31);
    assert_eq!(sandbox.rtk(&["recall", "1760fc64"]).code(), 1);
    assert_eq!(sandbox.bash("ls ~/.local/share/rtk/recall").ok(), "");
}

#[test]
fn with_the_store_turned_off_nothing_is_cut() {
    let sandbox = long_make();
    sandbox.write("../home/.config/rtk/config.toml", "[retriever]\nenabled = false\nmode = 'sqlite'\n");
    assert!(sandbox.shimmed("make").ok() == numbers(1..=20000));
}
