//! Each agent's JSON: where the command is, and how an answer is spelled.

use std::io::{BufRead, Read};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Agent, Decision};

const MAX_BYTES: u64 = 16 << 20;
const REASON: &str = "RTK auto-rewrite";

/// A shell tool's input, and the dialect in which it came.
pub struct Form {
    dialect: Dialect,
    input: Value,
    key: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Claude,
    Codex,
    CopilotCli,
    Cursor,
    Gemini,
    Vibe,
    Antigravity,
}

/// Returns at the end of the JSON value, without waiting for the end of the stream. `None` for
/// anything but a call of the shell tool.
pub fn read(agent: Agent, mut stream: impl BufRead) -> Option<(Value, Form)> {
    while stream.fill_buf().ok()?.starts_with(b"\xef\xbb\xbf") {
        stream.consume(3);
    }
    let mut parser = serde_json::Deserializer::from_reader(Read::take(stream, MAX_BYTES));
    let payload = Value::deserialize(&mut parser).ok()?;
    let (dialect, tools): (_, &[&str]) = match agent {
        Agent::Claude => (Dialect::Claude, &["Bash"]),
        Agent::Codex => (Dialect::Codex, &["Bash"]),
        Agent::Copilot if payload.get("toolName").is_some() => (Dialect::CopilotCli, &["bash"]),
        Agent::Copilot => (Dialect::Claude, &["Bash", "bash", "runTerminalCommand", "run_in_terminal"]),
        Agent::Cursor => (Dialect::Cursor, &["Shell"]),
        Agent::Gemini => (Dialect::Gemini, &["run_shell_command"]),
        Agent::Droid => (Dialect::Claude, &["Execute"]),
        Agent::Trae => (Dialect::Claude, &["RunCommand"]),
        Agent::Vibe => (Dialect::Vibe, &["bash"]),
        Agent::Antigravity => (Dialect::Antigravity, &["run_command"]),
        Agent::Opencode | Agent::Pi | Agent::Hermes => return None,
    };
    let (tool, input, key) = match dialect {
        Dialect::CopilotCli => (&payload["toolName"], &payload["toolArgs"], "command"),
        Dialect::Antigravity => (&payload["toolCall"]["name"], &payload["toolCall"]["args"], "CommandLine"),
        _ => (&payload["tool_name"], &payload["tool_input"], "command"),
    };
    let input = match input.as_str() {
        Some(encoded) => serde_json::from_str(encoded).ok()?,
        None => input.clone(),
    };
    let is_after = payload["hook_event_name"].as_str().is_some_and(|event| event.starts_with("Post"));
    let is_shell = tools.contains(&tool.as_str()?) && input[key].is_string();
    (is_shell && !is_after).then_some((payload, Form { dialect, input, key }))
}

/// For the agents that expect JSON even when there is nothing to say.
pub fn no_opinion(agent: Agent) -> Option<Value> {
    matches!(agent, Agent::Cursor | Agent::Gemini).then(|| json!({}))
}

impl Form {
    pub fn command(&self) -> &str {
        self.input[self.key].as_str().unwrap_or_default()
    }

    pub fn answer(mut self, decision: Decision) -> Option<Value> {
        let (command, verdict, reason) = match decision {
            Decision::Pass => return None,
            Decision::Deny(reason) => return Some(self.refusal(&reason)),
            Decision::Rewrite { command, approve } => (command, approve.then_some("allow"), REASON.into()),
            Decision::Ask { command, reason } => (command, Some("ask"), reason),
        };
        self.input[self.key] = command.as_str().into();
        let input = self.input;
        let mut answer = match self.dialect {
            Dialect::Claude | Dialect::Codex => json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                // Codex takes no new input without this, and approves nothing by it.
                "permissionDecision": if self.dialect == Dialect::Codex { Some("allow") } else { verdict },
                "permissionDecisionReason": reason,
                "updatedInput": input,
            }}),
            Dialect::CopilotCli => {
                json!({"permissionDecision": verdict, "permissionDecisionReason": reason, "modifiedArgs": input})
            }
            Dialect::Cursor => json!({
                "continue": true,
                "permission": verdict.unwrap_or("ask"),
                "user_message": (verdict == Some("ask")).then_some(reason),
                "updated_input": input,
            }),
            Dialect::Gemini => json!({
                "decision": verdict,
                "systemMessage": verdict.map(|_| reason),
                "hookSpecificOutput": {"hookEventName": "BeforeTool", "tool_input": input},
            }),
            Dialect::Vibe => json!({"hook_specific_output": {"tool_input": input}, "system_message": reason}),
            Dialect::Antigravity => {
                json!({"decision": verdict.unwrap_or("ask"), "reason": reason, "overwrite": {self.key: command}})
            }
        };
        drop_nulls(answer.get_mut("hookSpecificOutput"));
        drop_nulls(Some(&mut answer));
        Some(answer)
    }

    fn refusal(&self, reason: &str) -> Value {
        match self.dialect {
            Dialect::Claude | Dialect::Codex => json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": "deny",
                "permissionDecisionReason": reason,
            }}),
            Dialect::CopilotCli => json!({"permissionDecision": "deny", "permissionDecisionReason": reason}),
            Dialect::Cursor => {
                json!({"continue": true, "permission": "deny", "user_message": reason, "agent_message": reason})
            }
            Dialect::Gemini | Dialect::Vibe | Dialect::Antigravity => {
                json!({"decision": "deny", "reason": reason})
            }
        }
    }
}

fn drop_nulls(object: Option<&mut Value>) {
    if let Some(fields) = object.and_then(Value::as_object_mut) {
        fields.retain(|_, value| !value.is_null());
    }
}
