//! An agent's version, and whether it loads what rtk installs.

use std::process::Command;

use super::probe;
use crate::agent::Agent;

pub type Version = [u32; 3];

/// The versions of an agent that load a part of its install.
pub struct Loads {
    pub what: &'static str,
    pub from: Version,
    pub before: Version,
}

impl Loads {
    pub const ANY: Self = Self { what: "rtk's plugins", from: [0; 3], before: [u32::MAX; 3] };

    /// Why this version will not do, and the version that would.
    pub fn refusal(&self, agent: Agent, version: Version) -> Option<(String, String)> {
        let (title, text) =
            (agent.title(), |[major, minor, patch]: Version| format!("{major}.{minor}.{patch}"));
        let fix = match () {
            () if version < self.from => format!("upgrade {title} to {} or later", text(self.from)),
            () if version >= self.before => {
                format!("upgrade rtk, or use {title} before {}", text(self.before))
            }
            () => return None,
        };
        Some((format!("{title} {} does not load {}", text(version), self.what), fix))
    }
}

/// What the agent on PATH says of itself.
pub fn of(agent: Agent) -> Option<Version> {
    let said = probe::output(Command::new(which::which_global(agent.name()).ok()?).arg("--version")).ok()?;
    let said = String::from_utf8_lossy(&said);
    said.split(|it: char| !it.is_ascii_digit() && it != '.').find_map(|word| {
        let mut numbers = word.split('.').map(|number| number.parse().ok());
        Some([numbers.next()??, numbers.next()??, numbers.next()??])
    })
}
