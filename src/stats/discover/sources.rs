//! Where transcripts are found.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, UNIX_EPOCH};

use super::recording::{self, Listed};
use super::transcript::Reader;
use super::{claude, codex, copilot, opencode, pi};
use crate::agent::Agent;
use crate::{Context, Result, warn};

/// The agents that write a file of JSON lines for each session, and the folders below their home that hold those.
const IN_FILES: [(Agent, &[&str], Reader); 4] = [
    (Agent::Claude, &["projects"], claude::read_line),
    (Agent::Codex, &["sessions", "archived_sessions"], codex::read_line),
    (Agent::Copilot, &["session-state"], copilot::read_line),
    (Agent::Pi, &["sessions"], pi::read_line),
];

pub struct Transcript {
    pub agent: String,
    pub read_line: Reader,
    pub path: PathBuf,
    pub bytes: Range<u64>,
    /// What was read out of `path`, if that is a database.
    export: Option<Rc<File>>,
}

#[derive(Default)]
pub struct Sources {
    pub transcripts: Vec<Transcript>,
    /// Each agent that was looked for, and where.
    pub searched: Vec<(&'static str, PathBuf)>,
    pub unreadable: u64,
}

impl Transcript {
    fn of_file(agent: &str, read_line: Reader, path: PathBuf, size: u64) -> Self {
        Self { agent: agent.into(), read_line, path, bytes: 0..size, export: None }
    }

    pub fn size(&self) -> u64 {
        self.bytes.end - self.bytes.start
    }

    pub fn open(&self) -> io::Result<impl Read> {
        let mut file = self.export.as_ref().map_or_else(|| File::open(&self.path), |it| it.try_clone())?;
        file.seek(SeekFrom::Start(self.bytes.start))?;
        Ok(file.take(self.size()))
    }
}

impl Sources {
    /// The user's own sessions that were written to after `since`.
    pub fn of_agents(is_wanted: impl Fn(&str) -> bool, since: u64) -> Self {
        let mut sources = Self::default();
        for (agent, folders, read_line) in IN_FILES.into_iter().filter(|row| is_wanted(row.0.name())) {
            let Ok(home) = agent.home() else { continue };
            sources.searched.push((agent.name(), home.join(folders[0])));
            let files = folders.iter().flat_map(|folder| recent_files(&home.join(folder), since, true));
            let files = files.filter(|(path, _)| path.extension().is_some_and(|end| end == "jsonl"));
            sources
                .transcripts
                .extend(files.map(|(path, size)| Transcript::of_file(agent.name(), read_line, path, size)));
        }
        if let Some(folder) = opencode::folder().filter(|_| is_wanted(Agent::OpenCode.name())) {
            sources.add_opencode(folder, since);
        }
        sources
    }

    fn add_opencode(&mut self, path: PathBuf, since: u64) {
        let agent = Agent::OpenCode.name();
        self.searched.push((agent, path.clone()));
        let is_database = |file: &Path| file.extension().is_some_and(|end| end == "db" || end == "db-wal");
        if !recent_files(&path, since, false).iter().any(|(file, _)| is_database(file)) {
            return;
        }
        match opencode::export(since) {
            Ok((file, sessions)) => {
                let file = Rc::new(file);
                self.transcripts.extend(sessions.into_iter().map(|bytes| Transcript {
                    bytes,
                    export: Some(file.clone()),
                    ..Transcript::of_file(agent, opencode::read_line, path.clone(), 0)
                }));
            }
            Err(error) => {
                warn(format!("cannot read the sessions in `{}`: {error}", path.display()));
                self.unreadable += 1;
            }
        }
    }

    pub fn of_recordings(is_wanted: impl Fn(&str) -> bool, folder: &Path) -> Result<Self> {
        let cannot_read = |path: &Path| format!("cannot read `{}`", path.display());
        let index = folder.join("index.json");
        let text = crate::files::decode(&fs::read(&index).context(cannot_read(&index))?);
        let listed: Vec<Listed> = serde_json::from_str(&text).context(cannot_read(&index))?;
        let transcripts = listed.iter().filter(|it| is_wanted(&it.agent)).map(|Listed { name, agent }| {
            let path = folder.join(format!("{name}.jsonl"));
            let found = path.metadata().context(cannot_read(&path));
            let size = found.map_err(|error| error.hint("unpack compressed recordings first"))?.len();
            Ok(Transcript::of_file(agent, recording::read_line, path, size))
        });
        Ok(Self { transcripts: transcripts.collect::<Result<_>>()?, ..Self::default() })
    }
}

/// With their sizes. Symlinked folders are not entered.
fn recent_files(folder: &Path, since: u64, descends: bool) -> Vec<(PathBuf, u64)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if descends && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.extend(recent_files(&path, since, true));
        } else if let Ok(meta) = path.metadata()
            && meta.is_file()
            && meta.modified().is_ok_and(|time| time >= UNIX_EPOCH + Duration::from_secs(since))
        {
            found.push((path, meta.len()));
        }
    }
    found
}
