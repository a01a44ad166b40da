//! An agent's JSON: where the command is, and how an answer is spelled.

use std::io::{BufRead, Read};

use serde::Deserialize;
use serde_json::{Value, json};

use super::Request;
use crate::bash::Dialect;

const MAX_BYTES: u64 = 16 << 20;

pub struct Protocol {
    /// The names of its shell tool.
    pub tools: &'static [&'static str],
    /// JSON pointers to the tool's name and to its input, and the key of the command in that.
    pub places: [&'static str; 3],
    /// Fields that are null are left out.
    pub spell: fn(Reply) -> Value,
    /// It expects JSON even when there is nothing to say.
    pub needs_answer: bool,
}

pub struct Reply {
    /// `allow`, `ask` or `deny`. `None` leaves that to the agent.
    pub verdict: Option<&'static str>,
    pub reason: String,
    /// The tool's input with the new command.
    pub input: Option<Value>,
}

impl Protocol {
    /// Claude Code's, which many have taken over.
    pub const fn claudes(tools: &'static [&'static str]) -> Self {
        Self {
            tools,
            places: ["/tool_name", "/tool_input", "command"],
            spell: as_claude,
            needs_answer: false,
        }
    }

    /// The shell tool's input. `None` for anything but a call that is about to run.
    fn input(&self, payload: &Value) -> Option<Value> {
        let [tool, input, key] = self.places;
        let input = match payload.pointer(input)? {
            Value::String(encoded) => serde_json::from_str(encoded).ok()?,
            input => input.clone(),
        };
        let is_after = payload["hook_event_name"].as_str().is_some_and(|event| event.starts_with("Post"));
        let is_shell = self.tools.contains(&payload.pointer(tool)?.as_str()?) && input[key].is_string();
        (is_shell && !is_after).then_some(input)
    }
}

impl Request {
    /// The language of the command.
    pub fn dialect(&self) -> Dialect {
        let mut names = ["tool_name", "toolName"].iter().filter_map(|key| self.payload[key].as_str());
        let named = names.any(|name| name.eq_ignore_ascii_case("powershell")).then_some(Dialect::PowerShell);
        named.or(self.agent.shell()).unwrap_or_default()
    }
}

pub fn as_claude(reply: Reply) -> Value {
    json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": reply.verdict,
        "permissionDecisionReason": reply.reason,
        "updatedInput": reply.input,
    }})
}

/// A shell tool's input, and the protocol in which it came.
pub struct Form {
    protocol: &'static Protocol,
    input: Value,
}

/// Returns at the end of the JSON value, without waiting for the end of the stream.
pub fn payload(mut stream: impl BufRead) -> Option<Value> {
    while stream.fill_buf().ok()?.starts_with(b"\xef\xbb\xbf") {
        stream.consume(3);
    }
    let mut parser = serde_json::Deserializer::from_reader(Read::take(stream, MAX_BYTES));
    Value::deserialize(&mut parser).ok()
}

pub fn read(protocols: &'static [Protocol], stream: impl BufRead) -> Option<(Value, Form)> {
    let payload = payload(stream)?;
    let form =
        protocols.iter().find_map(|protocol| Some(Form { protocol, input: protocol.input(&payload)? }))?;
    Some((payload, form))
}

impl Form {
    pub fn command(&self) -> &str {
        self.input[self.protocol.places[2]].as_str().unwrap_or_default()
    }

    pub fn answer(mut self, verdict: Option<&'static str>, reason: String, command: Option<String>) -> Value {
        let input = command.map(|command| {
            self.input[self.protocol.places[2]] = command.into();
            self.input
        });
        let mut answer = (self.protocol.spell)(Reply { verdict, reason, input });
        drop_nulls(answer.get_mut("hookSpecificOutput"));
        drop_nulls(Some(&mut answer));
        answer
    }
}

fn drop_nulls(object: Option<&mut Value>) {
    if let Some(fields) = object.and_then(Value::as_object_mut) {
        fields.retain(|_, value| !value.is_null());
    }
}
