//! The language of an agent's shell tool.

use super::Agent;
use crate::bash::Dialect;
use crate::sys::process::POWERSHELL_IS_USUAL;

impl Agent {
    /// For an agent whose one tool runs the system's usual shell, whatever the tool is called.
    pub fn shell(self) -> Option<Dialect> {
        (POWERSHELL_IS_USUAL && matches!(self, Agent::OpenCode | Agent::Codex | Agent::Gemini))
            .then_some(Dialect::PowerShell)
    }
}
