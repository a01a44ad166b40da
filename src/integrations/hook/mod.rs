//! `rtk hook`: rewrites an agent's command where the agent's verdict on it stays the same.

mod decide;

use std::env;
use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};

pub use super::host::Decision;
use super::host::{Request, guarded, protocol};
use super::{agents, carrier, init};
use crate::Exit;
use crate::agent::Agent;

const REASON: &str = "RTK auto-rewrite";
/// After this long, for whatever reason, the original command runs.
const DEADLINE: Duration = Duration::from_secs(2);

/// What to print for the JSON on stdin.
pub fn answer_stdin(agent: Agent) -> Option<Value> {
    let protocols = agents::of(agent).protocols;
    let answer = guarded(DEADLINE, move || {
        let (payload, form) = protocol::read(protocols, io::stdin().lock())?;
        Some(match decide::decide(&Request::new(agent, form.command(), payload)) {
            Decision::Pass => return None,
            Decision::Deny(reason) => form.answer(Some("deny"), reason, None),
            Decision::Ask { command, reason } => form.answer(Some("ask"), reason, Some(command)),
            Decision::Rewrite { command, approve } => {
                form.answer(approve.then_some("allow"), REASON.into(), Some(command))
            }
        })
    });
    answer.flatten().or_else(|| protocols.iter().any(|protocol| protocol.needs_answer).then(|| json!({})))
}

/// The rewrite for Gemini's check, where a project's own `.env` has kept the carrier out.
pub fn stand_in(request: &Request) -> Option<String> {
    let is_kept_out =
        request.agent == Agent::Gemini && matches!(carrier::obstacle(request.agent), Ok(Some(_)));
    match (is_kept_out && !init::has_hook(request.agent)).then(|| decide::decide_without_prompt(request))? {
        Decision::Rewrite { command, .. } => Some(command),
        _ => None,
    }
}

/// For upstream's OpenCode plugin, which knows only `{"command": ...}` and `{}`.
pub fn answer_opencode(command: String, profile: Option<String>) -> Value {
    let request = Request::new(Agent::OpenCode, &command, json!({"agent": profile}));
    match guarded(DEADLINE, move || decide::decide_unable_to_block(&request)).flatten() {
        Some(command) => json!({"command": command}),
        None => json!({}),
    }
}

/// Stores nothing, so an ask rule shows as the plain rewrite.
pub fn check(agent: Agent, command: &str) -> Decision {
    decide::decide_without_prompt(&Request::new(agent, command, Value::Null))
}

/// `rtk rewrite` for rtk's own plugins, which name their agent in RTK_REWRITE_HOST. Stdout and the
/// status are as usual; what rtk's rules say is one line of JSON on stderr.
pub fn answer_plugin(command: &str) -> crate::Result<Option<Exit>> {
    let named = env::var("RTK_REWRITE_HOST").ok().and_then(|name| Agent::named(&name));
    let has_plugin =
        |&agent: &Agent| agents::of(agent).hook.is_some() && agents::of(agent).protocols.is_empty();
    let Some(agent) = named.filter(has_plugin) else { return Ok(None) };
    let rules = env::var("RTK_REWRITE_RULES").ok().and_then(|text| serde_json::from_str::<Value>(&text).ok());
    let request = Request::new(agent, command, json!({"rules": rules}));
    let (text, note, status) = match decide::decide(&request) {
        Decision::Pass => (String::new(), None, 1),
        Decision::Rewrite { command, .. } => (command, None, 3),
        Decision::Deny(reason) => (String::new(), Some(json!({"deny": reason})), 2),
        Decision::Ask { command: agreed, reason } => {
            let unasked = decide::decide_unable_to_block(&request).unwrap_or_else(|| command.into());
            (unasked, Some(json!({"ask": reason, "agreed": agreed})), 3)
        }
    };
    note.iter().try_for_each(|note| writeln!(io::stderr(), "{note}"))?;
    io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush())?;
    Ok(Some(Exit::Code(status)))
}
