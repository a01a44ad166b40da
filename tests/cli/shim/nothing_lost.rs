//! Long lines, documents, killed commands and previews: what is not shown is marked, and can be had.

use super::running::{Running, shim};
use crate::sandbox::Sandbox;

fn with_make(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.tool("make", body);
    sandbox
}

fn last_command(text: &str) -> &str {
    let start = text.rfind("rtk recall ").unwrap_or_else(|| panic!("no mark in {text}"));
    text[start..].split([']', ';']).next().unwrap()
}

#[test]
fn a_busy_command_has_marked_its_cut_before_it_ends() {
    let sandbox = Sandbox::new();
    for tool in ["make", "find"] {
        sandbox.tool(
            tool,
            "seq -f 'some/object%g.o' 9000; for ((n = 1; ; n++)); do echo table$n; sleep 0.05; done",
        );
        let running = Running::start(shim(&sandbox, tool));
        running.until(" so far: rtk recall ");
        if tool == "make" {
            running.until(": table");
        }
        running.signal_group(9);
        assert!(
            sandbox.bash(&format!("{} | cat", last_command(&running.text()))).ok().contains("object9000.o\n")
        );
    }
}

#[test]
fn a_long_line_gets_the_budget_one_mark_and_pages_that_reach_its_end() {
    let sandbox = with_make("echo building; seq -s ' ' 20000; echo done");
    sandbox.tool("curl", "seq -s ' ' 20000");
    let line = sandbox.bash("curl").ok();
    for (command, budget) in [("make", 10_000), ("curl x", 28_000)] {
        let mut text = sandbox.shimmed(command).ok();
        assert!((budget * 8 / 10..=budget).contains(&text.len()), "{}", text.len());
        assert_eq!(text.matches("rtk recall").count(), 1);
        let start = text.trim_start_matches("building\n").lines().next().unwrap();
        let mut read = start.split(" ... ").next().unwrap().to_owned();
        while text.contains("rtk recall") {
            text = sandbox.shimmed(last_command(&text)).ok();
            assert!(text.len() < 29_000);
            read += text.lines().next().unwrap();
        }
        assert!(read == line.trim_end(), "{command}");
    }
    let found = sandbox.shimmed("rtk recall --grep ' 15000 '").ok();
    assert!(found[..300].contains(" 15000 "), "{}", &found[..300]);
}

#[test]
fn json_and_xml_stay_whole_whatever_printed_them() {
    for document in [
        r#"echo '['; seq -f '  {"at": "'$PWD'/a.rs:1", "n": %g},' 2000; yes '  0,' | head -50; echo '  0'; echo ']'"#,
        r#"printf '{"ids":['; seq -s, 30000 | tr -d '\n'; echo ']}'"#,
        r#"seq -f '{"id": %g}' 4000"#,
        r#"echo '{'; sleep 1; seq -f '  "key %g": null,' 2000; echo '"last": 1}'"#,
        r#"echo '> report'; echo '<?xml version="1.0"?>'; echo '<suite>'; seq -f '<case n="%g"/>' 2000; echo '</suite>'"#,
    ] {
        let sandbox = with_make(document);
        assert!(sandbox.shimmed("make").ok() == sandbox.bash("make").ok(), "{document}");
    }
}

#[test]
fn a_log_that_only_looks_like_json_is_cut() {
    for log in [
        r#"echo '{"a": 1}'; seq 20000"#,
        "seq -f '[%g/9000] step' 9000",
        r#"seq -f '{"level":"info","n":%g}' 4000"#,
    ] {
        assert!(with_make(log).shimmed("make").ok().len() < 15_000, "{log}");
    }
}

#[test]
fn claude_gets_an_outline_where_it_would_show_only_a_preview() {
    let sandbox = with_make("seq 20000; exit $1");
    sandbox.git_repository();
    sandbox.bash("for n in {1..12}; do seq -f \"line %g of file $n\" 200 >file$n; done; git add file*").ok();
    let outline = sandbox.shimmed("CLAUDECODE=1 git diff --cached").ok();
    assert!(outline.len() <= 2000 && outline.contains("\nfile9: 206 lines from 2267\n"), "{outline}");
    let first = sandbox.shimmed(last_command(&outline)).ok();
    assert_eq!(first, sandbox.bash("git diff --cached file1").ok());
    assert!(sandbox.shimmed("CLAUDECODE=1 git diff --cached file[1-5]").ok().contains("+line 200 of file 5"));
    let log = sandbox.shimmed("CLAUDECODE=1 make 0").ok();
    assert!(log.len() <= 2000 && log.ends_with("\n20000\n"), "{log}");
    assert!(sandbox.shimmed("CLAUDECODE=1 make 2").stdout.len() > 4000);
}

#[test]
fn nothing_is_cut_where_the_mark_would_cost_more() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    sandbox.bash("seq -f 'a line of the notes, number %g' 30 >long; git add .; git commit -qm more").ok();
    sandbox.bash("sed -i 's/^15$/a number in the middle of the notes, written out: fifteen/' notes.txt; sed -i 15d long").ok();
    let short = sandbox.shimmed("git diff notes.txt").ok();
    assert!(
        short.contains("\n 12\n") && !short.contains("rtk recall") && !short.contains("index"),
        "{short}"
    );
    assert_eq!(sandbox.rtk(&["recall", "--list"]).ok(), "Nothing is stored.\n");
    assert!(sandbox.shimmed("git diff long").ok().contains(" context lines: rtk recall "));
}

#[test]
fn an_agent_that_joins_the_streams_gets_them_in_order() {
    let sandbox = with_make("echo Finished >&2; echo result; echo Running >&2; echo more");
    let joined = sandbox.shimmed("PI_CODING_AGENT=true make");
    assert_eq!(joined.stdout, "Finished\nresult\nRunning\nmore\n");
}

#[test]
fn long_standard_input_is_cut_too() {
    let sandbox = Sandbox::new();
    sandbox.write("../home/.config/rtk/config.toml", "[retriever]\nmax_entry_bytes = 5000\n");
    let text = sandbox.shimmed("seq 100000 | rtk read -m 5 -").ok();
    assert!(text.len() < 300 && text.contains("cannot be recalled"), "{text}");
    assert_eq!(sandbox.shimmed("rtk recall --from 100000").ok(), "100000\n");
}
