//! The check of a command's text, which a carrier registers. It changes nothing, and only refuses or asks.

use std::io;
use std::time::Duration;

use serde_json::{Value, json};

use super::host::{Decision, Objection, Protocol, Request, guarded, protocol};
use super::{agents, init};
use crate::agent::Agent;
use crate::bash::Dialect;
use crate::config::Config;
use crate::policy::prompts::{self, Approval};
use crate::{policy, rewrite};

/// The rules have limits of their own, so this only ends a wait for input. Agents wait 30 s or more.
const DEADLINE: Duration = Duration::from_secs(20);

/// What rtk's own plugins speak.
const PLUGIN: &[Protocol] = &[Protocol {
    spell: |reply| json!({"decision": reply.verdict, "reason": reply.reason}),
    ..Protocol::claudes(&["bash"])
}];

/// What to print for the JSON on stdin. A command that passes may still be changed by `rewrite`.
pub fn answer_stdin(agent: Agent, rewrite: fn(&Request) -> Option<String>) -> Option<Value> {
    let protocols = Some(agents::of(agent).protocols).filter(|own| !own.is_empty()).unwrap_or(PLUGIN);
    guarded(DEADLINE, move || {
        let (payload, form) = protocol::read(protocols, io::stdin().lock())?;
        let request = Request::new(agent, form.command(), payload);
        match decide(&request, || init::has_hook(agent)) {
            Decision::Deny(reason) => Some(form.answer(Some("deny"), reason, None)),
            Decision::Ask { reason, .. } => Some(form.answer(Some("ask"), reason, None)),
            Decision::Pass | Decision::Rewrite { .. } => {
                rewrite(&request).map(|command| form.answer(None, String::new(), Some(command)))
            }
        }
    })?
}

/// Why a tool shell must not run its command.
pub fn refusal(agent: Agent, command: &str) -> Option<String> {
    let request = Request::new(agent, command, json!({"can_prompt": false}));
    match guarded(DEADLINE, move || decide(&request, || false))? {
        Decision::Deny(reason) => Some(reason),
        _ => None,
    }
}

/// `hook_prompts` tells whether another hook of rtk's will ask the person.
pub fn decide(request: &Request, hook_prompts: impl FnOnce() -> bool) -> Decision {
    let (text, config) = (&request.command, Config::load(&request.folder()));
    let has_rules = !config.permissions.deny.is_empty() || !config.permissions.ask.is_empty();
    // Only a move to another project could bring rules in.
    if !has_rules && !["cd", "pushd", "-C", "-Location"].iter().any(|word| text.contains(word)) {
        return Decision::Pass;
    }
    let judgement = policy::judge_in(request.dialect(), text, &config);
    let Some(reason) = judgement.verdict.message() else { return Decision::Pass };
    if judgement.verdict.refuses() {
        return Decision::Deny(reason);
    }
    let can_prompt = request.payload["can_prompt"] != false && {
        let host = (agents::of(request.agent).host)(request);
        let steps =
            rewrite::plan_in(request.dialect(), text, &config).map(|plan| plan.steps).unwrap_or_default();
        // In some agents a yes at a hook's prompt would override their own deny.
        if steps.iter().any(|step| host.objection(step) == Some(Objection::Denies)) {
            return Decision::Deny("The user's permission rules deny this command.".into());
        }
        host.can_prompt()
    };
    // No hook is sure to be called for PowerShell.
    if can_prompt && request.dialect() == Dialect::Bash && hook_prompts() {
        return Decision::Pass;
    }
    match prompts::seek(text, &judgement, &config, can_prompt) {
        Approval::Given => Decision::Pass,
        // An agent that runs with no person turns the prompt into a refusal.
        Approval::Needed(id) if can_prompt => Decision::Ask {
            command: text.clone(),
            reason: format!("{reason}; where no prompt shows, the user can run `rtk approve {id}`"),
        },
        Approval::Needed(id) => Decision::Deny(format!("{reason}; {}", id.advice())),
    }
}
