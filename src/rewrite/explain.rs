//! What would happen to one command, in words.

use super::Step;
use crate::catalog::{self, Kind};
use crate::config::Config;
use crate::links::{self, gaps};
use crate::policy::matching::names_tool;
use crate::policy::{Outcome, Verdict};
use crate::tool::resolve;
use crate::{Call, Via, user_filters};

/// Topics, and the fact about each.
pub fn facts(step: &Step, config: &Config) -> Vec<(&'static str, String)> {
    let Some(typed) = Call::from_words(&step.call) else { return Vec::new() };
    let outcome = Outcome::of(&typed, if step.is_disabled { Via::Bypass } else { Via::Typed }, config);
    let call = step.rewritten.as_ref().unwrap_or(&typed);
    let tool = match resolve::real_tool(call) {
        _ if step.is_builtin() => "part of the shell".into(),
        Some(path) => path.display().to_string(),
        None => format!("`{}` not found", call.program.display()),
    };
    let rule = match (step.verdict.message(), &outcome.judgement.lifted) {
        (Some(message), _) => message,
        (None, Some((allow, ask))) => format!("allowed by the rule {allow}, which lifts {ask}"),
        (None, None) => "none".into(),
    };
    let rewrite = match (&step.rewritten, &outcome.substitution) {
        (Some(call), Some(substitution)) => format!("{call}, by the rule {}", substitution.rule.from),
        (Some(call), None) => call.to_string(),
        (None, _) => "none".into(),
    };
    let filter = match outcome.excluded_by {
        _ if matches!(step.verdict, Verdict::Deny(_)) => "none: the tool does not start".into(),
        _ if step.is_disabled => "none: compaction is turned off".into(),
        Some(entry) => format!("none: excluded by {entry}"),
        None if !step.command.to_model => "none: the output may go to a program or a file".into(),
        None => filter_of(call),
    };
    let mut facts = vec![("tool", tool), ("rule", rule), ("rewrite", rewrite), ("filter", filter)];
    let program = &step.call[0];
    if step.rewritten.is_some() || step.verdict.rule().is_some_and(|rule| names_tool(rule, program)) {
        let cause = gaps::cause(program, &links::wanted(&resolve::search_path())).filter(|_| !step.has_rtk);
        facts.extend(
            cause.map(|why| ("limit", format!("the rule does not hold through shims alone, as {why}"))),
        );
    }
    facts
}

fn filter_of(call: &Call) -> String {
    if user_filters::matches(call) {
        return "one from your filters.toml, when the model reads the output".into();
    }
    let Some(plan) = catalog::plan(call) else {
        let is_known = catalog::tool(call.tool()).is_some();
        return format!(
            "none: {}",
            if is_known { "this form of the tool runs raw" } else { "rtk has none for this tool" }
        );
    };
    let mut names = plan.recognisers.clone();
    names.extend(plan.runs_others.then_some("others by content"));
    let names = if names.is_empty() { "the budget alone".into() } else { names.join(", ") };
    let kind = if plan.kind == Kind::Content { "content" } else { "a log" };
    format!("{names} (`{}`, as {kind}), when the model reads the output", plan.label)
}
