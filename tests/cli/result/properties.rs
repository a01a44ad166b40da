//! What holds for every result: all fixtures, whole, in part, and side by side.

use proptest::prelude::*;
use proptest::test_runner::{Config as Runs, RngSeed, TestRunner};
use rtk::compact::{self, Imaginary, Request, Tool};
use rtk::config::Config;

use crate::catalog::fixture::{self, Fixture};

fn result(input: &str, tool: Tool, output: &[u8], status: i64) -> Vec<u8> {
    let request = Request {
        input: input.into(),
        tool,
        status: Some(status),
        cwd: Some("/project".into()),
        ..Request::default()
    };
    compact::whole(&request, output, &Config::default(), &mut Imaginary::default())
        .map_or(output.to_vec(), |it| it.text)
}

fn check(input: &str, tool: Tool, output: &[u8], status: i64) -> Result<Vec<u8>, TestCaseError> {
    let once = result(input, tool, output, status);
    prop_assert!(once.len() <= output.len(), "{input}: longer than its input");
    let twice = result(input, tool, &once, status);
    prop_assert!(
        twice == once,
        "{input}: a second pass makes\n{}\nof\n{}",
        String::from_utf8_lossy(&twice),
        String::from_utf8_lossy(&once)
    );
    Ok(once)
}

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Runs {
        cases,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Runs::default()
    })
}

fn lines(fixture: &Fixture) -> Vec<&[u8]> {
    fixture.raw.split_inclusive(|&byte| byte == b'\n').collect()
}

#[test]
fn a_links_text_passes_unchanged() {
    let changed = fixture::all().into_iter().filter(|fixture| {
        let (compact, status) = (fixture.compacted(), fixture.exit().status().into());
        // A link leaves JSON indented.
        let is_json = compact.starts_with(b"{") || compact.starts_with(b"[\n");
        compact != fixture.raw
            && !is_json
            && result(fixture.field("command"), Tool::Bash, &compact, status) != compact
    });
    assert_eq!(Vec::from_iter(changed.map(|fixture| fixture.path)), [""; 0].map(std::path::PathBuf::from));
}

#[test]
fn a_fragment_is_never_longer_and_gets_no_verdict() {
    let fixtures = fixture::all();
    let verdict = regex::bytes::Regex::new(r"(?m)^\[(exit \d+|\d+ [a-z ]+)\]$").unwrap();
    let stages = prop::sample::select(vec!["head -40", "tail -n 40", "grep -v x", "sed -n 5,40p", "sort"]);
    let cases = (0..fixtures.len(), stages, any::<prop::sample::Index>(), 5..60usize, 0..2i64);
    let outcome = runner(400).run(&cases, |(at, stage, start, count, status)| {
        let lines = lines(&fixtures[at]);
        let fragment =
            Vec::from_iter(lines.iter().skip(start.index(lines.len().max(1))).take(count).copied()).concat();
        let input = format!("{} 2>&1 | {stage}", fixtures[at].field("command"));
        let text = check(&input, Tool::Bash, &fragment, status)?;
        prop_assert!(
            !verdict.is_match(&text) || verdict.is_match(&fragment),
            "{input}\n{}",
            String::from_utf8_lossy(&text)
        );
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn two_commands_in_a_row_keep_the_facts_of_both() {
    let fixtures = fixture::all();
    let cases = (0..fixtures.len(), 0..fixtures.len(), any::<bool>());
    let outcome = runner(300).run(&cases, |(one, other, is_labelled)| {
        let (one, other) = (&fixtures[one], &fixtures[other]);
        let (echo, label) = if is_labelled { ("echo next; ", "next\n") } else { ("", "") };
        let input = format!("{}; {echo}{}", one.field("command"), other.field("command"));
        let output = [one.raw.trim_ascii_end(), b"\n", label.as_bytes(), &other.raw].concat();
        let (raw, text) = (String::from_utf8_lossy(&output), check(&input, Tool::Bash, &output, 0)?);
        let text = String::from_utf8_lossy(&text);
        let filtered = [one, other].into_iter().filter(|it| it.compacted() != it.raw);
        for fact in filtered.flat_map(|it| it.fields("keeps")).filter(|fact| raw.contains(fact)) {
            // Beside a search, a finding may come to stand under its file's name.
            prop_assert!(
                fact.splitn(2, ':').all(|part| text.contains(part)),
                "{input}: lost `{fact}` in\n{text}"
            );
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn no_text_makes_it_panic() {
    let pieces = [
        "\n",
        "{\n",
        "}",
        "  \"a\": 1,\n",
        "\"node_id\":\"x\",",
        "\"url\":\"https://api.github.com/",
        "\"",
        "\\",
        "  7\t",
        "8→",
        "a.rs:1:",
        "\x1b[",
        "\r",
        "é",
        "--\n",
        "diff --git a b\n",
        "@@ -1 +1 @@\n",
        " ",
        "x\n",
    ];
    let words = [
        "cat -n f",
        "git diff",
        "rg -n x",
        "gh api x",
        "echo x",
        "ssh",
        "docker exec",
        "sed",
        "|",
        ";",
        "&&",
        "$(",
        ")",
        "'",
        ">f",
        "make",
        "tail",
    ];
    let tools = prop::sample::select(vec![Tool::Bash, Tool::Bash, Tool::Read, Tool::Grep, Tool::Glob]);
    let texts =
        |pieces: &[&'static str], most| prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..most);
    let outcome = runner(600)
        .run(&(texts(&words, 6), tools, texts(&pieces, 200)), |(input, tool, output)| {
            check(&input.join(" "), tool, output.concat().as_bytes(), 0).map(drop)
        });
    outcome.unwrap();
}
