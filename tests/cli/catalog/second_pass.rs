//! A link's text reaches the model through `rtk result`, whose filter must leave it as it is.

use rtk::filter;

use super::fixture;

#[test]
fn a_result_without_a_mark_is_unchanged_by_its_own_filter() {
    let mut faults = Vec::new();
    for fixture in fixture::all() {
        let (Some(plan), once) = (fixture.plan(), fixture.compacted()) else { continue };
        let twice = filter::compact(fixture::recipe(&plan), &once, fixture.exit());
        if twice != once && memchr::memmem::find(&once, b"rtk recall").is_none() {
            faults.push(format!("{} is then\n{}", fixture.path.display(), String::from_utf8_lossy(&twice)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
