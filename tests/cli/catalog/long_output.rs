//! The budget of a log, and time passing, on made-up output.

use std::time::Duration;

use rtk::Exit;
use rtk::catalog::{Kind, Treatment};
use rtk::filter::{self, Imagined, Line, Output, Pipeline, Recipe, Recogniser, Tick};

fn steps(range: std::ops::Range<u32>) -> String {
    range.map(|step| format!("step {step} of the pipeline has been carried out\n")).collect()
}

fn log(raw: &str) -> String {
    String::from_utf8(filter::compact(&Treatment::by_content("make"), raw.as_bytes(), Exit::Code(2))).unwrap()
}

fn tick(pipeline: &mut Pipeline, seconds: u64, quiet: bool) -> String {
    pipeline.tick(Tick { elapsed: Duration::from_secs(seconds), quiet, interrupted: false });
    String::from_utf8(pipeline.take()).unwrap()
}

fn pipeline() -> Pipeline {
    Pipeline::new((&Treatment::by_content("make")).into(), Box::new(Imagined))
}

#[test]
fn a_long_log_keeps_its_start_its_failures_with_context_and_its_end() {
    let failure = "loading the schema\nTraceback (most recent call last):\n  File \"db.py\", line 4\nKeyError: 'port'\n";
    let text = log(&[&steps(0..5000), failure, &steps(5000..9000)].concat());
    assert!(text.len() <= 10_000 && text.starts_with("step 0 ") && text.contains(failure), "{text}");
    assert!(text.ends_with("step 8999 of the pipeline has been carried out\n[exit 2]\n"));
}

#[test]
fn one_loud_problem_leaves_room_for_a_quiet_one() {
    let loud = |from: u32| {
        (from..from + 9000).map(|n| format!("ERROR retry {n}: connection reset\n")).collect::<String>()
    };
    assert!(
        log(&[&loud(0), "fatal: the disk is full\n", &loud(9000)].concat())
            .contains("fatal: the disk is full")
    );
}

#[test]
fn a_gap_over_folded_findings_spans_every_place() {
    let word =
        |n: u32| [n / 26, n % 26].map(|letter| char::from(b'a' + letter as u8)).iter().collect::<String>();
    let findings = |file: &'static str| {
        (0..400).map(move |n| format!("{file}.py:{n}: error: {0} does not go with any {0}  [{0}]\n", word(n)))
    };
    let raw: String = findings("cart").chain(findings("tax")).collect();
    let plan = rtk::catalog::plan(&rtk::Call::from_words(["mypy", "."]).unwrap()).unwrap();
    let text = String::from_utf8(filter::compact(&plan, raw.as_bytes(), Exit::Code(1))).unwrap();
    let gaps: Vec<_> = (text.lines())
        .filter_map(|line| line.split_once(" --from ")?.1.trim_end_matches(']').split_once(" --lines "))
        .map(|(from, count)| [from, count].map(|number| number.parse::<u32>().unwrap()))
        .map(|[from, count]| from..from + count)
        .collect();
    assert!(!gaps.is_empty() && text.contains("  at cart.py:0, tax.py:0"), "{text}");
    for n in 0..400 {
        let is_shown = text.contains(&format!("tax.py:{n}\n"));
        assert!(is_shown || gaps.iter().any(|gap| gap.contains(&(401 + n))), "{n}:\n{text}");
    }
}

#[test]
fn colour_redrawn_progress_and_repeats_are_folded() {
    let redrawn: String = (0..=100).map(|percent| format!("Fetching {percent}%\r")).collect();
    let raw =
        [&redrawn, "\n\x1b[31mred\x1b[0m\r\n", &"waiting for the server\n".repeat(30), "denied\rtrying\n"];
    let expected = "Fetching 100%\nred\nwaiting for the server\n[repeated 29 more times]\ndenied\ntrying\n";
    assert_eq!(log(&raw.concat()), format!("{expected}[exit 2]\n"));
}

