//! What an agent does to a command's output before the model reads it.

use super::Agent;
use crate::filter::Preview;

/// How much of one command's output an agent shows.
#[derive(Clone, Copy)]
pub struct Cut {
    pub bytes: u64,
    pub lines: Option<u64>,
    /// The bytes of a failing command, where those have a limit of their own and no preview.
    pub failed: Option<u64>,
    /// A longer output is saved to a file, and only this many bytes are shown.
    pub preview: Option<u64>,
}

impl Cut {
    pub const USUAL: Self = Self { bytes: 30_000, lines: None, failed: None, preview: None };
}

impl Agent {
    pub fn cut(self) -> Cut {
        self.row().cut
    }

    /// The preview that a link keeps to. Not one that would hide a failure's end too.
    pub fn preview(self) -> Option<Preview> {
        let cut = self.cut();
        cut.failed.and(cut.preview).map(|bytes| Preview { over: cut.bytes as usize, bytes: bytes as usize })
    }

    /// It reads stdout and stderr from two pipes, and makes one text of them in the order of arrival.
    pub fn joins_streams(self) -> bool {
        matches!(self, Agent::Pi | Agent::OpenCode | Agent::Kilo | Agent::Qwen)
    }
}
