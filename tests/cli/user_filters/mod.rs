//! Users' own filters, and `rtk verify`.

use crate::sandbox::Sandbox;

const PROJECT: &str = ".rtk/filters.toml";
const DEPLOY: &str = r#"schema_version = 1

[filters.deploy]
description = "Drops the uploads"
match_command = '^deploy\b'
strip_lines_matching = ['^uploading ']
on_empty = "deploy: ok"

[[tests.deploy]]
name = "keeps the address"
input = """
uploading a
live at example.com
"""
expected = "live at example.com"
"#;
const UPLOADS: &str = "seq -f 'uploading file %g' 50";

fn trusting(filters: &str, tool: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.tool("deploy", tool);
    sandbox.write(PROJECT, filters);
    sandbox.rtk(&["trust", "-y"]).ok();
    sandbox
}

#[test]
fn a_named_tool_gets_a_link_a_rewrite_and_its_filter() {
    let sandbox = trusting(DEPLOY, &format!("{UPLOADS}; echo live"));
    assert_eq!(sandbox.shimmed("mkdir sub; cd sub; deploy now").ok(), "live\n");
    assert_eq!(sandbox.rtk(&[sandbox.bin.join("deploy").to_str().unwrap()]).ok(), "live\n");
    assert_eq!(sandbox.rtk(&["rewrite", "deploy now"]).stdout, "rtk deploy now");
    assert_eq!(sandbox.shimmed("deploy | rtk pipe -f deploy").ok(), "live\n");
    assert!(sandbox.rtk(&["tools"]).ok().contains("Your filters\n  deploy  Drops the uploads\n"));
}

#[test]
fn programs_machine_formats_and_switches_get_raw_output() {
    let sandbox = trusting(DEPLOY, UPLOADS);
    let raw = sandbox.bash("deploy").ok();
    for script in
        ["deploy | cat", "deploy >f; cat f", "deploy --json", "RTK_NO_TOML=1 deploy", "rtk bypass deploy"]
    {
        assert!(sandbox.shimmed(script).ok() == raw, "{script}");
    }
}

#[test]
fn without_a_status_a_filter_states_no_verdict() {
    let sandbox = trusting(DEPLOY, "echo uploading a; exit 1");
    assert_eq!(sandbox.shimmed("deploy | rtk pipe -f deploy").ok(), "uploading a\n");
}

#[test]
fn short_and_empty_outputs_are_filtered_too() {
    let sandbox = trusting(DEPLOY, "printf \"$1\"");
    assert_eq!(sandbox.shimmed(r"deploy 'uploading a\nlive\n'").ok(), "live\n");
    assert_eq!(sandbox.shimmed("deploy ''").ok(), "deploy: ok\n");
}

#[test]
fn no_message_covers_a_failure() {
    let filters =
        DEPLOY.replace("on_empty", "match_output = [{ pattern = 'file 1', message = 'all good' }]\non_empty");
    let sandbox = trusting(&filters, &format!("{UPLOADS}; exit $1"));
    assert_eq!(sandbox.shimmed("deploy 0").ok(), "all good\n");
    let ran = sandbox.shimmed("deploy 4");
    assert!(ran.stdout.ends_with("uploading file 50\n[exit 4]\n"), "{ran:?}");
    assert!(!ran.stdout.contains("good") && !ran.stdout.contains("ok") && ran.code() == 4);
}

#[test]
fn stderr_is_filtered_only_on_request() {
    let tool = format!("{UPLOADS}; echo 'uploading b' >&2; echo live");
    let apart = trusting(DEPLOY, &tool).shimmed("deploy 2>&1").ok();
    assert!(apart.contains("uploading b\n") && !apart.contains("file"), "{apart}");
    let filters = DEPLOY.replace("on_empty", "filter_stderr = true\non_empty");
    assert_eq!(trusting(&filters, &tool).shimmed("deploy 2>&1").ok(), "live\n");
    let ran = trusting(&filters, &tool).shimmed("deploy");
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("live\n", ""));
}

#[test]
fn a_cut_can_be_recalled_or_does_not_happen() {
    let filters = "[filters.deploy]\nmatch_command = '^deploy'\nhead_lines = 1\ntail_lines = 1\n";
    let sandbox = trusting(filters, "seq 500; printf 'caf\\xe9\\n'");
    let ran = sandbox.shimmed("deploy");
    assert!(
        ran.bytes.starts_with(b"1\n... (499 lines omitted)\ncaf\xe9\n[+499 lines: rtk recall "),
        "{ran:?}"
    );
    let id = ran.stdout.trim_end().rsplit(' ').next().unwrap().trim_end_matches(']');
    assert!(sandbox.rtk(&["recall", id]).ok().contains("\n250\n"));
    assert!(sandbox.shimmed("RTK_RECALL=0 deploy").bytes == sandbox.bash("deploy").bytes);
}

