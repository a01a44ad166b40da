//! Where each agent keeps its transcripts.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::transcript::Session;
use super::{claude, codex};
use crate::paths;

pub struct Agent {
    pub name: &'static str,
    variable: &'static str,
    home: &'static str,
    folders: &'static [&'static str],
    pub read_line: fn(&mut Session, &[u8]) -> serde_json::Result<()>,
}

pub static AGENTS: [Agent; 2] = [
    Agent {
        name: "claude",
        variable: "CLAUDE_CONFIG_DIR",
        home: ".claude",
        folders: &["projects"],
        read_line: claude::read_line,
    },
    Agent {
        name: "codex",
        variable: "CODEX_HOME",
        home: ".codex",
        folders: &["sessions", "archived_sessions"],
        read_line: codex::read_line,
    },
];

pub struct Transcript {
    pub agent: &'static Agent,
    pub path: PathBuf,
    pub size: u64,
}

impl Agent {
    pub fn folders(&self) -> Vec<PathBuf> {
        let root = paths::from_variable(self.variable).or_else(|| Some(paths::home()?.join(self.home)));
        root.iter().flat_map(|root| self.folders.iter().map(|name| root.join(name))).collect()
    }

    /// Adds the transcripts below `folder` that were written to after `since`. Symlinked folders are not entered.
    pub fn collect(&'static self, folder: &Path, since: SystemTime, found: &mut Vec<Transcript>) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.collect(&path, since, found);
            } else if path.extension().is_some_and(|end| end == "jsonl")
                && let Ok(meta) = path.metadata()
                && meta.is_file()
                && meta.modified().is_ok_and(|time| time >= since)
            {
                found.push(Transcript { agent: self, path, size: meta.len() });
            }
        }
    }
}
