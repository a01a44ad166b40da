//! Layout that loses nothing.

use serde_json::{Value, json};

use super::{ask, matches, recalled, shown};
use crate::sandbox::Sandbox;

fn comment(id: u32) -> Value {
    json!({
        "url": format!("https://api.github.com/repos/o/r/pulls/comments/{id}"),
        "id": id,
        "node_id": "PRRC_kwDOIvux3s7RMP1W",
        "user": {
            "login": "octocat",
            "avatar_url": "https://avatars.githubusercontent.com/u/1?v=4",
            "following_url": "https://api.github.com/users/octocat/following{/other_user}",
            "gravatar_id": "",
        },
        "body": "Write `{\"node_id\":\"x\",\"a\":null}`  here",
        "html_url": "https://github.com/o/r/pull/1#discussion_r1",
        "labels": [],
        "draft": false,
        "_links": {"self": {"href": "https://api.github.com/x"}, "html": {"href": "https://github.com/x"}},
        "line": null,
    })
}

#[test]
fn json_loses_its_indentation_and_nothing_else() {
    let document =
        json!([{"a": "two  spaces: \"x\",", "b": [1, -2.5e3, null], "c": {}, "d\\": {"e": "é"}}, {"f": []}]);
    let pretty = serde_json::to_string_pretty(&document).unwrap() + "\n";
    for command in
        ["./report", "kubectl get pods -o json", "cat a.json | jq .", "jq . a.json", "curl -s localhost/x"]
    {
        assert_eq!(shown(command, &pretty), format!("{document}\n"), "{command}");
    }
    // As `jq '.[]'` prints them.
    let one = json!({"a": 1, "b": 2, "c": 3});
    let stream = format!("{0:#}\n{0:#}\nwarning: slow\n", one);
    assert_eq!(shown("./report", &stream), format!("{one}\n{one}\nwarning: slow\n"));
}

#[test]
fn an_answer_of_github_loses_what_only_programs_use() {
    let (sandbox, answer) = (Sandbox::new(), json!([comment(1), comment(2)]));
    for (command, output) in [
        ("gh api repos/o/r/pulls/1/comments", answer.to_string()),
        ("curl -s https://api.github.com/x", format!("{answer:#}")),
    ] {
        let text = ask(&sandbox, command, &output, json!({}));
        let (document, mark) = text.trim_end().rsplit_once('\n').unwrap();
        let mut expected = comment(2);
        expected
            .as_object_mut()
            .unwrap()
            .retain(|key, _| !["node_id", "labels", "_links", "line"].contains(&&**key));
        expected["user"] = json!({"login": "octocat"});
        assert_eq!(serde_json::from_str::<Value>(document).unwrap()[1], expected);
        assert!(
            mark.starts_with("[without API links")
                && recalled(&sandbox, mark).contains("following{/other_user}")
        );
    }
    for picked in
        ["gh api x --jq '.[:2]'", "gh api x -q .", "gh api x | jq -c 'map(.)'", "gh api graphql -f query=x"]
    {
        assert_eq!(shown(picked, &answer.to_string()), answer.to_string(), "{picked}");
    }
}

#[test]
fn colour_goes_unless_it_may_be_a_files_own() {
    assert_eq!(shown("./status", "\x1b[1;32mready\x1b[0m in 2s\n"), "ready in 2s\n");
    assert_eq!(shown("make | grep -i error", "\x1b[31merror\x1b[0m: x\n"), "error: x\n");
    let found = "theme.sh:3:RED='\x1b[31m'\n";
    assert_eq!(shown("grep -rn RED . | head", found), found);
}

#[test]
fn a_heading_is_ended_only_where_more_follows() {
    let last = "90:    let total_9 = sum();\n";
    assert!(shown("grep -rn total src | head", &matches()).ends_with(&format!("\n{last}")));
    let text = shown("grep -rn total src | head; wc -l <f", &(matches() + "12\n"));
    assert!(text.ends_with(&format!("invoice.rs:{last}12\n")), "{text}");
}

#[test]
fn built_in_searches_say_a_path_once() {
    let sandbox = Sandbox::new();
    let output = matches().replace("src/", "/project/src/");
    let text = ask(&sandbox, "total\ncontent", &output, json!({"agent": "claude", "tool": "grep"}));
    assert!(text.starts_with("src/billing/invoice.rs\n10:    let total_1 = sum();\n"), "{text}");
    let files: String = (1..=9).map(|n| format!("/project/src/billing/part_{n}.rs\n")).collect();
    for tool in ["glob", "grep"] {
        let text = ask(&sandbox, "**/*.rs", &files, json!({"agent": "claude", "tool": tool}));
        assert!(
            text.starts_with("src/billing/")
                && text.matches("billing").count() == 1
                && text.contains("part_9.rs"),
            "{text}"
        );
    }
}

#[test]
fn opencodes_matches_lose_their_labels_and_blank_lines() {
    let matches: String = (1..=9).map(|n| format!("  Line {n}: \tat 12:30:0{n}\n\n")).collect();
    let grep =
        |output: &str| ask(&Sandbox::new(), "at", output, json!({"agent": "opencode", "tool": "grep"}));
    let output = format!("/project/src/a.rs:\n{matches}\n/project/src/b.rs:\n  Line 7: at\n");
    let text = grep(&output);
    assert!(text.starts_with("src/a.rs\n1:\tat 12:30:01\n2:") && text.ends_with("src/b.rs:7:at\n"), "{text}");
    let unknown = format!("{output}Some folders were skipped:\n");
    assert_eq!(grep(&unknown), unknown);
}

#[test]
fn after_a_change_of_folder_a_path_keeps_its_start() {
    let output = matches().replace("src/", "/project/src/");
    assert!(shown("cd /elsewhere && grep -rn total /project/src | head", &output).contains("/project/"));
    assert!(!shown("cd /project && grep -rn total /project/src | head", &output).contains("/project/"));
}

#[test]
fn names_get_their_rows_where_the_agent_took_the_last_newline_off() {
    let names = Vec::from_iter((1..=30).map(|n| format!("page_{n}.md")));
    assert_eq!(shown("ls", &names.join("\n")), names.join(" "));
}

#[test]
fn equal_hits_stay_apart_among_context_in_a_whole_file_and_where_numbers_fall() {
    let text = "return total; // which is what each of the branches ends with, however it was reached";
    let search = |raw: &str| shown("grep -n x a.rs", &raw.replace('T', text)).replace(text, "T");
    assert_eq!(search("5:T\n9:x\n30:T\n"), "5,30:T\n9:x\n");
    for raw in ["5:T\n30:T\n31-}\n", "4-{\n5:T\n30:T\n", "1:T\n2:x\n4:T\n5:y\n", "30:T\n5:T\n"] {
        assert_eq!(search(raw), raw);
    }
    assert_eq!(search("1:def a\n9: T\n15: T\n20:def b\n30: T\n"), "1:def a\n9,15: T\n20:def b\n30: T\n");
    let two = format!("5:{text}\n30:{text}\n");
    assert_eq!(shown("grep -n x a.rs; grep -n x b.rs", &two), two);
}
