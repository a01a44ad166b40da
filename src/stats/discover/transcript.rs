//! Reads the shell commands in a transcript, one line at a time.

use std::io::{self, BufRead, Read};

/// A longer line is counted as unreadable, so that memory has a bound.
const LINE_CAP: u64 = 16 << 20;
/// Calls that wait for their result. Only a damaged transcript has more.
pub const MOST_PENDING: usize = 256;

/// One command and its result.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Exchange {
    pub id: String,
    pub time: Option<String>,
    pub command: String,
    /// As much of the output as was recorded.
    pub output: String,
    /// What the model was shown, where the transcript has it.
    pub seen: Option<String>,
    pub status: u8,
    /// The model's own script made the call, and may have parsed the output.
    pub by_script: bool,
}

/// The state of reading one transcript.
#[derive(Default)]
pub struct Session {
    /// The folder in which it started.
    pub folder: Option<String>,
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
pub fn text_of(content: &serde_json::Value) -> String {
    let blocks = content.as_array().into_iter().flatten().filter_map(|block| block["text"].as_str());
    content.as_str().map_or_else(|| blocks.collect::<Vec<_>>().join("\n"), str::to_owned)
}
