//! What the permission rules say of a call and of the calls inside it.

use crate::bash::Unparsed;
use crate::config::{Config, Rule};

#[derive(Clone, Debug, Default)]
pub enum Verdict {
    #[default]
    Pass,
    Ask(Rule),
    /// There are deny or ask rules, and the text cannot be checked against them.
    Unchecked(Unparsed),
    Deny(Rule),
}

impl Verdict {
    /// In doubt a deny holds. Without rules there is no doubt.
    pub fn unchecked(cause: Unparsed, config: &Config) -> Self {
        let has_rules = !config.permissions.deny.is_empty() || !config.permissions.ask.is_empty();
        if has_rules { Verdict::Unchecked(cause) } else { Verdict::Pass }
    }

    /// The call does not simply run.
    pub fn objects(&self) -> bool {
        !matches!(self, Verdict::Pass)
    }

    /// No approval lets the call run.
    pub fn refuses(&self) -> bool {
        matches!(self, Verdict::Deny(_) | Verdict::Unchecked(_))
    }

    /// Keeps the stronger of the two.
    pub fn raise(&mut self, other: Self) {
        if other.strength() > self.strength() {
            *self = other;
        }
    }

    pub fn rule(&self) -> Option<&Rule> {
        match self {
            Verdict::Pass | Verdict::Unchecked(_) => None,
            Verdict::Ask(rule) | Verdict::Deny(rule) => Some(rule),
        }
    }

    /// One line that names the rule, its file and its reason.
    pub fn message(&self) -> Option<String> {
        if let Verdict::Unchecked(cause) = self {
            let advice = if let Unparsed::Syntax(_) = cause { "mend it" } else { "split it up" };
            return Some(format!("cannot check the command against the rules, as {cause}; hint: {advice}"));
        }
        let rule = self.rule()?;
        let verdict = if matches!(self, Verdict::Deny(_)) { "denied by" } else { "approval needed under" };
        let reason = rule.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
        Some(format!("{verdict} the rule {rule}{reason}").replace(['\r', '\n'], " "))
    }

    /// Orders verdicts: any deny, then the ask with the longest rule.
    pub fn strength(&self) -> usize {
        match self {
            Verdict::Pass => 0,
            Verdict::Ask(rule) => rule.command.len(),
            Verdict::Unchecked(_) => usize::MAX - 1,
            Verdict::Deny(_) => usize::MAX,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Every ask rule that was met, and not lifted.
    pub asks: Vec<Rule>,
    /// A rule asks about a call inside this one, which may meet a shim of its own.
    pub asks_inside: bool,
    /// An allow rule, and the ask rule that it lifted.
    pub lifted: Option<(Rule, Rule)>,
}
