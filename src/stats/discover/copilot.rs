//! Copilot's transcripts: an event for the start of a tool's work, and one for its end.

use serde_json::Value;

use super::transcript::{Exchange, Session, text};
use crate::pattern;

pub fn read_line(session: &mut Session, line: &[u8]) -> serde_json::Result<()> {
    let event: Value = serde_json::from_slice(line)?;
    let (data, time) = (&event["data"], event["timestamp"].as_str());
    let id = text(&data["toolCallId"]);
    match text(&event["type"]) {
        "session.start" => session.folder = data["context"]["cwd"].as_str().map(Into::into),
        "tool.execution_start" => {
            if let Some(call) = Exchange::of_call(id, time, text(&data["toolName"]), &data["arguments"]) {
                session.start(call);
            }
        }
        "tool.execution_complete" => {
            // A tool that failed has no result to replace.
            if let Some((call, seen)) = session.take(id).zip(data["result"]["content"].as_str()) {
                let ending = pattern!(r"\n?<[^<>\n]* exit code (\d+)>$").captures(seen.as_bytes());
                let output = &seen[..ending.as_ref().map_or(seen.len(), |it| it.get_match().start())];
                let status = ending.and_then(|it| str::from_utf8(&it[1]).ok()?.parse().ok());
                let is_preview = seen.starts_with("Output too large to read at once");
                session.finish(Exchange { is_preview, ..call }, output, status);
            }
        }
        _ => {}
    }
    Ok(())
}
