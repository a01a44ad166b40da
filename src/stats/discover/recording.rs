//! Recordings from any harness, with one result to a line. `docs/reference/recordings.md` has the format.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::transcript::{Exchange, Session};
use crate::compact::{Request, Tool};

/// An entry of `index.json`.
#[derive(Deserialize)]
pub struct Listed {
    pub name: String,
    pub agent: String,
}

#[derive(Deserialize)]
struct Line {
    tool: Tool,
    command: String,
    output: String,
    status: Option<i64>,
    cwd: Option<String>,
    script: Option<bool>,
    poll: Option<bool>,
    context: Option<u64>,
    full: Option<IgnoredAny>,
}

pub fn read_line(session: &mut Session, line: &[u8]) -> serde_json::Result<()> {
    let Line { tool, command: input, output, status, cwd, script, poll, context, full } =
        serde_json::from_slice(line)?;
    session.folder = session.folder.take().or(cwd.clone());
    session.context = context.unwrap_or_default();
    let (script, continues) = (script == Some(true), poll == Some(true));
    let request =
        Request { tool, input, status, cwd: cwd.map(Into::into), script, continues, ..Request::default() };
    if tool != Tool::Other {
        session.finished.push(Exchange {
            request,
            output,
            is_preview: full.is_some(),
            ..Exchange::default()
        });
    }
    Ok(())
}
