//! What would happen to one command, in words.

use super::Step;
use crate::compact::{self, Site, Streams};
use crate::config::Config;
use crate::links::{self, gaps};
use crate::policy::matching::names_tool;
use crate::policy::{Outcome, Verdict};
use crate::tool::resolve;
use crate::{Call, Via};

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
    let site = Site { streams: Streams::of(&step.command), is_off: step.is_disabled, ..Site::plain(config) };
    let filter = match compact::choose(call, &site) {
        _ if matches!(step.verdict, Verdict::Deny(_)) => "none: the tool does not start".into(),
        Ok(choice) => choice.to_string(),
        Err(reason) => format!("none: {reason}"),
    };
    let mut facts = vec![("tool", tool), ("rule", rule), ("rewrite", rewrite), ("filter", filter)];
    let program = &step.call[0];
    if step.rewritten.is_some() || step.verdict.rule().is_some_and(|rule| names_tool(rule, program)) {
        let cause = gaps::cause(program, &links::wanted(&resolve::search_path())).filter(|_| !step.has_rtk);
        facts.extend(
            cause.map(|why| ("limit", format!("the rule does not hold through links alone, as {why}"))),
        );
    }
    facts
}
