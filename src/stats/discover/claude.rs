//! Claude Code's transcripts: a `tool_use` block in one line, and its `tool_result` in a later one.
//! A sub-agent has a file of its own.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::transcript::{Exchange, Session, text, texts_of};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    #[serde(rename = "type")]
    kind: Option<String>,
    subtype: Option<String>,
    cwd: Option<String>,
    timestamp: Option<Value>,
    uuid: Option<String>,
    parent_uuid: Option<String>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
}

pub fn read_line(session: &mut Session, line: &[u8]) -> serde_json::Result<()> {
    let line: Line = serde_json::from_slice(line)?;
    session.folder = session.folder.take().or(line.cwd.clone());
    let branches = line.uuid.is_some() && line.parent_uuid != session.latest;
    session.latest = line.uuid.or(session.latest.take());
    session.context += u64::from(line.subtype.is_some_and(|it| it.ends_with("compact_boundary")));
    let Some(message) = line.message.filter(|_| matches!(line.kind.as_deref(), Some("user" | "assistant")))
    else {
        return Ok(());
    };
    let message: Value = serde_json::from_str(message.get())?;
    let blocks = message["content"].as_array().map_or(&[][..], Vec::as_slice);
    // A prompt that does not follow the latest entry comes after a rewind. Parallel calls branch too.
    let is_prompt =
        line.kind.as_deref() == Some("user") && blocks.iter().all(|it| it["type"] != "tool_result");
    session.context += u64::from(is_prompt && branches);
    let time = line.timestamp.as_ref().and_then(Value::as_str);
    for block in blocks {
        if let Some(mut call) =
            Exchange::of_call(text(&block["id"]), time, text(&block["name"]), &block["input"])
        {
            call.request.cwd = line.cwd.as_ref().map(Into::into);
            session.start(call);
        } else if let Some(call) = block["tool_use_id"].as_str().and_then(|id| session.take(id)) {
            let seen = texts_of(&block["content"]).join("\n");
            let (status, output) =
                if block["is_error"] == true { without_status(&seen) } else { (0, &*seen) };
            let is_preview = output.starts_with("<persisted-output>");
            session.finish(Exchange { is_preview, ..call }, output, Some(status));
        }
    }
    Ok(())
}

fn without_status(text: &str) -> (i64, &str) {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    first.strip_prefix("Exit code ").and_then(|code| code.parse().ok()).map_or((1, text), |code| (code, rest))
}
