//! What holds for every filter, on its fixtures damaged at random.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestRunner};
use rtk::Exit;
use rtk::catalog::Treatment;
use rtk::filter::{self, Imagined, Pipeline, Recogniser, Tick};

use super::fixture::{self, Fixture};

/// Runs `property` on each fixture that has a filter. `PROPTEST_CASES` asks for a longer search.
fn for_every_filter<S: Strategy>(
    input: S,
    property: impl Fn(&Fixture, &Treatment, S::Value) -> TestCaseResult,
) {
    let cases = std::env::var("PROPTEST_CASES").map_or(8, |cases| cases.parse().unwrap());
    let mut failures = Vec::new();
    for (seed, fixture) in (0..).zip(fixture::all()) {
        let Some(plan) = fixture.plan() else { continue };
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            max_shrink_iters: 50,
            ..Config::default()
        };
        if let Err(failure) = TestRunner::new(config).run(&input, |value| property(&fixture, &plan, value)) {
            failures.push(format!("{}: {failure}", fixture.path.display()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Where, how many bytes go, and what comes in their place: noise, or another part of the output.
type Damage = Vec<(Index, usize, Result<Vec<u8>, Index>)>;

fn damage() -> impl Strategy<Value = Damage> {
    let byte = prop_oneof![any::<u8>(), proptest::sample::select(&b"\n\n\r\x1b \t:-+=_|[0"[..])];
    let patch = prop_oneof![vec(byte, 0..12).prop_map(Ok), any::<Index>().prop_map(Err)];
    vec((any::<Index>(), 0..60usize, patch), 0..8)
}

fn damaged(raw: &[u8], damage: Damage) -> Vec<u8> {
    let mut bytes = raw.to_vec();
    for (place, removed, patch) in damage {
        let at = place.index(bytes.len() + 1);
        let patch =
            patch.unwrap_or_else(|from| raw[from.index(raw.len() + 1)..].iter().copied().take(200).collect());
        bytes.splice(at..bytes.len().min(at + removed), patch);
    }
    bytes
}

/// The pipeline hides a panic from the model. This stage counts the runs that got to their end.
struct Finished(&'static AtomicUsize);

impl Recogniser for Finished {
    fn line(&mut self, line: filter::Line, out: &mut dyn filter::Output) {
        out.keep(line);
    }

    fn finish(&mut self, _failed: bool, _out: &mut dyn filter::Output) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

/// Feeds `raw` in pieces, with a pause after each piece if `paused`.
fn in_pieces(mut recipe: filter::Recipe, raw: &[u8], cuts: &[Index], paused: bool, exit: Exit) -> Vec<u8> {
    let mut ends: Vec<usize> = cuts.iter().map(|cut| cut.index(raw.len() + 1)).chain([raw.len()]).collect();
    ends.sort();
    let limit = if paused { 1 << 20 } else { 1500 };
    recipe.limits = Some(filter::Limits { log: limit, content: limit });
    let (mut pipeline, mut start) = (Pipeline::new(recipe, Box::new(Imagined)), 0);
    for end in ends {
        pipeline.feed(&raw[std::mem::replace(&mut start, end)..end]);
        if paused {
            pipeline.tick(Tick { elapsed: Duration::ZERO, quiet: end % 2 == 0, interrupted: false });
        }
    }
    pipeline.finish(Some(exit));
    pipeline.take()
}

#[test]
fn the_result_is_never_longer_and_does_not_depend_on_the_reads() {
    for_every_filter((damage(), vec(any::<Index>(), 1..30)), |fixture, plan, (damage, cuts)| {
        let raw = damaged(&fixture.raw, damage);
        let whole = in_pieces(fixture::recipe(plan), &raw, &[], false, fixture.exit());
        prop_assert!(whole.len() <= raw.len());
        prop_assert_eq!(in_pieces(fixture::recipe(plan), &raw, &cuts, false, fixture.exit()), whole);
        Ok(())
    });
}

#[test]
fn no_bytes_and_no_pause_make_a_filter_panic() {
    static FINISHED: AtomicUsize = AtomicUsize::new(0);
    for_every_filter(
        (damage(), vec(any::<u8>(), 161..300), vec(any::<Index>(), 0..6)),
        |fixture, plan, (damage, noise, cuts)| {
            let (mut recipe, before) = (fixture::recipe(plan), FINISHED.load(Ordering::Relaxed));
            recipe.stages.push(Box::new(Finished(&FINISHED)));
            in_pieces(recipe, &[damaged(&fixture.raw, damage), noise].concat(), &cuts, true, fixture.exit());
            prop_assert_eq!(FINISHED.load(Ordering::Relaxed), before + 1);
            Ok(())
        },
    );
}

#[test]
fn an_unknown_line_within_the_budget_is_kept() {
    for_every_filter(
        (vec(any::<Index>(), 1..12), vec(any::<Index>(), 0..3)),
        |fixture, plan, (places, cuts)| {
            let mut lines: Vec<Vec<u8>> =
                fixture.raw.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
            let unknown = |n: usize| format!("Zyx wird {n}mal anders: qu'est-ce que c'est?");
            for (n, place) in places.iter().enumerate() {
                lines.insert(place.index(lines.len().max(1)), format!("{}\n", unknown(n)).into_bytes());
            }
            let text = in_pieces(fixture::recipe(plan), &lines.concat(), &cuts, true, fixture.exit());
            let text = String::from_utf8_lossy(&text);
            prop_assert!((0..places.len()).all(|n| text.contains(&unknown(n))), "{}", text);
            Ok(())
        },
    );
}
