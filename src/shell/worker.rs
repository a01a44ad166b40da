//! The life of one named shell: it runs the jobs in its queue, and is replaced when it has died.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::ending::Ending;
use super::execution::Execution;
use super::live::{Launch, Live};
use super::output::CHUNK;
use super::queue::{Job, Next, Queue};
use super::recorder::{Legacy, Recorder};
use super::state::Source;
use super::wire::Outcome;
use super::{Name, exports};
use crate::sys::{process, streams};
use crate::{Context, Error, Result};

/// What the shells of a session share.
pub struct Session {
    pub name: Name,
    pub recorder: Recorder,
    pub scratch: PathBuf,
}

pub struct Worker {
    name: Name,
    session: Arc<Session>,
    queue: Arc<Queue>,
    live: Option<Live>,
    idle_at: Option<Instant>,
    buffer: Vec<u8>,
}

impl Worker {
    pub fn new(name: Name, session: Arc<Session>, queue: Arc<Queue>) -> Self {
        Self { name, session, queue, live: None, idle_at: None, buffer: vec![0; CHUNK] }
    }

    /// Returns when there is no shell and no job.
    pub fn work(mut self) {
        loop {
            match self.queue.next(self.live.is_some()) {
                Next::End(ending) => {
                    self.end(ending);
                    self.queue.ended();
                }
                Next::Run(job) => self.answer(*job),
                Next::Wait => self.idle(),
                Next::Close => return,
            }
        }
    }

    /// Runs one job in a shell that ends with it.
    pub fn work_once(mut self, job: Job) {
        self.answer(job);
        self.end(Ending::Killed);
    }

    fn idle(&mut self) {
        let Some(live) = &mut self.live else { return };
        let mut watches = vec![self.queue.bell.watch()];
        watches.extend(live.watches().into_iter().chain(live.background.watches()));
        let left = self.idle_at.map(|at| at.saturating_duration_since(Instant::now()));
        streams::wait(&mut watches, left.map(|left| left.min(Duration::from_secs(3600))));
        let [bell, reports, lifeline, background @ ..] = &watches[..] else { unreachable!() };

        let text = live.background.read(background, &mut self.buffer);
        live.background.unseen.push(&text);
        self.session.recorder.output(&self.name, &text);
        if reports.woke() {
            live.listen();
        }
        if bell.woke() {
            self.queue.bell.silence();
        } else if lifeline.woke() {
            self.end(Ending::Exited);
        } else if left == Some(Duration::ZERO) {
            self.end(Ending::Idle);
        }
    }

    fn answer(&mut self, mut job: Job) {
        if job.reply.is_abandoned() {
            return;
        }
        let result = self.run(&mut job);
        self.idle_at = job.caller.idle_limit().and_then(|limit| Instant::now().checked_add(limit));
        self.session.recorder.save_promptly();
        match result {
            Ok(outcome) => job.reply.finish(&outcome),
            Err(error) => job.reply.refuse(error),
        }
    }

    fn run(&mut self, job: &mut Job) -> Result<Outcome> {
        let session = Arc::clone(&self.session);
        let recorder = &session.recorder;
        if job.order.reset {
            self.end(Ending::Reset);
        } else if self.live.as_ref().is_some_and(Live::is_dead) {
            self.end(Ending::Exited);
        }
        let source = if job.order.is_sent { Source::User } else { Source::Agent };
        if self.live.is_none() {
            recorder.learn_secrets(&job.caller.variables());
        }
        job.order.is_secret =
            recorder.begin(&self.name, &job.order.command, source, !job.caller.is_off_the_record);
        let result = self.execute(job);
        recorder.change(&self.name, |shell| {
            shell.running = false;
            if let Some(entry) = shell.history.last_mut() {
                entry.code = Some(*result.as_ref().unwrap_or(&1));
                entry.notes.extend(result.as_ref().err().map(Error::to_string));
            }
            result.map(|code| Outcome { code, cwd: shell.cwd.clone() })
        })
    }

    fn execute(&mut self, job: &mut Job) -> Result<i32> {
        let live = match self.live.take() {
            Some(live) => live,
            None => self.start(job)?,
        };
        let (live, recorder) = (self.live.insert(live), &self.session.recorder);
        if let Some(kind) = job.order.kind.filter(|&kind| kind != live.kind) {
            let error = Error::new(format!("shell `{}` is {}, not {kind}", self.name, live.kind));
            return Err(error.hint("use another --name, or --reset"));
        }
        if job.order.follows_caller {
            follow_caller(live, job, recorder)?;
        }
        let execution = Execution { live, job, queue: &self.queue, recorder, buffer: &mut self.buffer };
        let finished = execution.run().context("cannot pass the command to the shell")?;
        if let Some(ending) = finished.ending {
            let is_lost = matches!(ending, Ending::Exited | Ending::Stuck) && !live.has_parted;
            let lost = if is_lost { "; this command's changes to its cwd and exports are lost" } else { "" };
            job.note(recorder, &format!("the shell {ending}{lost}"));
        }
        self.record(finished.ending);
        Ok(finished.code)
    }

