//! `rtk discover`: replays the outputs in agents' transcripts through the filters. Nothing is run.

mod claude;
mod codex;
mod progress;
mod replay;
pub mod report;
mod sources;
mod transcript;

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use jiff::Timestamp;
use progress::Progress;
use replay::{Outcome, Reason};
use sources::{AGENTS, Transcript};
use transcript::{Exchange, Session};

use super::Totals;
use crate::store::journal::{self, DAY};
use crate::warn;

/// Past this many names, uncovered commands share one row.
const MOST_NAMES: usize = 2000;
/// Slots in the table of calls already counted. It is fixed, so that memory does not grow.
const REMEMBERED: usize = 1 << 18;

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

#[derive(Default)]
pub struct Findings {
    pub days: u64,
    pub searched: Vec<PathBuf>,
    pub sessions: BTreeMap<&'static str, u64>,
    pub sessions_elsewhere: u64,
    /// Every command, covered or not.
    pub total: Totals,
    pub covered: BTreeMap<String, Totals>,
    pub uncovered: BTreeMap<(String, Reason), Totals>,
    pub through_rtk: u64,
    pub bypassed: BTreeMap<String, u64>,
    /// Calls that a resumed or forked session copied from another.
    pub copies: u64,
    pub unreadable_lines: u64,
    pub unreadable_files: u64,
}

struct Scan<'a> {
    scope: &'a Scope,
    since: u64,
    findings: Findings,
    progress: Progress,
    /// A hash of a call, and one of the transcript that it was in.
    counted: Vec<[u32; 2]>,
    hasher: RandomState,
}

pub fn scan(scope: &Scope, days: u64) -> Findings {
    let since = journal::now().saturating_sub(days.saturating_mul(DAY));
    let (mut findings, mut transcripts) = (Findings { days, ..Findings::default() }, Vec::new());
    for agent in &AGENTS {
        let folders = agent.folders();
        for folder in &folders {
            agent.collect(folder, UNIX_EPOCH + Duration::from_secs(since), &mut transcripts);
        }
        findings.searched.extend(folders.into_iter().next());
        findings.sessions.insert(agent.name, 0);
    }
    let progress = Progress::new(transcripts.iter().map(|transcript| transcript.size).sum());
    let counted = vec![[0; 2]; REMEMBERED];
    let mut scan = Scan { scope, since, findings, progress, counted, hasher: RandomState::new() };
    for transcript in &transcripts {
        if let Err(error) = scan.read(transcript) {
            warn(format!("cannot read `{}`: {error}", transcript.path.display()));
            scan.findings.unreadable_files += 1;
        }
    }
    scan.findings
}

impl Scan<'_> {
    fn read(&mut self, transcript: &Transcript) -> io::Result<()> {
        let mut reader = BufReader::with_capacity(256 << 10, File::open(&transcript.path)?);
        let parent = transcript.path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let (mut session, mut line, mut left) = (Session::default(), Vec::new(), transcript.size);
        let (mut in_scope, mut unreadable) = (None, 0);
        while in_scope != Some(false) {
            let length = transcript::next_line(&mut reader, &mut line)?;
            left = left.saturating_sub(length);
            self.progress.advance(length);
            let text = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&line).trim_ascii();
            unreadable +=
                u64::from(!text.is_empty() && (transcript.agent.read_line)(&mut session, text).is_err());
            if length == 0 {
                // Commands that were still running count with the output that they had.
                session.finished.extend(session.pending.drain(..).filter(|call| call.seen.is_some()));
            }
            if in_scope.is_none() && (session.folder.is_some() || !session.finished.is_empty() || length == 0)
            {
                in_scope = Some(self.scope.covers(session.folder.as_deref().unwrap_or(&parent)));
            }
            for exchange in session.finished.drain(..).filter(|_| in_scope == Some(true)) {
                self.count(&exchange, transcript, session.folder.as_deref());
            }
            if length == 0 {
                break;
            }
        }
        self.progress.advance(left);
        self.findings.unreadable_lines += unreadable;
        if in_scope == Some(true) {
            *self.findings.sessions.entry(transcript.agent.name).or_default() += 1;
        } else {
            self.findings.sessions_elsewhere += 1;
        }
        Ok(())
    }

    fn count(&mut self, exchange: &Exchange, transcript: &Transcript, folder: Option<&str>) {
        let time = exchange.time.as_ref().and_then(|time| time.parse::<Timestamp>().ok());
        if time.is_some_and(|time| time.as_second() < self.since as i64) {
            return;
        }
        let hash = self.hasher.hash_one((&exchange.id, &exchange.time, &exchange.command, folder));
        let [call, file] = [hash >> 32, self.hasher.hash_one(&transcript.path)].map(|hash| hash as u32);
        let (slot, findings) = (&mut self.counted[hash as usize % REMEMBERED], &mut self.findings);
        if time.is_some() && slot[0] == call && slot[1] != file {
            findings.copies += 1;
            return;
        }
        *slot = [call, file];
        let (outcome, totals) =
            replay::replay(exchange, transcript.agent.name, Path::new(folder.unwrap_or("/")));
        findings.total += totals;
        match outcome {
            Outcome::Covered(label) => *findings.covered.entry(label).or_default() += totals,
            Outcome::Uncovered(name, reason) => {
                let mut key = (name, reason);
                if findings.uncovered.len() >= MOST_NAMES && !findings.uncovered.contains_key(&key) {
                    key.0 = "(others)".to_owned();
                }
                *findings.uncovered.entry(key).or_default() += totals;
            }
            Outcome::ThroughRtk => findings.through_rtk += 1,
            Outcome::Bypassed(label) => *findings.bypassed.entry(label).or_default() += 1,
        }
    }
}
