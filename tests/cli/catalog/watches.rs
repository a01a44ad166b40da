//! A watch gives its first screen, and then every change.

use std::time::Duration;

use rtk::catalog::{self, Treatment};
use rtk::filter::formats::is_redrawn;
use rtk::filter::{self, Imagined, NoArchive, Pipeline, Tick};
use rtk::{Call, Exit};

use super::fixture;
use super::formats::{assert_has, compact};

fn plan(command: &str) -> Treatment {
    catalog::plan(&Call::from_words(command.split(' ')).unwrap()).unwrap()
}

fn run_screen(status: &str, jobs: &str) -> String {
    let refreshing = "Refreshing run status every 3 seconds. Press Ctrl+C to quit.\n\n";
    let start = if status == "*" { refreshing } else { "" };
    format!("{start}{status} main CI · 7\nTriggered via push about 1 minute ago\n\nJOBS\n{jobs}")
}

const TESTING: &str = "* test (ID 2)\n  ✓ Set up job\n  * Build\n  * Test\n";
const LINTING: &str = "* lint (ID 1)\n  ✓ Set up job\n  * Lint\n";

#[test]
fn a_change_comes_at_once_and_under_its_job() {
    let mut pipeline = Pipeline::new((&plan("gh run watch 7")).into(), Box::new(Imagined));
    let mut after = |screen: String| {
        pipeline.feed(screen.as_bytes());
        pipeline.tick(Tick { elapsed: Duration::ZERO, quiet: true, interrupted: false });
        String::from_utf8(pipeline.take()).unwrap()
    };
    assert_has(
        &after(run_screen("*", &[LINTING, TESTING].concat())),
        &["* lint (ID 1)\n  * Lint\n* test (ID 2)\n  * Build\n"],
    );
    assert_eq!(after(run_screen("*", &[TESTING, LINTING].concat())), "[from here on, only changes]\n");
    let built = TESTING.replace("* Build", "✓ Build");
    assert_eq!(after(run_screen("*", &built)), "* test (ID 2)\n  ✓ Build\n  * Test\n");
    assert_eq!(after(run_screen("*", &built)), "[no longer: * lint (ID 1)]\n");
}

#[test]
fn only_a_whole_watch_has_a_verdict() {
    let failed = "X test in 9s (ID 2)\n  ✓ Set up job\n  X Build\n  - Test\n";
    let raw = [run_screen("*", TESTING), run_screen("*", failed), run_screen("X", failed)].concat();
    assert_has(
        &compact("gh run watch 7", &raw),
        &["X main CI · 7\nX test in 9s (ID 2)\n  X Build\n[the run failed"],
    );
    let piece = Treatment { fragment: true, ..plan("gh run watch 7") };
    for (start, _) in raw.match_indices('\n') {
        let text = filter::compact(&piece, &raw.as_bytes()[start + 1..], Exit::SUCCESS);
        let text = String::from_utf8(text).unwrap();
        assert!(!text.contains("[the run") && !text.contains("no longer"), "{text}");
        assert_eq!(text.contains("X Build"), raw[start..].contains("X Build"));
    }
}

#[test]
fn what_follows_the_last_screen_is_not_the_run_s() {
    let after = "notes:\n\n  - one\n  - two\n  ✓ three\n";
    let raw = [run_screen("*", TESTING), run_screen("✓", "✓ test in 9s (ID 2)\n"), after.into()].concat();
    assert_has(&compact("gh run watch 7", &raw), &[after]);
}

#[test]
fn where_nothing_can_be_stored_no_failure_or_name_is_left_out() {
    for fixture in fixture::all().iter().filter(|it| it.field("command").contains("watch")) {
        let Some(plan) = fixture.plan() else { continue };
        let mut pipeline = Pipeline::new(fixture::recipe(&plan), Box::new(NoArchive));
        pipeline.feed(&fixture.raw);
        pipeline.finish(Some(fixture.exit()));
        let text = String::from_utf8(pipeline.take()).unwrap();
        let raw = String::from_utf8_lossy(&fixture.raw);
        assert!(raw.split_whitespace().all(|word| text.contains(word)), "{:?}: {text}", fixture.path);
    }
}

#[test]
fn any_screen_gives_its_changes_with_their_parents() {
    let screen = |age: u32, web: &str, more: &str| {
        format!(
            "Services of the staging cluster at 10:00:{age:02}\nweb\n  state: {web}\ndatabase\n  state: ready  {age}s\n{more}"
        )
    };
    let mut raw =
        [screen(1, "starting", "migration running\n"), screen(5, "starting", "migration running\n")].concat();
    raw.extend((10..16).map(|age| screen(age, "ready", "")));
    assert!(is_redrawn(raw.as_bytes()));
    let plan = Treatment { recognisers: vec!["screens"], runs_others: false, ..Treatment::by_content("") };
    let text = String::from_utf8(filter::compact(&plan, raw.as_bytes(), Exit::SUCCESS)).unwrap();
    let changes = "[from here on, only changes]\nweb\n  state: ready\n[no longer: migration running]\n[+";
    assert!(text.starts_with(&(screen(1, "starting", "migration running\n") + changes)), "{text}");
}

#[test]
fn records_that_share_lines_are_no_screen() {
    let records =
        "Checking the state of every job\nname: a\nstate: done\nname: b\nstate: done\nname: c\nstate: done\n";
    assert!(!is_redrawn(records.repeat(6).as_bytes()));
    assert!(!is_redrawn(b"one\ntwo\nthree\n"));
}
