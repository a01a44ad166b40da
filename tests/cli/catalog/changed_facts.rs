//! Two outputs that differ in a fact never give the same text without a mark.

use std::ops::Range;

use proptest::sample::subsequence;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use rtk::filter::{self, Line, Output, Recipe, Recogniser};
use rtk::{Exit, catalog, pattern};

use super::fixture;

/// Words tried in each fixture. `PROPTEST_CASES` asks for more.
const WORDS: usize = 40;

/// Parts of a line that may go while the rest stays: they tell of the tool, not of the user's work.
const NO_FACTS: &[&str] = &[
    // Colour, and text that was redrawn.
    r"\x1b\[[\d;?]*[A-Za-z]|\^\[\[[\d;]*[mK]",
    r"^\r[-\d .:kMGTP\r]+$|^.*\r.",
    // How far the run has come.
    r"\[ *\d+%\]|\] \( *\d+/\d+\) |^ *\d+/\d+ Test |^#\d+ \d+\.\d+ ",
    // How long a step took, how fast it was, and when it ran.
    r"\b(\d+m)?[\d.]+ ?(ms|s|seconds)\b|[\d.]+ (runs|assertions|[KM]B)/s|; finished in|\([\d.]+=setup.* seconds\)",
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:[\d.]+)?(Z| ?[+-]\d{4})?|at \d\d:\d\d:\d\d",
    // Numbers that differ in each run or build.
    r"' \(\d+\) panicked|pid=\d+|\(\S*/deps/|-[0-9a-f]{16}\)$",
    // The tool's own wording.
    r" commits?\.$|profile \[[a-z +]+\] target\(s\)|block \(\d+ levels\)|#\d+ built at| Run with --.*",
];

fn words(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    pattern!(r"\w+").find_iter(text).map(|word| word.range())
}

/// With another last character of the same class, so that the word keeps its shape.
fn changed(raw: &[u8], word: &Range<usize>) -> Vec<u8> {
    let mut raw = raw.to_vec();
    let last = &mut raw[word.end - 1];
    *last = if b"9fzFZ".contains(last) {
        *last - 1
    } else if *last == b'_' {
        b'x'
    } else {
        *last + 1
    };
    raw
}

/// Each of `tried` that can change unnoticed, though other words of its line reach the result.
fn unnoticed(raw: &[u8], tried: Vec<Range<usize>>, compact: impl Fn(&[u8]) -> Vec<u8>) -> Vec<String> {
    let result = compact(raw);
    if memchr::memmem::find(&result, b"rtk recall").is_some() {
        return Vec::new();
    }
    let fault = |word: Range<usize>| {
        let start = memchr::memrchr(b'\n', &raw[..word.start]).map_or(0, |at| at + 1);
        let line = raw[start..].split(|&byte| byte == b'\n').next()?;
        let mut no_facts = NO_FACTS.iter().map(|part| filter::pattern::shared(part));
        let is_no_fact =
            no_facts.any(|part| part.find_iter(line).any(|it| it.range().contains(&(word.end - 1 - start))));
        // `test_tax (tests.Cart.test_tax)` needs its name once.
        let is_said_twice =
            word.len() > 3 && words(line).filter(|it| line[it.clone()] == raw[word.clone()]).count() > 1;
        if is_no_fact || is_said_twice || compact(&changed(raw, &word)) != result {
            return None;
        }
        // A word that a rule depends on changes more than itself.
        let is_carried = |other: Range<usize>| {
            let after = compact(&changed(raw, &(start + other.start..start + other.end)));
            after.len() == result.len() && after != result
        };
        words(line)
            .any(is_carried)
            .then(|| format!("`{}` in {}", raw[word].escape_ascii(), line.escape_ascii()))
    };
    tried.into_iter().filter_map(fault).collect()
}

#[test]
fn a_changed_word_changes_the_result_unless_its_whole_line_is_noise() {
    let most = std::env::var("PROPTEST_CASES").map_or(WORDS, |cases| cases.parse().unwrap());
    let mut faults = Vec::new();
    for fixture in fixture::all() {
        let Some(plan) = fixture.plan() else { continue };
        let all: Vec<_> = words(&fixture.raw).collect();
        let count = most.min(all.len());
        let tried = subsequence(all, count).new_tree(&mut TestRunner::deterministic()).unwrap().current();
        let found = unnoticed(&fixture.raw, tried, |raw| {
            filter::compact(fixture::recipe(&plan), raw, fixture.exit())
        });
        let name = fixture.path.file_name().unwrap().display();
        faults.extend(found.iter().map(|fault| format!("{}/{name}: {fault}", fixture.tool)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_filter_that_drops_part_of_a_line_is_caught() {
    struct Careless;

    impl Recogniser for Careless {
        fn line(&mut self, line: Line, out: &mut dyn Output) {
            if !line.text.starts_with(b"waiting") {
                out.keep(line.with(line.text.split(|&byte| byte == b',').next().unwrap()));
            }
        }
    }

    let raw = "waiting for the lock\n".repeat(8) + "copied orders, 17\n";
    let compact = |raw: &[u8]| {
        filter::compact(Recipe::new(catalog::Kind::Log, vec![Box::new(Careless)]), raw, Exit::SUCCESS)
    };
    assert_eq!(
        unnoticed(raw.as_bytes(), words(raw.as_bytes()).collect(), compact),
        ["`17` in copied orders, 17"]
    );
}
