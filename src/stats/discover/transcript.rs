//! What the readers of all agents' transcripts have in common. Each is given one line at a time.

use std::io::{self, BufRead, Read};

use serde_json::Value;

use crate::compact::{Request, Tool};

/// A longer line is counted as unreadable, so that memory has a bound.
const LINE_CAP: u64 = 16 << 20;
/// Calls that wait for their result, or run on. The oldest makes room.
const MOST_PENDING: usize = 256;

pub type Reader = fn(&mut Session, &[u8]) -> serde_json::Result<()>;

/// One tool call and its result.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    pub id: String,
    pub time: Option<String>,
    pub request: Request,
    /// What the model was shown, without the agent's own frame.
    pub output: String,
    /// The agent showed only the start of a long output. What rtk would have shown of it is not known.
    pub is_preview: bool,
}

impl Exchange {
    /// `None` unless `name` is the shell, or a tool that reads or searches files.
    pub fn of_call(id: &str, time: Option<&str>, name: &str, arguments: &Value) -> Option<Self> {
        let tool = match name.to_ascii_lowercase().as_str() {
            "bash" => Tool::Bash,
            "read" | "view" => Tool::Read,
            "grep" | "rg" => Tool::Grep,
            "glob" | "find" => Tool::Glob,
            _ => return None,
        };
        let values = arguments.as_object().into_iter().flat_map(|fields| fields.values());
        let input = match tool {
            Tool::Bash => arguments["command"].as_str()?.to_owned(),
            _ => Vec::from_iter(values.filter_map(Value::as_str)).join("\n"),
        };
        let request = Request { tool, input, ..Request::default() };
        Some(Self { id: id.into(), time: time.map(Into::into), request, ..Self::default() })
    }
}

/// The state of reading one transcript.
#[derive(Default)]
pub struct Session {
    /// The folder in which it started.
    pub folder: Option<String>,
    /// Goes up whenever the model may have lost earlier results.
    pub context: u64,
    /// The name of the latest entry, where each entry names the one that it follows.
    pub latest: Option<String>,
    pub pending: Vec<Exchange>,
    pub finished: Vec<Exchange>,
}

impl Session {
    pub fn start(&mut self, exchange: Exchange) {
        if self.pending.len() == MOST_PENDING {
            self.pending.remove(0);
        }
        self.pending.push(exchange);
    }

    pub fn take(&mut self, id: &str) -> Option<Exchange> {
        self.pending.iter().rposition(|call| call.id == id).map(|at| self.pending.remove(at))
    }

    pub fn finish(&mut self, mut call: Exchange, output: &str, status: Option<i64>) {
        call.request.status = status.filter(|_| call.request.tool == Tool::Bash);
        self.finished.push(Exchange { output: output.into(), ..call });
    }
}

/// Reads a line into `line`, and gives its length in the file. Of an overlong line only the start is kept.
pub fn next_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<u64> {
    line.clear();
    let kept = reader.take(LINE_CAP).read_until(b'\n', line)?;
    let skipped =
        if kept as u64 == LINE_CAP && !line.ends_with(b"\n") { reader.skip_until(b'\n')? } else { 0 };
    Ok((kept + skipped) as u64)
}

/// A tool's result is a string, or a list of blocks with text.
pub fn texts_of(content: &Value) -> Vec<&str> {
    let blocks = content.as_array().into_iter().flatten().filter_map(|block| block["text"].as_str());
    content.as_str().into_iter().chain(blocks).collect()
}

/// Empty for anything but a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
