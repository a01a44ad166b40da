//! `gh run watch`: each job with the step that it is at or that failed, then what changed, and at the end all that failed.

use std::collections::{BTreeMap, HashSet};

use super::{MOST_REMEMBERED, Repeated, tell_gone};
use crate::filter::{Held, Line, Output, Recogniser};
use crate::pattern;

const LONGEST_ROW: usize = 400;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Passed,
    Failed,
    Skipped,
    /// Under way, or still to come.
    Open,
}

#[derive(Default)]
struct Job {
    line: Vec<u8>,
    /// The lines of its steps up to the one under way, with how many alike came before each.
    steps: HashSet<(Vec<u8>, usize)>,
    screen: u64,
}

/// The job whose steps are being read.
struct Reading {
    id: Vec<u8>,
    /// `None` where a fragment begins among a job's steps.
    status: Option<Status>,
    /// Its line, until that has been shown.
    line: Option<Held>,
    before: Option<Job>,
    has_open_step: bool,
}

#[derive(Default)]
pub struct Run {
    screen: u64,
    heading: Vec<u8>,
    jobs: BTreeMap<Vec<u8>, Job>,
    reading: Option<Reading>,
    /// Steps with one status.
    row: Option<(Status, Held)>,
    /// The lines so far of an annotation. `None` outside their section.
    annotation: Option<Vec<Held>>,
    annotations: HashSet<Vec<u8>>,
    /// Something else stood among the jobs, whose list may be incomplete.
    is_torn: bool,
    repeated: Repeated,
    last_line: u64,
    is_fragment: bool,
}

/// The status that starts `text`, and the rest.
fn with_status(text: &[u8]) -> Option<(Status, &[u8])> {
    let signs =
        [("✓ ", Status::Passed), ("X ", Status::Failed), ("- ", Status::Skipped), ("* ", Status::Open)];
    signs.into_iter().find_map(|(sign, status)| Some((status, text.strip_prefix(sign.as_bytes())?)))
}

impl Run {
    fn status(&self) -> Option<Status> {
        with_status(&self.heading).map(|(status, _)| status)
    }

    /// The last screen of a run that failed gives its failures again.
    fn repeats_failures(&self) -> bool {
        self.status() == Some(Status::Failed)
    }

    fn end_screen(&mut self, line: Line, out: &mut dyn Output) {
        self.flush(true, out);
        if !std::mem::take(&mut self.is_torn) {
            let screen = self.screen;
            self.jobs
                .extract_if(.., |_, job| job.screen < screen)
                .for_each(|(_, job)| tell_gone(&job.line, line, out));
        }
        (self.screen, self.reading, self.annotation) = (self.screen + 1, None, None);
    }

    fn job(&mut self, line: Line, status: Status, id: &[u8], out: &mut dyn Output) {
        self.flush(true, out);
        let before = self.jobs.remove(id);
        let is_news = before.as_ref().is_none_or(|job| job.line != line.text)
            || (status == Status::Failed && self.repeats_failures());
        let is_hidden = !is_news && out.hide(line.number);
        if !is_hidden {
            out.keep(line);
        }
        if self.jobs.len() < MOST_REMEMBERED {
            self.jobs
                .insert(id.to_vec(), Job { line: line.text.to_vec(), screen: self.screen, ..Job::default() });
        }
        let line = is_hidden.then(|| line.hold());
        self.reading =
            Some(Reading { id: id.to_vec(), status: Some(status), line, before, has_open_step: false });
    }

    fn step(&mut self, line: Line, status: Status, name: &[u8], out: &mut dyn Output) {
        let repeats_failures = self.repeats_failures();
        let job = self.reading.get_or_insert(Reading {
            id: Vec::new(),
            status: None,
            line: None,
            before: None,
            has_open_step: false,
        });
        let is_to_come = status == Status::Open && std::mem::replace(&mut job.has_open_step, true);
        let mut is_news = !is_to_come;
        if let Some(now) =
            self.jobs.get_mut(&job.id).filter(|now| is_news && now.steps.len() < MOST_REMEMBERED)
        {
            let mut step = (line.text.to_vec(), 0);
            while !now.steps.insert(step.clone()) {
                step.1 += 1;
            }
            is_news = job.before.as_ref().is_none_or(|before| !before.steps.contains(&step));
        }
        let is_shown = match status {
            Status::Failed => is_news || repeats_failures,
            Status::Open => is_news,
            // After a failure, the rest is skipped as a matter of course.
            Status::Skipped => is_news && job.status != Some(Status::Failed),
            Status::Passed => is_news && job.before.is_some() && job.status == Some(Status::Open),
        };
        if !is_shown && out.hide(line.number) {
            return;
        }
        job.line.take().inspect(|job| out.keep(job.line()));
        let can_share =
            matches!(status, Status::Passed | Status::Skipped) && memchr::memmem::find(name, b", ").is_none();
        match &mut self.row {
            Some((own, row)) if can_share && *own == status && row.text.len() < LONGEST_ROW => {
                row.text.extend([b", ", name].concat());
            }
            _ => {
                self.flush(true, out);
                if can_share { self.row = Some((status, line.hold())) } else { out.keep(line) }
            }
        }
    }

