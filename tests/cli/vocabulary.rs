//! Rules know every subcommand and option that the help of a real tool tells.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use rtk::catalog::{Grammar, Meaning};
use rtk::policy::{Scripts, judge};

use crate::rules::denying;

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

fn denies(rule: &str, call: &str) -> bool {
    judge(&words(call), &denying(rule), Scripts::Skip).verdict.refuses()
}

/// What the catalog gets wrong about one subcommand. The notation is that of `[from_help]`.
fn faults(tool: &str, spellings: &str, options: &[String]) -> Vec<String> {
    let (usual, mut faults) = (spellings.split('|').next().unwrap(), Vec::new());
    let mut same = |one: String, other: String| {
        if one != other && !(denies(&one, &other) && denies(&other, &one)) {
            faults.push(format!("`{one}` is `{other}`"));
        }
    };
    spellings.split('|').for_each(|other| same(format!("{tool} {usual}"), format!("{tool} {other}")));
    // No rule refuses a call that only asks for help.
    for option in options.iter().filter(|option| !option.ends_with("--help")) {
        let value = if option.ends_with('=') { "value" } else { "" };
        let mut calls =
            option.trim_end_matches(['=', '?']).split('|').map(|it| format!("{tool} {usual} {it} {value}"));
        let first = calls.next().unwrap();
        calls.for_each(|other| same(first.clone(), other));
    }
    let grammar = Grammar::of(tool);
    if !usual.is_empty() && grammar.subcommand(usual).is_none() {
        faults.push(format!("`{tool} {usual}` exists"));
    }
    for option in options {
        let name = option.trim_end_matches(['=', '?']).rsplit('|').next().unwrap();
        let call = Meaning::of(grammar, &words(&format!("{usual} {name} WORD")));
        let is_value = call.operands.last().is_none_or(|last| last.text != "WORD" || last.is_likely_value);
        // Gradle's help does not show values.
        if is_value != option.ends_with('=') && tool != "gradle" {
            faults.push(format!("`{tool} {usual}` has `{option}`"));
        }
    }
    faults
}

#[test]
fn the_catalog_agrees_with_the_help_of_the_real_tools() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    if !root.join("target/vocabulary/installed").exists() {
        assert!(std::env::var_os("CI").is_none(), "run scripts/vocabulary/install");
        return eprintln!("skipped: scripts/vocabulary/install has not run");
    }
    let ran =
        Command::new("python3").arg("-B").arg(root.join("scripts/vocabulary/main.py")).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let tools: BTreeMap<String, BTreeMap<String, Vec<String>>> = serde_json::from_slice(&ran.stdout).unwrap();
    let mut wrong = Vec::new();
    for (tool, subcommands) in &tools {
        assert!(subcommands.values().flatten().count() >= 10, "the help of {tool} was not understood");
        assert!(!denies(&format!("{tool} one"), &format!("{tool} other")), "{tool}");
        wrong.extend(subcommands.iter().flat_map(|(spellings, options)| faults(tool, spellings, options)));
    }
    assert!(tools.len() >= 25 && wrong.is_empty(), "the help says that\n{}", wrong.join("\n"));
}
