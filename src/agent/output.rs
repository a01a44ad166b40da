//! What an agent does to a command's output before the model reads it.

use super::Agent;
use crate::filter::Preview;

impl Agent {
    /// Claude Code saves a long output to a file, and shows only its start.
    pub fn preview(self) -> Option<Preview> {
        (self == Agent::Claude).then_some(Preview { over: 30_000, bytes: 2_000 })
    }

    /// It reads stdout and stderr from two pipes, and makes one text of them in the order of arrival.
    pub fn joins_streams(self) -> bool {
        matches!(self, Agent::Pi | Agent::OpenCode)
    }
}
