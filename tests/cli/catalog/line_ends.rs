//! Output with Windows' line ends.

use rtk::catalog::Kind;
use rtk::filter;

use super::fixture;

#[test]
fn with_crlf_every_fixture_keeps_its_facts_and_saves_about_as_much() {
    let mut problems = Vec::new();
    for fixture in fixture::all().into_iter().filter(|fixture| !fixture.raw.contains(&b'\r')) {
        let (Some(plan), Ok(raw)) = (fixture.plan(), str::from_utf8(&fixture.raw)) else { continue };
        let shown =
            filter::compact(fixture::recipe(&plan), raw.replace('\n', "\r\n").as_bytes(), fixture.exit());
        let shown = String::from_utf8_lossy(&shown);
        let (path, usual) = (fixture.path.display(), fixture.compacted().len());
        let lost = fixture.fields("keeps").filter(|fact| !shown.contains(fact));
        problems.extend(lost.map(|fact| format!("{path}: lost `{fact}`")));
        // The room that the returns leave may go to a mark of the status.
        if shown.replace("\r\n", "\n").len() > usual + usual / 10 + "[exit 128]\n".len() {
            problems.push(format!("{path}: {} bytes, not {usual}\n{shown}", shown.len()));
        }
        let mut lines = shown.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        let lost_return =
            |line: &&str| !line.ends_with("\r\n") && raw.split_inclusive('\n').any(|it| it == *line);
        if let Some(line) = lines.find(lost_return).filter(|_| plan.kind == Kind::Content) {
            problems.push(format!("{path}: {line:?} lost its return"));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
