//! A file's text keeps every byte. Only the numbers beside it are thinned.

use serde_json::json;

use super::{ask, matches, shown, source, test_log};
use crate::sandbox::Sandbox;

fn listing(lines: &[String], first: usize, sign: &str) -> String {
    (first..).zip(lines).map(|(number, line)| format!("{number:6}{sign}{line}\n")).collect()
}

/// Reads a thinned listing as a model must: a bare line has the number after that of the line before.
fn read_back(text: &str, sign: &str) -> Vec<(usize, String)> {
    let mut number = 0;
    let lines = text.split_terminator('\n').skip_while(|line| line.starts_with("[every"));
    let read = lines.map(|line| {
        let numbered = line.split_once(sign).and_then(|(number, text)| Some((number.parse().ok()?, text)));
        let text;
        (number, text) = numbered.unwrap_or((number + 1, line));
        (number, text.to_owned())
    });
    read.collect()
}

#[test]
fn whatever_prints_a_file_leaves_it_whole() {
    let document = serde_json::to_string_pretty(&json!({"a": 1, "b": [1, 2, 3], "c": {"d": true}})).unwrap();
    let table: String = (1..40).map(|n| format!("  {n}\trow\n")).collect();
    let file = format!("{document}\n\x1b[31mred\x1b[0m\r\n{}{}{table}", test_log(), matches());
    for command in [
        "cat f",
        "head -99 f | tail -90",
        "sed -n '1,200p' f",
        "awk 'NR<200' f",
        "cat f | grep .",
        "grep . f",
        "git show HEAD:f",
        "git cat-file -p HEAD:f | head -200",
        "cargo test; cat f",
        "cat f && git diff && grep -rn x .",
        "find . -name f -exec cat {} +",
        "ls | xargs cat",
        "cargo test | cat - f",
        "ssh host cat f",
        "docker exec --unheard-of value web cat f",
        "wsl cat f",
        "unheard-of-launcher cat f",
        "gh api repos/o/r/contents/f --jq .content | base64 -d",
        "text=$(cat f); echo \"$text\"",
        "while read -r line; do echo \"$line\"; done <f",
        "show() { cat \"$1\"; }; show f",
        "nl -ba g; cat f",
    ] {
        assert_eq!(shown(command, &file), file, "{command}");
    }
    assert_eq!(shown("python3 -c 'print(open(\"a.json\").read())'", &document), document);
}

#[test]
fn each_line_can_be_read_back_with_its_number() {
    let (sandbox, mut lines) = (Sandbox::new(), source(45));
    lines[3] = String::new();
    lines[4] = "windows\r".into();
    for (agent, tool, input, sign) in [
        ("claude", "read", "/project/a.rs", "\t"),
        ("claude", "read", "/project/a.rs", "→"),
        ("opencode", "read", "/project/a.rs", ": "),
        ("hermes", "read", "/project/a.rs", "|"),
        ("codex", "bash", "nl -ba a.rs | sed -n '7,51p;95,139p'", "\t"),
        ("harness", "bash", "cat -n a.rs", "\t"),
    ] {
        let output = listing(&lines, 7, sign) + &listing(&lines, 95, sign);
        let text = ask(&sandbox, input, &output, json!({"agent": agent, "tool": tool}));
        let expected: Vec<_> = (7..).zip(lines.clone()).chain((95..).zip(lines.clone())).collect();
        assert_eq!(read_back(&text, sign), expected, "{agent}");
        let numbers =
            Vec::from_iter(text.lines().filter_map(|line| line.split_once(sign)?.0.parse::<u32>().ok()));
        // Another command's lines may follow a shell's listing.
        let last = (tool == "bash").then_some(139);
        let tenths = [7, 10, 20, 30, 40, 50, 51, 95, 100, 110, 120, 130];
        assert_eq!(numbers, Vec::from_iter(tenths.into_iter().chain(last)), "{agent}");
        assert!(text.starts_with("[every tenth line"), "{text}");
    }
}

#[test]
fn the_last_line_keeps_its_number_where_its_place_is_in_doubt() {
    let read = |output: &str| ask(&Sandbox::new(), "/a", output, json!({"agent": "claude", "tool": "read"}));
    let output = listing(&source(44), 1, "\t");
    assert!(read(&format!("{output}    45\t")).ends_with("(44);  \n45\t"));
    assert!(
        read(&format!("{output}(more lines follow)"))
            .ends_with("\n44\t\tlet value_44 = compute(44);  \n(more lines follow)")
    );
}

#[test]
fn a_model_that_holds_the_note_on_numbers_does_not_get_it_again() {
    let (sandbox, output) = (Sandbox::new(), listing(&source(45), 1, "\t"));
    let read = |agent: &str, call: &str, held: &[&str], output: &str| {
        let fields =
            json!({"agent": agent, "tool": "read", "conversation": agent, "call": call, "held": held});
        ask(&sandbox, "/a", output, fields)
    };
    let first = read("claude", "a", &[], &output);
    let (note, rest) = first.split_once('\n').unwrap();
    assert_eq!(read("claude", "b", &["a"], &output), rest);
    assert_eq!(read("claude", "c", &["b"], &output), first);
    let own = format!("{note}\nis what this file begins with\n");
    assert_eq!(read("claude", "d", &["b", "c"], &own), own);
    let output = listing(&source(45), 1, "|");
    assert_eq!(read("hermes", "a", &[], &output), read("hermes", "b", &["a"], &output));
}

#[test]
fn a_numbered_list_stays_whole_where_the_read_tool_adds_no_numbers() {
    let list = String::from_iter((1..=45).map(|n| format!("{n}. Check the next shelf\n")));
    for agent in ["copilot", "pi", "harness"] {
        assert_eq!(ask(&Sandbox::new(), "/a.md", &list, json!({"agent": agent, "tool": "read"})), list);
    }
}

#[test]
fn a_file_whose_lines_look_numbered_keeps_all_its_numbers() {
    for (agent, sign, own) in
        [("claude", "\t", "12\tpears"), ("claude", "\t", "   3→x"), ("opencode", ": ", "1: First")]
    {
        let mut lines = source(45);
        lines[22] = own.into();
        let text =
            ask(&Sandbox::new(), "/a", &listing(&lines, 1, sign), json!({"agent": agent, "tool": "read"}));
        assert_eq!(text, String::from_iter((1..).zip(lines).map(|(n, line)| format!("{n}{sign}{line}\n"))));
    }
}

#[test]
fn a_read_tool_that_adds_no_numbers_is_left_alone() {
    let table = listing(&source(45), 1, "\t");
    assert_eq!(ask(&Sandbox::new(), "/a.tsv", &table, json!({"agent": "pi", "tool": "read"})), table);
}

#[test]
fn one_setting_keeps_every_number() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(".config/rtk/config.toml"), "[results]\nthin_line_numbers = false\n");
    let text = ask(&sandbox, "cat -n a.rs", &listing(&source(45), 1, "\t"), json!({}));
    assert!((1..).zip(text.lines()).all(|(number, line)| line.starts_with(&format!("{number}\t"))), "{text}");
}
