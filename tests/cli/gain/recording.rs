use super::{data_folder, json};
use crate::sandbox::Sandbox;

fn figure(sandbox: &Sandbox, name: &str) -> i64 {
    json(sandbox, &["gain"])["summary"][name].as_i64().unwrap()
}

fn with_long_diff() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    sandbox.bash("seq 20000 >>notes.txt").ok();
    sandbox
}

#[test]
fn a_huge_output_is_credited_with_no_more_than_the_agents_cut() {
    let sandbox = Sandbox::new();
    // Lines of 10,000 bytes and 2,001 tokens.
    sandbox.tool("make", "yes \"$(printf 'word %.0s' {1..2000})\" | head -c 200000000");
    sandbox.shimmed("make").ok();
    assert!((5_990..=6_010).contains(&figure(&sandbox, "total_input")));
    assert_eq!(figure(&sandbox, "capped_commands"), 1);
    let journal = sandbox.bash(&format!("cat '{}'/journal/*", data_folder(&sandbox).display())).ok();
    assert!(journal.contains("\tmake\t200000000\t"), "{journal}");
}

#[test]
fn a_recall_lowers_the_figure_and_names_the_tool() {
    let sandbox = with_long_diff();
    let shown = sandbox.shimmed("git diff").ok();
    let before = figure(&sandbox, "total_saved");
    sandbox.shimmed(&format!("rtk recall {}", &shown.split("rtk recall ").nth(1).unwrap()[..8])).ok();
    let report = json(&sandbox, &["gain"]);
    assert!(report["summary"]["total_saved"].as_i64().unwrap() < before - 1000, "{report}");
    assert_eq!(
        (&report["by_tool"][0]["tool"], &report["by_tool"][0]["recalls"]),
        (&"git diff".into(), &1.into())
    );
    assert!(sandbox.rtk(&["gain"]).ok().contains("Charged back: the model asked for more\nTool "));
}

#[test]
fn each_way_to_run_it_again_raw_is_charged() {
    let sandbox = with_long_diff();
    sandbox.shimmed("rtk bypass git diff").ok();
    sandbox.shimmed("git diff").ok();
    let (saved, baseline) = (figure(&sandbox, "total_saved"), figure(&sandbox, "total_input"));
    for script in ["git diff | cat", "rtk bypass git status", "rtk bypass git diff >f"] {
        sandbox.shimmed(script).ok();
    }
    assert_eq!(figure(&sandbox, "total_saved"), saved);
    for script in ["rtk bypass git diff", "RTK_DISABLED=1 git diff", "rtk git diff --no-compact"] {
        sandbox.shimmed(script).ok();
    }
    assert_eq!((figure(&sandbox, "reruns"), figure(&sandbox, "total_saved")), (3, saved - 3 * baseline));
}

#[test]
fn a_secret_in_an_argument_is_stored_nowhere() {
    let sandbox = with_long_diff();
    sandbox.tool("make", "seq 9000");
    sandbox.tool("hunter2", "seq 9000");
    sandbox
        .shimmed("git -c a.token=hunter2 diff; make hunter2; rtk err hunter2; rtk bypass make hunter2")
        .ok();
    assert_eq!(figure(&sandbox, "total_commands"), 3);
    assert_eq!(sandbox.bash("grep -rl hunter2 ~ $TMPDIR; find ~ -name '*hunter2*'").stdout, "");
    assert_eq!(sandbox.bash("find ~ -path '*journal*' -perm /077").stdout, "");
}

#[test]
fn many_writers_lose_no_record() {
    let sandbox = Sandbox::new();
    sandbox.bash("for _ in {1..64}; do for _ in {1..100}; do rtk pipe </dev/null; done & done; wait").ok();
    assert_eq!((figure(&sandbox, "total_commands"), figure(&sandbox, "unreadable_records")), (6400, 0));
}

#[test]
fn a_home_that_cannot_be_written_fails_no_command() {
    let sandbox = with_long_diff();
    // A file in the folder's way stops root too.
    sandbox.write(data_folder(&sandbox), "");
    let ran = sandbox.shimmed("git status");
    assert_eq!((ran.code(), ran.stderr.as_str(), figure(&sandbox, "total_commands")), (0, "", 1));
    let ran = sandbox.bash("TMPDIR=/dev/null rtk git status");
    assert_eq!((ran.code(), ran.stderr.as_str()), (0, ""));
}

#[test]
fn tracking_can_be_turned_off() {
    let sandbox = with_long_diff();
    sandbox.write(sandbox.home.join("config/rtk/config.toml"), "[tracking]\nenabled = false\n");
    sandbox.bash("XDG_CONFIG_HOME=~/config rtk git status").ok();
    assert_eq!(figure(&sandbox, "total_commands"), 0);
}

#[test]
fn purge_deletes_every_record_and_no_setting() {
    let sandbox = with_long_diff();
    sandbox.write(".rtk/config.toml", "[permissions]\nask = [\"git push\"]\n");
    sandbox.rtk(&["trust", "-y"]).ok();
    sandbox.bash("rtk git diff; XDG_DATA_HOME=/dev/null rtk git diff; rtk git push hunter2");
    sandbox.rtk(&["shell", "run", "echo hunter2"]).ok();
    let upstreams = sandbox.write(data_folder(&sandbox).join("history.db"), "");
    let files = || {
        sandbox.bash("find ~ $TMPDIR -type f ! -path '*/links/*' ! -path '*/interpreters/*' | sed 's|.*/||' | sort").ok()
    };
    let before = files();
    assert_eq!(sandbox.rtk(&["purge", "--dry-run"]).ok().matches("/journal\n").count(), 2);
    assert_eq!(files(), before);
    assert!(sandbox.rtk(&["purge"]).ok().ends_with(&format!("wrote it: {}\n", upstreams.display())));
    assert_eq!(files(), "history.db\ntrusted_filters.json\n");
    assert!(sandbox.rtk(&["purge"]).ok().starts_with("Nothing is recorded.\n"));
}