    fn end_annotation(&mut self, out: &mut dyn Output) {
        let lines = self.annotation.as_mut().map(std::mem::take).unwrap_or_default();
        let Some(first) = lines.first() else { return };
        let text = lines.iter().map(|held| &held.text[..]).collect::<Vec<_>>().join(&b'\n');
        let is_new = self.annotations.len() >= MOST_REMEMBERED || self.annotations.insert(text);
        let is_shown = is_new || (self.repeats_failures() && first.text.starts_with(b"X "));
        lines.iter().for_each(|held| if is_shown { out.keep(held.line()) } else { out.cut(held.line()) });
    }
}

impl Recogniser for Run {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        self.last_line = line.number;
        let (text, signed) = (line.text, with_status(line.text));
        let id = signed.and_then(|(status, _)| Some((status, pattern!(r" \(ID (\d+)\)$").captures(text)?)));
        let has_ended = self.status().is_some_and(|status| status != Status::Open);
        let is_among_steps = self.reading.is_some() || (self.screen == 0 && self.jobs.is_empty());
        if line.is_blank() {
            self.end_annotation(out);
            if has_ended && self.reading.is_none() && self.annotation.is_none() && self.is_torn {
                out.keep(line);
            }
        } else if text.starts_with(b"Refreshing run status every ") {
            self.flush(true, out);
            if self.jobs.is_empty() { out.cut(line) } else { self.repeated.cut(line, out) }
        } else if signed.is_some() && pattern!(r" · \d+$").is_match(text) {
            self.end_screen(line, out);
            if std::mem::replace(&mut self.heading, text.to_vec()) == text {
                out.cut(line)
            } else {
                out.keep(line)
            }
        } else if text == b"JOBS" || text.starts_with(b"Triggered via ") {
            if self.screen > 1 { out.cut(line) } else { out.keep(line) }
        } else if text == b"ANNOTATIONS" {
            self.flush(true, out);
            (self.reading, self.annotation) = (None, Some(Vec::new()));
            let is_first = self.annotations.is_empty();
            if is_first || self.repeats_failures() { out.keep(line) } else { out.cut(line) }
        } else if let Some(annotation) = &mut self.annotation
            && !(has_ended && annotation.is_empty() && signed.is_none() && !text.starts_with(b"! "))
        {
            annotation.push(line.hold());
            if annotation.len() >= MOST_REMEMBERED {
                self.end_annotation(out);
            }
        } else if let Some((status, id)) = id {
            self.job(line, status, &id[1], out);
        } else if let Some((status, name)) =
            text.strip_prefix(b"  ").and_then(with_status).filter(|_| is_among_steps)
        {
            self.step(line, status, name, out);
        } else {
            self.flush(true, out);
            self.is_torn |= self.reading.is_some() || has_ended;
            // What follows the last screen is another command's.
            if has_ended {
                (self.reading, self.annotation) = (None, None);
            }
            out.keep(line);
        }
    }

    fn be_fragment(&mut self) {
        self.is_fragment = true;
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.row.take().inspect(|(_, row)| out.keep(row.line()));
        self.end_annotation(out);
    }

    fn finish(&mut self, _failed: bool, out: &mut dyn Output) {
        self.flush(true, out);
        // gh has one sign for a run that failed, timed out or was cancelled.
        let verdict = match self.status().filter(|_| !self.is_fragment && self.repeated.is_told) {
            Some(Status::Passed) => "[the run succeeded]",
            Some(Status::Failed) => "[the run failed or was cancelled]",
            _ => return,
        };
        let end = Line::new(verdict.as_bytes(), self.last_line);
        self.end_screen(end, out);
        out.keep(end);
    }
}