#[test]
fn records_between_carriage_returns_can_be_recalled() {
    let records: String = (0..12).map(|row| format!("row {row} of the monthly report\r")).collect();
    assert!(log(&(records + "\n")).starts_with("row 11 of the monthly report\n[+1 redrawn line: rtk recall"));
}

#[test]
fn a_busy_run_past_the_budget_shows_life_and_failures_but_stays_short() {
    let (mut pipeline, mut shown) = (pipeline(), String::new());
    for second in 0..600 {
        pipeline.feed(steps(second * 100..second * 100 + 100).as_bytes());
        if second == 300 {
            pipeline.feed(b"error: the cache is corrupt\n");
        }
        shown += &tick(&mut pipeline, second.into(), false);
        assert_eq!(shown.contains("the cache is corrupt"), second >= 300);
    }
    assert!(shown.matches("running ").count() >= 8 && shown.len() < 15_000, "{shown}");
}

struct Panics;

impl Recogniser for Panics {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        assert!(line.text != b"boom");
        out.keep(line.with(&line.text[..1]));
    }
}

#[test]
fn after_a_filter_panics_the_rest_flows_raw() {
    let raw = steps(0..10);
    for has_flowed in [false, true] {
        let mut pipeline = Pipeline::new(Recipe::new(Kind::Log, vec![Box::new(Panics)]), Box::new(Imagined));
        pipeline.feed(raw.as_bytes());
        let early = if has_flowed { tick(&mut pipeline, 1, true) } else { String::new() };
        for part in ["bo", "om\nsecond\n", "third\n"] {
            pipeline.feed(part.as_bytes());
        }
        pipeline.finish(Some(Exit::SUCCESS));
        let text = early + &String::from_utf8(pipeline.take()).unwrap();
        assert!(text.ends_with("\nboom\nsecond\nthird\n"), "{text}");
        assert!(
            if has_flowed { text.contains("rtk recall 00000000 --full") } else { text.starts_with(&raw) },
            "{text}"
        );
    }
}

#[test]
fn a_line_that_a_pause_splits_is_not_shown_in_half() {
    for before in [20, 5000] {
        let mut pipeline = pipeline();
        pipeline.feed(format!("{}migrated 12", steps(0..before)).as_bytes());
        let mut text = tick(&mut pipeline, 1, true);
        assert!(text.ends_with("migrated 12"), "{text}");
        pipeline.feed(format!("345 rows\n{}", steps(5000..9000)).as_bytes());
        pipeline.finish(Some(Exit::SUCCESS));
        text += str::from_utf8(&pipeline.take()).unwrap();
        assert!(text.contains("\nmigrated 12345 rows\n"), "{text}");
    }
}

#[test]
fn a_failure_that_a_pause_splits_is_still_seen() {
    let mut pipeline = pipeline();
    pipeline.feed(format!("{}fat", steps(0..5000)).as_bytes());
    // The line has been open for two pauses, and the tool is not quiet.
    let mut text = tick(&mut pipeline, 1, false) + &tick(&mut pipeline, 2, false);
    pipeline.feed(format!("al: the disk is full\n{}", steps(5000..9000)).as_bytes());
    pipeline.finish(Some(Exit::FAILURE));
    text += str::from_utf8(&pipeline.take()).unwrap();
    assert!(text.contains("\nfatal: the disk is full\n"), "{text}");
}

#[test]
fn marks_leave_a_dense_log_room_for_its_errors() {
    let word =
        |n: u32| [n / 26, n % 26].map(|letter| char::from(b'a' + letter as u8)).iter().collect::<String>();
    let text = log(&(0..400)
        .map(|n| format!("{}error: {} is not a known name\n", steps(0..9), word(n)))
        .collect::<String>());
    let marks: usize = text.lines().filter(|line| line.starts_with("[+")).map(|line| line.len() + 1).sum();
    assert!(text.len() <= 10_000 && marks * 3 < text.len() && text.contains("rtk recall"), "{marks}: {text}");
}
