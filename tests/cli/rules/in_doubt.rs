//! Where there are rules, text that cannot be checked is refused. Ordinary text, however large, is checked.

use rtk::bash::MAX_BYTES;
use rtk::config::Config;
use rtk::policy::{Verdict, judge_text};
use serde_json::json;

use super::{denying, refusal, with_rules};

const RULES: &str = "permissions.deny = ['git push --force']";

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("{}git status{}", open.repeat(depth), close.repeat(depth))
}

/// Texts, and what the refusal of each names.
fn unreadable() -> Vec<(String, &'static str)> {
    vec![
        (format!("git status # {}", "x".repeat(MAX_BYTES)), "limit of 1 MiB"),
        (nested("( ", " )", 70), "limit of 64"),
        (nested("env ", "", 200), "limit of 64"),
        ("git status; if then".into(), "not valid bash"),
        ("sh <<E\ngit status\nif then\nE".into(), "not valid bash"),
    ]
}

#[test]
fn a_hook_refuses_it_and_names_the_cause_only_where_there_are_rules() {
    for (rules, refuses) in [(RULES, true), ("permissions.ask = ['git push']", true), ("", false)] {
        let sandbox = with_rules(rules, &[]);
        for (text, cause) in unreadable() {
            sandbox
                .write("request", json!({"tool_name": "Bash", "tool_input": {"command": text}}).to_string());
            let answer = sandbox.bash("rtk hook claude <request").stdout;
            assert_eq!(answer.contains("\"deny\"") && answer.contains(cause), refuses, "{cause}: {answer}");
        }
    }
}

#[test]
fn a_plugin_and_the_typed_form_refuse_it_too() {
    let sandbox = with_rules(RULES, &["git"]);
    for (text, cause) in unreadable().into_iter().skip(1) {
        let text = rtk::call::quote(&text);
        for script in [format!("eval \"$(rtk rewrite {text})\""), format!("rtk bash -c {text}")] {
            assert!(refusal(&sandbox, sandbox.bash(&script)).contains(cause), "{script}");
        }
    }
}

#[test]
fn a_script_in_another_language_runs_unless_it_names_a_guarded_tool() {
    let verdict = |text| judge_text(text, &denying("git push")).verdict;
    assert!(matches!(verdict("zsh -c 'for f (a b) echo $f'"), Verdict::Pass));
    assert!(matches!(verdict("zsh -c 'for f (a b) git push $f'"), Verdict::Unchecked(_)));
}

#[test]
fn here_documents_and_quoted_text_are_no_nesting() {
    let (colours, long) =
        ("\\033[31mline\\033[0m\n".repeat(300), format!("{}\n", "0".repeat(99)).repeat(1400));
    let texts = [
        format!("cat >a <<'E'\n{colours}E"),
        format!("cat >a <<E\n{long}E"),
        format!("echo '{}'", "({[".repeat(300)),
        format!("git commit -m \"$(cat <<'E'\n{}E\n)\"", "1) it's :-(\n".repeat(300)),
    ];
    for text in texts {
        let verdict = |last| judge_text(&format!("{text}\n{last}"), &denying("git push")).verdict;
        assert!(
            matches!((verdict("git status"), verdict("git push")), (Verdict::Pass, Verdict::Deny(_))),
            "{text:.40}"
        );
    }
}

#[test]
fn the_longest_text_does_not_overflow_the_stack() {
    let sandbox = with_rules(RULES, &[]);
    let room = MAX_BYTES - 20;
    let texts = ["time ", "a;", "a|", "a&&"].map(|word| nested(word, "", room / word.len()));
    let sums = ["~", "a=", "1**"].map(|operator| format!("(({}1))", operator.repeat(room / operator.len())));
    for text in texts.into_iter().chain(sums) {
        let request = json!({"tool_name": "Bash", "tool_input": {"command": format!("{text}; git push -f")}});
        sandbox.write("request", request.to_string());
        let ran = sandbox.bash("rtk hook claude <request");
        assert!(ran.stdout.contains("\"deny\""), "{text:.10}: {}", ran.stderr);
    }
}

#[test]
fn deny_rules_hold_beside_any_mistake() {
    let files = [
        "[permissions]\ndeny = ['git push', 'a | b', 3]",
        "[permissions]\ndeny = ['git push'\n[display",
        "[display]\ncolors = 7\n[permissions]\ndeny = 'git push'",
        "[permissions]\ndeny = ['rm']\n[permissions]\ndeny = ['git push']",
        "[permission]\ndeny = ['git push']",
    ];
    for file in files {
        let config = Config::parse("config.toml".as_ref(), file);
        assert!(!config.problems.is_empty() && judge_text("git push", &config).verdict.refuses(), "{file}");
    }
}
