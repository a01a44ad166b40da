//! Each tool's filter on its captured output.

use rtk::{catalog, filter};

use super::fixture;

#[test]
fn fixtures_give_the_expected_result_and_keep_their_facts() {
    let mut problems = Vec::new();
    for fixture in fixture::all() {
        let (compact, path) = (fixture.compacted(), fixture.path.display());
        let text = String::from_utf8_lossy(&compact);
        for fact in fixture.fields("keeps").filter(|fact| !text.contains(fact)) {
            problems.push(format!("{path}: lost `{fact}`"));
        }
        if fixture.expected.as_ref() == Some(&compact) {
        } else if std::env::var_os("RTK_BLESS").is_some() {
            fixture.bless(&compact);
        } else {
            problems.push(format!("{path}: the result is now\n{text}"));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn every_tool_has_a_fixture_that_its_filter_shortens() {
    let fixtures = fixture::all();
    let shortens = |id| fixtures.iter().any(|it| it.tool == id && it.compacted().len() < it.raw.len());
    let tools = catalog::tools().map(|tool| tool.id);
    let lacking: Vec<_> = tools.filter(|&id| !shortens(id)).collect();
    assert!(lacking.is_empty() || std::env::var_os("RTK_FIXTURES").is_some(), "none for {lacking:?}");
}

#[test]
fn every_named_recogniser_exists() {
    let commands = catalog::tools().flat_map(|tool| tool.commands);
    let names = commands.flat_map(|command| command.recognisers.iter().copied());
    let names = names.chain(catalog::definitions().iter().map(|definition| definition.name));
    let missing: Vec<_> = names.filter(|name| filter::recogniser(name).is_none()).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn every_pattern_compiles_and_every_state_can_be_reached() {
    for definition in catalog::definitions() {
        for pattern in definition.cues.iter().chain(definition.rules.iter().map(|rule| &rule.pattern)) {
            filter::pattern::compile(pattern);
        }
        for state in definition.rules.iter().flat_map(|rule| rule.states) {
            let is_reached = *state == "start" || definition.rules.iter().any(|rule| rule.then == *state);
            assert!(is_reached, "{}: nothing leads to `{state}`", definition.name);
        }
    }
}
