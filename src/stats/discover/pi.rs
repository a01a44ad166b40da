//! Pi's transcripts: a `toolCall` block in one entry, and a `toolResult` message in a later one.

use serde_json::Value;

use super::transcript::{Exchange, Session, text, texts_of};

pub fn read_line(session: &mut Session, line: &[u8]) -> serde_json::Result<()> {
    let entry: Value = serde_json::from_slice(line)?;
    session.folder = session.folder.take().or(entry["cwd"].as_str().map(Into::into));
    let branches = entry["parentId"].as_str() != session.latest.as_deref();
    session.latest = entry["id"].as_str().map(Into::into);
    session.context += u64::from(branches || entry["type"] == "compaction");
    let message = &entry["message"];
    for block in message["content"].as_array().into_iter().flatten() {
        let (id, name) = (text(&block["id"]), text(&block["name"]));
        if let Some(call) = Exchange::of_call(id, entry["timestamp"].as_str(), name, &block["arguments"]) {
            session.start(call);
        }
    }
    if let Some(call) = message["toolCallId"].as_str().and_then(|id| session.take(id)) {
        let seen = texts_of(&message["content"]).join("\n");
        let ending = seen.rsplit_once("\n\nCommand exited with code ");
        match ending.and_then(|(output, code)| Some((output, code.parse().ok()?))) {
            _ if message["isError"] != true => session.finish(call, &seen, Some(0)),
            Some((output, code)) => session.finish(call, output, Some(code)),
            None => session.finish(call, &seen, None),
        }
    }
    Ok(())
}
