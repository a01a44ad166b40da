//! Seeded random input. `FUZZ_CASES` and `FUZZ_SEED` make a longer run of it.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config as Runs, RngSeed, TestCaseResult, TestRunner};
use rtk::config::Config;
use rtk::policy::{Outcome, Scripts, Verdict, judge};
use rtk::{Call, Via};

pub fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value) -> TestCaseResult) {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u32>().unwrap());
    let (cases, seed) = (setting("FUZZ_CASES").unwrap_or(cases), setting("FUZZ_SEED").unwrap_or(1));
    let runs =
        Runs { cases, rng_seed: RngSeed::Fixed(seed.into()), failure_persistence: None, ..Runs::default() };
    TestRunner::new(runs).run(&strategy, test).unwrap_or_else(|failure| panic!("{failure}"));
}

fn config(text: &str) -> Config {
    Config::parse(Path::new("/config.toml"), text)
}

const SHELL: &[&str] = &[
    "git status",
    "git status",
    "git push -f",
    "cargo test",
    " ",
    " ",
    " ",
    ";",
    "; ",
    "\n",
    "&&",
    "||",
    "|",
    "&",
    "(",
    ")",
    "{ ",
    "; }",
    "$(",
    "`",
    "'",
    "\"",
    "\\",
    "\\\n",
    "$",
    "${",
    "}",
    "$'",
    "$((",
    "))",
    "<",
    ">",
    "2>&1",
    "<<E",
    "<<'E'",
    "\nE\n",
    "<<<",
    "<(",
    "#",
    "é",
    "=",
    "a=",
    "a=(",
    "if ",
    "; then ",
    "; fi",
    "for a in ",
    "; do ",
    "; done",
    "case a in ",
    ";;",
    " esac",
    "[[ ",
    " ]]",
    "! ",
    "time ",
    "env ",
    "bash -c ",
    "eval ",
    "f() ",
    "coproc ",
    "-",
    "x",
    "xargs ",
    "rtk ",
];

#[test]
fn any_text_gains_nothing_but_whole_prefixes() {
    let config = config("[permissions]\ndeny = ['git push -f']");
    for_all(3000, prop::collection::vec(select(SHELL), 1..14), |pieces| {
        let text = pieces.concat();
        let plan = rtk::rewrite::plan(&text, &config);
        // A panic in the parser is caught, and reported as this.
        prop_assert!(plan.as_ref().err() != Some(&rtk::bash::Unparsed::TooDeep), "{text}");
        let Some(rewritten) = plan.ok().and_then(|plan| plan.render(|_| true)) else { return Ok(()) };
        let bare = |text: &str| text.replace("rtk bypass ", "").replace("rtk ", "");
        let is_wrapped = rewritten == format!("rtk bypass bash -c {}", rtk::call::quote(&text));
        prop_assert!(is_wrapped || bare(&rewritten) == bare(&text), "{text} -> {rewritten}");
        Ok(())
    });
}

const TOOLS: &[&str] =
    &["git push", "rm", "npm", "docker", "python", "uv run", "find", "sh", "env", "xargs", "curl", "other"];
const WORDS: &[&str] = &[
    "",
    "-",
    "--",
    "-f",
    "-rf",
    "-é",
    "-fé",
    "--force",
    "--fo",
    "--=",
    "-=",
    "--a=b",
    "-X",
    "-XY",
    "-m",
    "-c",
    "-o",
    "-S",
    "-exec",
    ";",
    "+",
    "{}",
    "*",
    "a*",
    ":",
    "+:",
    "/",
    "~",
    "..",
    "a@",
    "@",
    "run",
    "test",
    "i",
    "container",
    "rm",
    "npm",
    "x",
    "A=1",
];

fn words() -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(select(WORDS), 0..6)
}

fn typed(tool: &str, args: &[&str]) -> String {
    [tool.to_owned()]
        .into_iter()
        .chain(args.iter().map(|arg| rtk::call::quote(arg)))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_rule_denies_its_own_words_and_no_call_upsets_it() {
    for_all(2000, (select(TOOLS), words(), words()), |(tool, own, other)| {
        let rule = toml::Value::from(typed(tool, &own));
        let call =
            |args: &[&str]| tool.split(' ').chain(args.iter().copied()).map(String::from).collect::<Vec<_>>();
        let denying = config(&format!("[permissions]\ndeny = [{rule}]"));
        let verdict = judge(&call(&own), &denying, Scripts::Read).verdict;
        prop_assert!(matches!(verdict, Verdict::Deny(_)) || !denying.problems.is_empty(), "{rule}");

        let mixed = config(&format!(
            "[[rewrite]]\nfrom = {rule}\nto = 'z'\n[permissions]\nask = ['{tool}']\nallow = [{rule}]"
        ));
        Outcome::of(&Call::from_words(call(&[&other[..], &own].concat())).unwrap(), Via::Typed, &mixed);
        Ok(())
    });
}

#[test]
fn no_damage_to_a_config_file_silently_drops_a_rule() {
    const FILE: &str = "[hooks]\nexclude_commands = [\"ls\"]\n[permissions]\ndeny = [\n  \"rm -rf\",\n  \"git push\",\n]\nask = ['é']\n";
    let damage = select(&["", "\"", "'", "[", "]", "{", "}", ",", "=", "\n", "\\", "x", "“", ":", "."][..]);
    for_all(2000, (0..FILE.chars().count(), 0..2_usize, damage), |(at, removed, added)| {
        let text: String =
            FILE.chars().take(at).chain(added.chars()).chain(FILE.chars().skip(at + removed)).collect();
        let config = config(&text);
        let holds = config.permissions.deny.iter().any(|rule| rule.command == "git push");
        prop_assert!(holds || !text.contains("\n  \"git push\",") || !config.problems.is_empty(), "{text}");
        prop_assert!(holds || !text.contains("\ndeny = [\n  \"rm -rf\",\n  \"git push\","), "{text}");
        Ok(())
    });
}
