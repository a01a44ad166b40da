use serde_json::json;

use super::{data_folder, json};
use crate::sandbox::{RTK, Ran, Sandbox};

/// Late on Saturday 31 January 2026, UTC, and on the Monday after.
fn with_journal() -> Sandbox {
    let sandbox = Sandbox::new();
    let here = sandbox.project.display();
    let lines = [
        format!(
            "\x1e1\t1769902200\tcall\tclaude\tgit status\t4000\t1000\t1000\t250\t10\t0\t1\t0\t{here}/src\n"
        ),
        "\x1e1\t17699".to_owned(),
        format!(
            "\x1e1\t1770033600\tcall\tcodex\t=pytest, all\t12000\t2000\t3000\t500\t30\t1\t2\t0\t{here}-2\n"
        ),
        format!("\x1e1\t1770033610\trecall\tcodex\t=pytest, all\t0\t1000\t0\t250\t0\t0\t0\t0\t{here}-2\n"),
    ];
    sandbox.write(data_folder(&sandbox).join("journal/2026-01-31.tsv"), lines.concat());
    sandbox
}

#[test]
fn json_has_the_keys_that_status_lines_read() {
    let report = json(&with_journal(), &["gain", "--all"]);
    let summary = json!({
        "total_commands": 2, "total_input": 4000, "total_output": 1000, "total_saved": 3000, "avg_savings_pct": 75.0,
        "total_time_ms": 40, "avg_time_ms": 20, "oversized_excluded": 0, "capped_commands": 0, "recalls": 1,
        "reruns": 0, "charged_tokens": 250, "unreadable_records": 1,
    });
    assert_eq!(report["summary"], summary);
    let week = json!({
        "week_start": "2026-02-02", "week_end": "2026-02-08", "commands": 1, "input_tokens": 3000, "output_tokens": 750,
        "saved_tokens": 2250, "savings_pct": 75.0, "total_time_ms": 30, "avg_time_ms": 30,
    });
    assert_eq!(report["weekly"][1], week);
    assert_eq!(
        (&report["daily"][0]["date"], &report["monthly"][1]["month"]),
        (&json!("2026-01-31"), &json!("2026-02"))
    );
}

#[test]
fn csv_goes_by_local_days_and_keeps_text_as_text() {
    let sandbox = with_journal();
    assert_eq!(
        sandbox.bash("TZ=JST-9 rtk gain -d -f csv").ok(),
        "# Daily Data\ndate,commands,input_tokens,output_tokens,saved_tokens,savings_pct,total_time_ms,avg_time_ms\n\
         2026-02-01,1,1000,250,750,75.0,10,10\n2026-02-02,1,3000,750,2250,75.0,30,30\n"
    );
    assert!(sandbox.rtk(&["gain", "-f", "csv"]).ok().contains("\n\"'=pytest, all\",1,3000,"));
}

#[test]
fn project_counts_the_repository_and_not_its_neighbour() {
    let sandbox = with_journal();
    let report = sandbox.bash("mkdir .git docs; cd docs; rtk gain -p -f json").ok();
    assert!(
        report.contains("\"total_commands\": 1,") && report.contains("\"total_saved\": 750,"),
        "{report}"
    );
}

#[test]
fn text_in_a_pipe_is_plain_and_says_what_it_measures() {
    let text = with_journal().rtk(&["gain", "-agHF", "--by-tool", "--recalls", "-q", "-t", "pro"]).ok();
    assert!(text.is_ascii() && !text.contains('\x1b'), "{text}");
    assert!(text.starts_with("rtk saved 75.0% of the tokens in 2 results, changed or not\n"), "{text}");
    for part in [
        "Saved         3000  75.0%\n",
        "2026-02-02 12:00  =pytest, all",
        "estimated",
        "not your bill",
        "1 unreadable record",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_bars_and_colour_unless_refused() {
    let sandbox = with_journal();
    let in_terminal =
        |setting: &str| sandbox.bash(&format!("{setting} script -qec 'rtk gain' /dev/null")).ok();
    assert!(in_terminal("TERM=xterm").contains("\x1b[32m█"));
    let plain = in_terminal("TERM=xterm NO_COLOR=1");
    assert!(plain.contains('█') && !plain.contains('\x1b'), "{plain}");
}

#[test]
fn reset_needs_a_yes() {
    let sandbox = with_journal();
    assert_eq!(sandbox.rtk(&["gain", "--reset"]).code(), 1);
    assert_eq!(json(&sandbox, &["gain"])["summary"]["total_commands"], 2);
    sandbox.rtk(&["gain", "--reset", "--yes"]).ok();
    assert!(sandbox.rtk(&["gain"]).ok().starts_with("No result is recorded."));
    assert!(
        Ran::of(sandbox.command(RTK).env_remove("HOME").args(["gain", "-af", "json"]))
            .ok()
            .contains("\"daily\": []")
    );
}
