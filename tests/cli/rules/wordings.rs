//! A rule holds for each other way to say the same to the tool, and for nothing else.

use rtk::policy::judge_text;

use super::{denying, refusal, with_rules};

const TABLE: &str = include_str!("wordings.txt");

#[test]
fn every_wording_is_judged_as_listed() {
    let (mut rule, mut wrong) = ("", Vec::new());
    for line in TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let denies = |rule: &str, text: &str| judge_text(text, &denying(rule)).verdict.rule().is_some();
        let is_right = match line.split_at(2) {
            ("= ", other) => denies(rule, other) && denies(other, rule),
            ("- ", text) => denies(rule, text),
            ("+ ", text) => !judge_text(text, &denying(rule)).verdict.objects(),
            _ => {
                rule = line;
                true
            }
        };
        wrong.extend((!is_right).then(|| format!("{rule}: {line}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_other_names_of_a_tool_get_links() {
    let rules = r#"permissions.deny = ["gcc -static", "awk -i", "docker compose down", "timeout 0"]"#;
    let sandbox = with_rules(rules, &["gcc-14", "gawk", "docker-compose", "gtimeout"]);
    for call in ["gcc-14 -static a.c", "gawk -i inplace", "docker-compose down", "gtimeout 0 x"] {
        assert!(refusal(&sandbox, sandbox.shimmed(call)).contains("denied by the rule"), "{call}");
    }
}

#[test]
fn an_allow_for_one_kind_of_resource_covers_no_other() {
    let rules = "permissions = { ask = ['kubectl delete'], allow = ['kubectl delete pod *'] }";
    let config = rtk::config::Config::parse("config.toml".as_ref(), rules);
    for (operands, asks) in
        [("pods a", false), ("po/a", false), ("pod/a ns/b", true), ("pods,ns a", true), ("all", true)]
    {
        assert_eq!(
            judge_text(&format!("kubectl delete {operands}"), &config).verdict.objects(),
            asks,
            "{operands}"
        );
    }
}
