//! What to do with one command, whatever the agent's protocol.

use crate::bash::Dialect;
use crate::config::Config;
use crate::integrations::host::{Decision, Host, Objection, Permit, Request};
use crate::integrations::{agents, carrier, check};
use crate::policy::Verdict;
use crate::rewrite::{self, Rewrite, Step, Why};

pub fn decide(request: &Request) -> Decision {
    Case::open(request).map_or_else(|early| early, |case| case.decide(case.host.can_prompt()))
}

pub fn decide_without_prompt(request: &Request) -> Decision {
    Case::open(request).map_or_else(|early| early, |case| case.decide(false))
}

/// For a caller that can only replace the text. Behind `rtk`, a denied call refuses itself.
pub fn decide_unable_to_block(request: &Request) -> Option<String> {
    let case = match Case::open(request) {
        Ok(case) => case,
        Err(Decision::Deny(reason)) => return Some(rewrite::refusal(request.dialect(), &reason)),
        Err(_) => return None,
    };
    match case.decide(false) {
        Decision::Rewrite { command, .. } => Some(command),
        Decision::Deny(_) if case.plan.verdict().refuses() => case.plan.render(is_for_rule),
        _ => None,
    }
}

struct Case<'a> {
    request: &'a Request,
    plan: Rewrite,
    host: Box<dyn Host>,
}

impl<'a> Case<'a> {
    /// Decides at once when rtk has no part in the command, which spares reading the agent's rules.
    fn open(request: &'a Request) -> Result<Self, Decision> {
        // A rewrite would escape the agent's rules for PowerShell, which are not read.
        if request.dialect() == Dialect::PowerShell {
            return Err(check::decide(request, || false));
        }
        let config = Config::load(&request.folder());
        let mut plan = rewrite::plan(&request.command, &config).map_err(|cause| {
            Verdict::unchecked(cause, &config).message().map_or(Decision::Pass, Decision::Deny)
        })?;
        leave_to_shims(request, &mut plan);
        let has_part =
            |step: &Step| step.prefix.is_some() || step.has_rtk || step.verdict.message().is_some();
        if !plan.steps.iter().any(has_part) {
            return Err(Decision::Pass);
        }
        let host = (agents::of(request.agent).host)(request);
        plan.rtk = host.program();
        Ok(Self { request, plan, host })
    }

    fn decide(&self, can_prompt: bool) -> Decision {
        let Self { request, plan, host } = self;
        let objection = |only: fn(&Step) -> bool| {
            plan.steps.iter().filter(|step| only(step)).filter_map(|step| host.objection(step)).max()
        };
        let (any, behind_rtk) = (objection(|_| true), objection(|step| step.has_rtk));
        let own_rule = plan.verdict().message();
        match (plan.verdict(), &own_rule) {
            (verdict, Some(reason)) if verdict.refuses() => return Decision::Deny(reason.clone()),
            _ if behind_rtk == Some(Objection::Denies)
                || own_rule.is_some() && any == Some(Objection::Denies) =>
            {
                return Decision::Deny(
                    "The user's permission rules deny this command, with or without rtk.".into(),
                );
            }
            _ if any == Some(Objection::Denies) => return Decision::Pass,
            _ => {}
        }
        let for_rules = || plan.render(is_for_rule).map_or(Decision::Pass, unapproved);
        // A rewrite would escape the rules that were not read.
        let must_stay = host.has_unread_rules() || request.agent.has_uncertain_home();
        if let Some(reason) = own_rule {
            if must_stay {
                return check::decide(request, || false);
            }
            let agreed = can_prompt.then(|| plan.render_prompted(is_for_rule).ok()).flatten();
            return agreed.map_or_else(for_rules, |command| Decision::Ask { command, reason });
        }
        if behind_rtk.is_some() {
            // The agent would have asked about this call, but does not see it behind `rtk`.
            let reason = "The user's permission rules ask about this command".to_owned();
            return match can_prompt {
                true => Decision::Ask { command: request.command.clone(), reason },
                false => Decision::Deny(format!("{reason}. Run it without `rtk` in front.")),
            };
        }
        if must_stay {
            return Decision::Pass;
        }
        let (kept, approve) = match host.permit(request, plan) {
            Permit::Steps(kept) => (kept, false),
            Permit::All { approve } => (plan.steps.iter().collect(), approve),
        };
        let is_kept = |step: &Step| kept.iter().any(|kept| std::ptr::eq(*kept, step));
        if plan.steps.iter().any(|step| is_for_rule(step) && !is_kept(step)) && any.is_none() {
            // rtk's rules hold even at the price of a prompt.
            return match for_rules() {
                Decision::Rewrite { command, .. } if can_prompt => {
                    Decision::Ask { command, reason: "One of rtk's rules applies to this command".into() }
                }
                other => other,
            };
        }
        plan.render(is_kept).map_or(Decision::Pass, |command| Decision::Rewrite { command, approve })
    }
}

fn unapproved(command: String) -> Decision {
    Decision::Rewrite { command, approve: false }
}

fn is_for_rule(step: &Step) -> bool {
    step.prefix.as_ref().is_some_and(|prefix| prefix.why == Why::Rule)
}

/// A shim does the same work without touching the text, unless the command changes PATH.
fn leave_to_shims(request: &Request, plan: &mut Rewrite) {
    let may_change_path = |step: &Step| {
        let changers = ["source", ".", "eval", "conda", "nvm", "module"];
        step.call.first().is_some_and(|program| changers.contains(&program.as_str()))
    };
    let is_idle = plan.steps.iter().all(|step| step.prefix.is_none());
    if is_idle || request.command.contains("PATH") || plan.steps.iter().any(may_change_path) {
        return;
    }
    let Some(is_linked) = carrier::reach(request.agent) else { return };
    for step in plan.steps.iter_mut().filter(|step| step.verdict.message().is_none()) {
        if step.call.first().is_some_and(|program| is_linked(program)) {
            step.prefix = None;
        }
    }
}
