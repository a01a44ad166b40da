//! A filter that meets a part of the output, as after `| tail`, states nothing of the whole.

use rtk::catalog::Treatment;
use rtk::{Exit, filter, pattern};

use super::fixture;

/// The counts and verdicts in `result` that no line of `raw` states.
fn conclusions(raw: &[u8], result: &[u8]) -> Vec<String> {
    let conclusion = pattern!(r"(?m)^\[\d+ [a-z].*\]$|^\[(passing|lock).*\d.*\]$|\(\d+ suites?\)$");
    let found = conclusion.find_iter(result).map(|it| it.as_bytes());
    let own = found.filter(|text| memchr::memmem::find(raw, text).is_none());
    own.map(|text| text.escape_ascii().to_string()).collect()
}

#[test]
fn no_window_of_a_fixture_gives_a_count_or_a_verdict() {
    let (mut faults, mut counted_whole) = (Vec::new(), 0);
    for fixture in fixture::all() {
        let Some(plan) = fixture.plan() else { continue };
        counted_whole += conclusions(&fixture.raw, &fixture.compacted()).len();
        let plan = Treatment { fragment: true, ..plan };
        let lines: Vec<_> = fixture.raw.split_inclusive(|&byte| byte == b'\n').collect();
        for (start, end) in [(0, 4), (0, 2), (0, 3), (1, 3), (1, 4), (2, 4), (3, 4)] {
            let raw = lines[lines.len() * start / 4..lines.len() * end / 4].concat();
            let result = filter::compact(fixture::recipe(&plan), &raw, Exit::SUCCESS);
            faults.extend(conclusions(&raw, &result).iter().map(|it| format!("{:?}: {it}", fixture.path)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(counted_whole > 0 || std::env::var_os("RTK_FIXTURES").is_some());
}
