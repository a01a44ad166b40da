//! `rtk discover`: replays the results in agents' transcripts as an install would treat them.
//!
//! ```text
//! sources -> an agent's reader -> replay -> findings, by shape -> report
//! ```

mod claude;
mod codex;
mod copilot;
mod findings;
mod opencode;
mod pi;
mod progress;
mod recording;
mod replay;
pub mod report;
mod shape;
mod sources;
mod transcript;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use findings::Findings;
use jiff::Timestamp;
use progress::Progress;
use sources::{Sources, Transcript};
use transcript::{Exchange, Session};

use crate::compact::Imaginary;
use crate::store::journal::{self, DAY};
use crate::{Result, warn};

/// Slots in the table of calls already counted. It is fixed, so that memory does not grow.
const REMEMBERED: usize = 1 << 18;

pub struct Query {
    pub scope: Scope,
    pub days: u64,
    pub agent: Option<String>,
    /// A folder to read in place of the agents' own.
    pub recordings: Option<PathBuf>,
}

pub enum Scope {
    All,
    /// Sessions that started in this folder or below it.
    Below(PathBuf),
    /// Sessions whose folder has this in its path.
    Named(String),
}

impl Scope {
    /// Claude Code also spells a folder with dashes, as the name of the transcript's own folder.
    fn covers(&self, folder: &str) -> bool {
        let dashed = |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        match self {
            Scope::All => true,
            Scope::Below(root) => {
                Path::new(folder).starts_with(root) || folder == dashed(&root.to_string_lossy())
            }
            Scope::Named(part) => dashed(folder).contains(&dashed(part)),
        }
    }
}

struct Scan<'a> {
    scope: &'a Scope,
    since: u64,
    findings: Findings,
    progress: Progress,
    store: Imaginary,
    /// A hash of a call, and the number of the transcript that it was in.
    counted: Vec<[u32; 2]>,
    hasher: RandomState,
}

pub fn scan(query: &Query) -> Result<Findings> {
    let since = journal::now().saturating_sub(query.days.saturating_mul(DAY));
    let is_wanted = |agent: &str| query.agent.as_ref().is_none_or(|wanted| wanted == agent);
    let Sources { transcripts, searched, unreadable } = match &query.recordings {
        Some(folder) => Sources::of_recordings(is_wanted, folder)?,
        None => Sources::of_agents(is_wanted, since),
    };
    let findings = Findings {
        days: query.recordings.is_none().then_some(query.days),
        agents: searched.iter().map(|(agent, _)| (agent.to_string(), Default::default())).collect(),
        searched: searched.into_iter().map(|(_, folder)| folder).collect(),
        unreadable_files: unreadable,
        ..Findings::default()
    };
    let mut scan = Scan {
        scope: &query.scope,
        since,
        findings,
        progress: Progress::new(transcripts.iter().map(Transcript::size).sum()),
        store: Imaginary::default(),
        counted: vec![[0; 2]; REMEMBERED],
        hasher: RandomState::new(),
    };
    for (number, transcript) in (0..).zip(&transcripts) {
        if let Err(error) = scan.read(transcript, number) {
            warn(format!("cannot read `{}`: {error}", transcript.path.display()));
            scan.findings.unreadable_files += 1;
        }
    }
    Ok(scan.findings)
}

impl Scan<'_> {
    fn read(&mut self, transcript: &Transcript, number: u32) -> io::Result<()> {
        let mut reader = BufReader::with_capacity(256 << 10, transcript.open()?);
        let parent = transcript.path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let (mut session, mut line, mut left) = (Session::default(), Vec::new(), transcript.size());
        let (mut in_scope, mut length) = (None, 1);
        while in_scope != Some(false) && length > 0 {
            length = transcript::next_line(&mut reader, &mut line)?;
            left -= length;
            self.progress.advance(length);
            let text = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&line).trim_ascii();
            let is_unreadable = !text.is_empty() && (transcript.read_line)(&mut session, text).is_err();
            self.findings.unreadable_lines += u64::from(is_unreadable);
            if in_scope.is_none() && (session.folder.is_some() || !session.finished.is_empty() || length == 0)
            {
                in_scope = Some(self.scope.covers(session.folder.as_deref().unwrap_or(&parent)));
            }
            for mut exchange in session.finished.drain(..).filter(|_| in_scope == Some(true)) {
                let request = &mut exchange.request;
                // Recordings of Codex's code mode are listed apart.
                request.agent = transcript.agent.trim_end_matches("-script").into();
                request.conversation = Some(format!("{number} {}", session.context));
                request.cwd = request.cwd.take().or(session.folder.as_ref().map(Into::into));
                if self.counts(&exchange, number) {
                    let (totals, reason) = replay::replay(&exchange, &mut self.store);
                    self.findings.add(&transcript.agent, &exchange, totals, reason);
                }
            }
        }
        self.progress.advance(left);
        if in_scope == Some(true) {
            self.findings.agents.entry(transcript.agent.clone()).or_default().sessions += 1;
        } else {
            self.findings.sessions_elsewhere += 1;
        }
        Ok(())
    }

    /// Not if it is too old, or a copy of one in another transcript.
    fn counts(&mut self, exchange: &Exchange, transcript: u32) -> bool {
        let Some(time) = exchange.time.as_ref().and_then(|time| time.parse::<Timestamp>().ok()) else {
            return true;
        };
        if time.as_second() < self.since as i64 {
            return false;
        }
        let hash = self.hasher.hash_one((&exchange.id, time, &exchange.request.input, &exchange.request.cwd));
        let (slot, call) = (&mut self.counted[hash as usize % REMEMBERED], (hash >> 32) as u32);
        if slot[0] == call && slot[1] != transcript {
            self.findings.copies += 1;
            return false;
        }
        *slot = [call, transcript];
        true
    }
}