    /// Starts the shell, with the folder and exports of the last one of its name if there was one.
    fn start(&self, job: &mut Job) -> Result<Live> {
        let recorder = &self.session.recorder;
        let (kind, ended, cwd) =
            recorder.change(&self.name, |shell| (shell.shell, shell.ended, shell.folder()));
        let ended = ended.filter(|_| !job.order.reset);
        let last_folder = ended.map(|_| cwd.clone()).filter(|folder| folder.is_dir());
        let legacy = ended.and_then(|_| recorder.legacy(&self.name));
        let has_exports = legacy.is_some();
        let Legacy { changes, lost } = legacy.unwrap_or_default();
        let (mut changes, too_long): (Vec<_>, Vec<_>) =
            changes.into_iter().partition(exports::can_be_inherited);
        changes.push(("RTK_SHELL".into(), Some(format!("{}/{}", self.session.name, self.name).into())));
        let live = Live::start(Launch {
            kind: job.order.kind.unwrap_or(kind),
            rtk: job.caller.rtk.as_ref(),
            scratch: &self.session.scratch,
            folder: last_folder.clone().unwrap_or_else(|| job.caller.folder.clone()),
            inherited: job.caller.variables(),
            changes,
        })
        .map_err(|error| {
            if ended.is_some() { Error::new(error).hint("--reset starts afresh") } else { error }
        })?;

        if let Some(ending) = ended {
            let cwd = cwd.display();
            let restored = match (last_folder.is_some(), has_exports) {
                (true, true) => "This new one has its cwd and exported variables".into(),
                (true, false) => "This new one has its cwd".into(),
                (false, true) => {
                    format!("This new one has its exported variables, but its cwd {cwd} is gone")
                }
                (false, false) => format!("Its cwd {cwd} is gone"),
            };
            let which = if has_exports { "other" } else { "its" };
            let lost = format!("{which} variables, aliases, functions and background jobs");
            job.note(recorder, &format!("the last shell {ending}. {restored}. Lost: {lost}"));
        }
        if !lost.is_empty() {
            job.note(recorder, &format!("lost too, as secrets are not stored: {}", lost.join(", ")));
        }
        for (name, _) in too_long {
            job.note(recorder, &format!("the value of {} is lost too: it is over 128 KiB", name.display()));
        }
        recorder.change(&self.name, |shell| {
            (shell.shell, shell.alive, shell.ended, shell.pid) =
                (live.kind, true, None, Some(live.tree.shell));
            shell.pid_start = process::find(live.tree.shell).map(|process| process.started);
            shell.set_folder(&live.folder);
            if last_folder.is_none() {
                shell.set_caller(&job.caller.folder);
            }
        });
        recorder.set_exports(&self.name, live.changed_exports());
        recorder.save();
        Ok(live)
    }

    fn end(&mut self, ending: Ending) {
        if let Some(live) = &mut self.live {
            live.end();
            self.record(Some(ending));
        }
    }

    /// Notes what a successor would need, and lets go of a shell that has ended.
    fn record(&mut self, ending: Option<Ending>) {
        let (Some(live), recorder) = (&self.live, &self.session.recorder) else { return };
        recorder.set_exports(&self.name, live.changed_exports());
        if ending == Some(Ending::Killed) {
            recorder.forget_exports(&self.name);
        }
        recorder.change(&self.name, |shell| shell.set_folder(&live.folder));
        if let Some(ending) = ending {
            recorder.change(&self.name, |shell| shell.end(ending));
            recorder.save();
            // The work goes on after these, and needs its secrets.
            if !matches!(ending, Ending::Exited | Ending::Stuck) {
                recorder.drop_secrets(&self.name);
            }
            self.live = None;
        }
    }
}

/// A caller that has moved since its last call means its new folder.
fn follow_caller(live: &mut Live, job: &mut Job, recorder: &Recorder) -> Result<()> {
    let (name, folder) = (job.order.name.clone(), job.caller.folder.clone());
    let has_moved = recorder.change(&name, |shell| shell.is_to_follow(&folder));
    if has_moved && !live.is_in(&folder) {
        let (from, to) = (live.folder.clone(), folder.display());
        if !live.move_to(&folder) {
            return Err(Error::new(format!(
                "the command was not run: shell `{name}` cannot follow its caller to {to}"
            )));
        }
        recorder.change(&name, |shell| shell.set_folder(&live.folder));
        job.note(recorder, &format!("the shell followed its caller to {to}, from {}", from.display()));
    }
    recorder.change(&name, |shell| shell.set_caller(&folder));
    Ok(())
}
