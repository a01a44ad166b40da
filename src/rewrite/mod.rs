//! Shell text in, shell text out: `rtk` goes in front of the commands that it compacts or has rules for.

pub mod claude;
pub mod explain;
mod functions;
mod plan;
mod step;

pub use plan::{Rewrite, plan, plan_in};
pub use step::{Prefix, Step, Why};

use crate::bash::{Dialect, Unparsed};
use crate::call::{quote, quote_for_powershell};
use crate::config::Config;
use crate::policy::{self, Verdict};
use crate::rewrite::claude::{Rules, Ruling};

/// What `rtk rewrite` says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The host's rules allow every command.
    Allowed(String),
    Unchanged,
    HostDenies,
    HostDecides(String),
}

impl Answer {
    pub fn status(&self) -> u8 {
        match self {
            Answer::Allowed(_) => 0,
            Answer::Unchanged => 1,
            Answer::HostDenies => 2,
            Answer::HostDecides(_) => 3,
        }
    }
}

pub fn answer(text: &str, config: &Config, host: &Rules) -> Answer {
    plan(text, config)
        .map_or_else(|cause| unread(Dialect::Bash, text, cause, config), |plan| plan.answer(host))
}

pub fn unread(dialect: Dialect, text: &str, cause: Unparsed, config: &Config) -> Answer {
    let verdict = match dialect {
        Dialect::Bash => Verdict::unchecked(cause, config),
        _ => policy::judge_unread(text, cause, config),
    };
    verdict.message().map_or(Answer::Unchanged, |it| Answer::HostDecides(refusal(dialect, &it)))
}

/// A plugin runs the original unless it is given another command, so this is one that only refuses.
pub fn refusal(dialect: Dialect, reason: &str) -> String {
    let message = format!("rtk: {reason}");
    match dialect {
        Dialect::PowerShell => format!("throw {}", quote_for_powershell(&message)),
        _ => format!("echo {} >&2; (exit 126)", quote(&message)),
    }
}

impl Rewrite {
    pub fn answer(&self, host: &Rules) -> Answer {
        let verdicts = || self.steps.iter().map(|step| verdict_of(step, host));
        let strongest = verdicts().max().unwrap_or(Ruling::Unlisted);
        let is_guard = |step: &Step| step.verdict.objects();
        // A plugin runs the original on "the host denies", so rtk's own refusals come first.
        if strongest == Ruling::Deny && self.render(is_guard).is_none() {
            return Answer::HostDenies;
        }
        let is_free = |step: &Step| verdict_of(step, host) != Ruling::Deny && !claude::has_own(&step.call);
        let Some(text) = self.render(|step| is_guard(step) || is_free(step)) else {
            return Answer::Unchanged;
        };
        let is_plain =
            self.script_is_plain && self.steps.iter().all(|step| !is_guard(step) && step.rewritten.is_none());
        // OpenClaw has checked the command before it asks, and takes exit 3 for a reason to prompt.
        let needs_no_rule = std::env::var_os("RTK_REWRITE_HOST").is_some_and(|name| name == "openclaw");
        match strongest {
            Ruling::Allow if is_plain => Answer::Allowed(text),
            Ruling::Unlisted if is_plain && needs_no_rule && host.problems.is_empty() => {
                Answer::Allowed(text)
            }
            _ => Answer::HostDecides(text),
        }
    }
}

/// The host never sees what a `[[rewrite]]` rule runs, so its deny rules are applied to that here.
fn verdict_of(step: &Step, host: &Rules) -> Ruling {
    let denies_result =
        step.rewritten.as_ref().is_some_and(|call| host.judge_text(&call.to_string()) == Ruling::Deny);
    if denies_result { Ruling::Deny } else { host.judge(&step.command) }
}
