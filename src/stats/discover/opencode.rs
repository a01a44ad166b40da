//! OpenCode keeps its sessions in SQLite. Its own `db` command reads them out, so rtk needs no such library.

use std::fs::File;
use std::io::{self, BufReader, Seek};
use std::ops::Range;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use jiff::Timestamp;
use serde_json::Value;

use super::transcript::{self, Exchange, Session, text};
use crate::agent::Agent;
use crate::paths;
use crate::text::colour::without_colour;

/// Where it keeps its data, on every system.
pub fn folder() -> Option<PathBuf> {
    let data = paths::from_variable("XDG_DATA_HOME").or_else(|| Some(paths::home()?.join(".local/share")));
    Some(data?.join("opencode"))
}

/// A file without a name, and the place of each session in it. A line is a session's ID, a tab, and JSON.
pub fn export(since: u64) -> io::Result<(File, Vec<Range<u64>>)> {
    let query = format!(
        "select s.id, json_object('cwd', s.directory, 'time', p.time_created, 'part', json_remove(p.data, \
         '$.state.metadata.output', '$.state.metadata.display', '$.state.attachments')) \
         from part p join session s on s.id = p.session_id where p.time_created >= {since}000 \
         and json_extract(p.data, '$.type') in ('tool', 'compaction') order by s.id, p.time_created, p.id"
    );
    let program =
        which::which(Agent::OpenCode.name()).map_err(|_| io::Error::other("`opencode` is not on PATH"))?;
    let mut file = tempfile::tempfile()?;
    let ran = Command::new(program)
        .args(["db", &query, "--format", "tsv", "--pure"])
        .envs(["OPENCODE_DISABLE_MODELS_FETCH", "OPENCODE_DISABLE_AUTOUPDATE"].map(|name| (name, "1")))
        .stdin(Stdio::null())
        .stdout(file.try_clone()?)
        .output()?;
    if !ran.status.success() {
        let cause = String::from_utf8_lossy(&without_colour(&ran.stderr)).into_owned();
        return Err(io::Error::other(format!(
            "`opencode db` failed: {}",
            cause.trim().lines().last().unwrap_or("")
        )));
    }
    file.rewind()?;
    let (mut reader, mut line, mut latest) = (BufReader::new(&file), Vec::new(), Vec::new());
    let mut sessions: Vec<Range<u64>> = Vec::new();
    let mut at = transcript::next_line(&mut reader, &mut line)?;
    while let length @ 1.. = transcript::next_line(&mut reader, &mut line)? {
        let id = line.split(|&byte| byte == b'\t').next().unwrap_or_default();
        match sessions.last_mut() {
            Some(session) if id == latest => session.end += length,
            _ => sessions.push(at..at + length),
        }
        (at, latest) = (at + length, id.to_vec());
    }
    Ok((file, sessions))
}

pub fn read_line(session: &mut Session, line: &[u8]) -> serde_json::Result<()> {
    let row: Value = serde_json::from_slice(&line[memchr::memchr(b'\t', line).unwrap_or(0)..])?;
    let (part, state) = (&row["part"], &row["part"]["state"]);
    session.folder = row["cwd"].as_str().map(Into::into);
    session.context += u64::from(part["type"] == "compaction");
    let time =
        row["time"].as_i64().and_then(|time| Timestamp::from_millisecond(time).ok()).map(|it| it.to_string());
    let call =
        Exchange::of_call(text(&part["callID"]), time.as_deref(), text(&part["tool"]), &state["input"]);
    // A tool that failed has no result to replace.
    if let Some((call, output)) = call.zip(state["output"].as_str()) {
        session.finish(call, output, state["metadata"]["exit"].as_i64());
    }
    Ok(())
}
