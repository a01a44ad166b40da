//! The user's rules, and those of them that an agent would not meet.

use super::{Check, agent};
use crate::agent::Agent;
use crate::config;
use crate::integrations::carrier;
use crate::integrations::init::{self, Installed};
use crate::links::gaps;

pub fn in_force() -> Vec<Check> {
    let config = config::get();
    let permissions = &config.permissions;
    let lists = [("deny", &permissions.deny), ("ask", &permissions.ask), ("allow", &permissions.allow)];
    let mut lines: Vec<String> = lists
        .into_iter()
        .flat_map(|(kind, rules)| rules.iter().map(move |rule| format!("{kind} {rule}")))
        .collect();
    lines.extend(
        config.rewrites.iter().map(|rule| format!("rewrite {} to `{}`", rule.from, rule.to.join(" "))),
    );
    if lines.is_empty() {
        lines.push("none".into());
    }
    lines.extend(config.files.iter().filter_map(|file| file.notice()));
    lines.into_iter().map(|line| Check::ok("rules", line)).collect()
}

/// A permission holds wherever a command's text is checked. A rewrite needs a hook.
pub fn that_need_a_hook(found: &[Agent], hooks: &[Installed]) -> Vec<Check> {
    let found: Vec<Agent> = found.iter().copied().filter(|&agent| carrier::of(agent).is_ok()).collect();
    let check = |gap: gaps::Gap| {
        let lacks = |agent: &Agent| {
            !hooks.iter().any(|hook| hook.agent == *agent && hook.has_hook)
                && (gap.is_rewrite || !carrier::has_check(*agent))
        };
        let fix = |agent| if gap.is_rewrite { init::command(agent, true) } else { agent::install(agent) };
        let lacking = found.iter().copied().filter(lacks);
        let (names, fixes): (Vec<_>, Vec<_>) = lacking.map(|agent| (agent.name(), fix(agent))).unzip();
        let detail = format!("{}; nothing else applies it in {}", gap.text, names.join(", "));
        match names.is_empty() {
            true => found.is_empty().then(|| Check::ok("config", &gap.text)),
            false => Some(Check::broken("config", detail, fixes.join(" && "))),
        }
    };
    gaps::all(config::get()).into_iter().filter_map(check).collect()
}