#[test]
fn the_project_beats_the_global_file_and_both_beat_the_catalog() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    let says = |command: &str, text: &str| {
        format!(
            "[filters.{text}]\nmatch_command = '^{command}'\nmatch_output = [{{ pattern = '', message = '{text}' }}]\n"
        )
    };
    sandbox.write(sandbox.home.join("config/rtk/filters.toml"), says("git (status|log)", "global"));
    sandbox.write(PROJECT, says("git log", "project"));
    let script = "export XDG_CONFIG_HOME=~/config; rtk trust -y >/dev/null 2>&1; rtk git status; rtk git log";
    let shown = sandbox.bash(script).ok();
    assert_eq!(
        shown.lines().filter(|line| !line.starts_with('[')).collect::<Vec<_>>(),
        ["global", "project"]
    );
}

#[test]
fn an_untrusted_or_edited_file_is_reported_and_not_applied() {
    let sandbox = Sandbox::new();
    sandbox.tool("deploy", UPLOADS);
    sandbox.write(PROJECT, DEPLOY);
    let ran = sandbox.rtk(&["deploy"]);
    assert!(
        ran.stdout.lines().count() == 50 && ran.stderr.contains("filters.toml is not trusted; hint: "),
        "{ran:?}"
    );
    assert_eq!(sandbox.rtk(&["ls"]).stderr, "");
    sandbox.rtk(&["trust", "-y"]).ok();
    sandbox.write(PROJECT, format!("{DEPLOY}# edited\n"));
    assert!(sandbox.rtk(&["deploy"]).stderr.contains("has changed since it was trusted"));
}

#[test]
fn a_broken_filter_is_reported_and_the_command_runs() {
    for (good, bad, place) in [
        ("'^uploading '", "'(uploading'", "filters.toml:6: `filters.deploy`: bad pattern: unclosed group"),
        ("on_empty", "on_emty", "filters.toml:7: `filters.deploy`: unknown field `on_emty`"),
        ("on_empty", "keep_lines_matching = ['a']\non_empty", "filters.toml:7: `filters.deploy`: give "),
        ("[filters.deploy]", "[filters.deploy", "filters.toml:3: "),
    ] {
        let sandbox = trusting(DEPLOY, UPLOADS);
        sandbox.write(PROJECT, DEPLOY.replace(good, bad));
        assert!(sandbox.rtk(&["deploy"]).stderr.contains("filters.toml"));
        let ran = sandbox.bash("CI=1 RTK_TRUST_PROJECT_FILTERS=1 rtk deploy");
        assert!(ran.stderr.contains(place) && ran.stdout.lines().count() == 50 && ran.code() == 0, "{ran:?}");
        let verified = sandbox.rtk(&["verify"]);
        assert!(verified.stdout.contains(place) && verified.code() == 1, "{verified:?}");
    }
}

#[test]
fn verify_runs_the_inline_tests() {
    let sandbox = trusting(DEPLOY, "");
    assert_eq!(sandbox.rtk(&["verify", "--require-all"]).ok(), "1/1 tests passed\n");
    let wrong = "[[tests.deploy]]\nname = 'wrong'\ninput = 'a'\nexpected = 'b'\n[filters.other]\nmatch_command = '^other'\n";
    sandbox.write(PROJECT, format!("\u{feff}{DEPLOY}{wrong}").replace('\n', "\r\n"));
    let ran = sandbox.rtk(&["verify"]);
    assert!(ran.stdout.contains("test `wrong`\n--- expected\n+++ actual\n@@ -1 +1 @@\n-b\n+a\n"), "{ran:?}");
    assert!(
        ran.stdout.contains("has changed since")
            && ran.stdout.ends_with("1/2 tests passed\n")
            && ran.code() == 1
    );
    assert_eq!(sandbox.rtk(&["verify", "--filter", "other"]).code(), 0);
    assert_eq!(sandbox.rtk(&["verify", "--filter", "other", "--require-all"]).code(), 1);
    assert_eq!(sandbox.rtk(&["verify", "--filter", "nope"]).code(), 1);
}

#[test]
fn the_example_in_the_docs_passes() {
    let page = include_str!("../../../docs/user-filters.md");
    let example = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(trusting(example, "").rtk(&["verify", "--require-all"]).ok(), "2/2 tests passed\n");
}
