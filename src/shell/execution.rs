//! One command, from its start in a live shell to its status.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Kind;
use super::ending::Ending;
use super::live::Live;
use super::output::{CHUNK, Pipe, kept_end};
use super::queue::{Job, Queue};
use super::recorder::Recorder;
use super::wire::{BACKGROUND, NOTE, STDERR, STDOUT};
use crate::reader::stamp::Stamp;
use crate::sys::signals::{self, SIGCONT, SIGINT, SIGKILL, SIGTERM};
use crate::sys::streams::{self, Stream, Watch};
use crate::sys::{Moment, files, process};

/// As `timeout` and a shell report them.
const TIMED_OUT: i32 = 124;
const INTERRUPTED: i32 = 130;
const KILLED: i32 = 137;

/// How a command is stopped: each signal to its processes, and the milliseconds that it has to work.
/// After the last, the shell itself is ended.
const ESCALATION: [(i32, u64); 5] =
    [(SIGINT, 500), (SIGTERM, 1000), (SIGKILL, 250), (SIGKILL, 250), (SIGKILL, 1000)];
/// How long a shell on a busy machine may take to become ready for that, and PowerShell to unwind after it.
const PATIENCE: Duration = Duration::from_secs(8);
/// A process substitution such as `>(tee log)` writes the end of its output after the command has ended.
/// A background job looks the same, so the wait is short.
const LINGER: Duration = Duration::from_millis(100);
const LINGERING_BYTES: usize = 4 * CHUNK;

pub struct Finished {
    pub code: i32,
    /// Set when the shell has not survived the command.
    pub ending: Option<Ending>,
}

struct Stopping {
    code: i32,
    /// When the last step was taken.
    since: Instant,
    /// How many of `ESCALATION` have been sent.
    sent: usize,
    next: Instant,
}

pub struct Execution<'a> {
    pub live: &'a mut Live,
    pub job: &'a mut Job,
    pub queue: &'a Queue,
    pub recorder: &'a Recorder,
    /// At least `CHUNK` long.
    pub buffer: &'a mut [u8],
}

impl Execution<'_> {
    pub fn run(mut self) -> io::Result<Finished> {
        let readers = self.job.order.readers;
        let names = if readers.merged { &["out"][..] } else { &["out", "err"] };
        let paths: Vec<_> = names.iter().map(|name| self.live.scratch.join(name)).collect();
        // The writers keep the pipes from ending before the shell has opened them.
        let opened: io::Result<Vec<_>> = paths.iter().map(|path| files::open_fifo(path)).collect();
        let (files, writers): (Vec<_>, Vec<_>) = opened?.into_iter().unzip();
        let mut pipes: Vec<_> =
            files.into_iter().map(|file| Pipe::new(file, self.job.caller.encoding())).collect();

        let stdout = Stream::from(&writers[0]);
        let stderr = writers.get(1).filter(|_| !readers.exact_stderr).map_or(stdout, Stream::from);
        let stamp = if readers.compact { Stamp::of([stdout, stderr]).to_string() } else { "none".into() };
        let offer = |(path, writer): (&PathBuf, _)| files::offer_fifo(path, writer, self.live.tree.shell);
        let addresses: Vec<_> = paths.iter().zip(&writers).map(offer).collect();
        let began = process::now();
        self.live.begin(&self.job.order, &self.job.caller, &stamp, &addresses);
        self.show_unseen();

        let mut stopping = None;
        let mut finished = self.follow(&mut pipes, began, &mut stopping);
        match finished.ending {
            Some(Ending::Exited) => finished.code = self.live.end(),
            Some(_) => drop(self.live.end()),
            None if stopping.is_some() => self.live.tree.sweep(Some(began)),
            None => {}
        }

        drop(writers);
        self.linger(&mut pipes);
        for (index, (mut pipe, path)) in pipes.into_iter().zip(paths).enumerate() {
            // What was written before the command ended, then one more read to see if a job holds the pipe.
            for _ in 0..=pipe.fd().unread().div_ceil(CHUNK) {
                if !pipe.has_ended {
                    self.relay(index, &mut pipe);
                }
            }
            if !pipe.has_ended {
                let _ = fs::remove_file(path);
                self.live.background.pipes.push(pipe);
            }
        }
        if let Some(Stopping { code, .. }) = stopping {
            finished.code = code;
            self.note(&match code {
                TIMED_OUT => {
                    format!("timed out after {} ms; the command was stopped", self.job.order.timeout_ms)
                }
                _ => "the caller went away; the command was stopped".into(),
            });
        }
        Ok(finished)
    }

    /// Relays output until nothing holds the pipes, within limits.
    fn linger(&mut self, pipes: &mut [Pipe]) {
        let (start, mut relayed) = (Instant::now(), 0);
        while let Some(left) = LINGER.checked_sub(start.elapsed())
            && relayed < LINGERING_BYTES
            && pipes.iter().any(|pipe| !pipe.has_ended)
        {
            let watch =
                |pipe: &Pipe| if pipe.has_ended { Watch::nothing() } else { Watch::readable(pipe.fd()) };
            let mut watches: Vec<_> = pipes.iter().map(watch).collect();
            streams::wait(&mut watches, Some(left));
            for (index, pipe) in pipes.iter_mut().enumerate().filter(|(index, _)| watches[*index].woke()) {
                relayed += self.relay(index, pipe);
            }
        }
    }

    /// Relays output until the shell reports or has to end.
    fn follow(&mut self, pipes: &mut [Pipe], began: Moment, stopping: &mut Option<Stopping>) -> Finished {
        let deadline = Instant::now().checked_add(Duration::from_millis(self.job.order.timeout_ms));
        let ended = |ending| Finished { code: KILLED, ending: Some(ending) };
        loop {
            self.job.reply.flush();
            let mut watches = vec![self.queue.bell.watch(), self.job.reply.watch()];
            watches.extend(self.live.watches());
            if !self.job.reply.is_backed_up() {
                watches.extend(pipes.iter().map(|pipe| Watch::readable(pipe.fd())));
                watches.extend(self.live.background.watches());
            }
            let until = stopping.as_ref().map(|stopping| stopping.next).or(deadline);
            let left = until.map(|until| until.saturating_duration_since(Instant::now()));
            streams::wait(&mut watches, left.map(|left| left.min(Duration::from_secs(3600))));
            let [bell, client, reports, lifeline, outputs @ ..] = &watches[..] else { unreachable!() };

            if let Some((own, background)) = outputs.split_at_checked(pipes.len()) {
                self.relay_background(background);
                for (index, pipe) in pipes.iter_mut().enumerate().filter(|(index, _)| own[*index].woke()) {
                    self.relay(index, pipe);
                }
            }
            if let Some(code) = reports.woke().then(|| self.live.listen()).flatten() {
                return Finished { code, ending: None };
            }
            if lifeline.woke() {
                return ended(Ending::Exited);
            }
            if bell.woke() {
                self.queue.bell.silence();
                if let Some(ending) = self.queue.ending() {
                    return ended(ending);
                }
            }

            let now = Instant::now();
            let mut stop = |code| {
                self.live.prepare_to_stop();
                Stopping { code, since: now, sent: 0, next: now }
            };
            if client.is_broken() {
                stopping.get_or_insert_with(|| stop(INTERRUPTED));
                self.job.reply = Default::default();
            } else if deadline.is_some_and(|deadline| now >= deadline) {
                stopping.get_or_insert_with(|| stop(TIMED_OUT));
            }
            if let Some(stopping) = stopping.as_mut().filter(|stopping| now >= stopping.next)
                && !self.escalate(stopping, began)
            {
                return ended(Ending::Stuck);
            }
        }
    }

    /// Takes the next step to stop the command. False when none is left.
    fn escalate(&mut self, stopping: &mut Stopping, began: Moment) -> bool {
        let is_behind = match stopping.sent {
            0 => !self.live.is_ready_to_stop(),
            sent => sent == ESCALATION.len() && self.live.kind == Kind::Pwsh,
        };
        if is_behind && stopping.since.elapsed() < PATIENCE {
            stopping.next = Instant::now() + Duration::from_millis(5);
            return true;
        }
        let Some(&(signal, milliseconds)) = ESCALATION.get(stopping.sent) else { return false };
        self.live.interrupt(stopping.sent > 0);
        for pid in self.live.tree.members(Some(began)) {
            signals::send(pid, signal);
            signals::send(pid, SIGCONT);
        }
        stopping.sent += 1;
        stopping.since = Instant::now();
        stopping.next = stopping.since + Duration::from_millis(milliseconds);
        true
    }

    /// Reads once, and gives the number of bytes.
    fn relay(&mut self, index: usize, pipe: &mut Pipe) -> usize {
        let readers = self.job.order.readers;
        let (tag, is_exact) = [(STDOUT, readers.exact_stdout), (STDERR, readers.exact_stderr)][index];
        let (bytes, text) = pipe.read(self.buffer);
        self.job.reply.send(tag, if is_exact { bytes } else { &text });
        self.recorder.output(&self.job.order.name, &text);
        bytes.len()
    }

    /// A program asked for this command's output alone, so for it the jobs' output waits.
    fn relay_background(&mut self, watches: &[Watch]) {
        let text = self.live.background.read(watches, self.buffer);
        self.recorder.output(&self.job.order.name, &text);
        match self.job.takes_background() {
            true => self.job.reply.send(STDOUT, &text),
            false => self.live.background.unseen.push(&text),
        }
    }

    fn show_unseen(&mut self) {
        if self.job.takes_background() && !self.live.background.unseen.bytes().is_empty() {
            let (text, was_cut) = kept_end(std::mem::take(&mut self.live.background.unseen).bytes());
            let part = if was_cut { "the end of what" } else { "what" };
            self.job
                .reply
                .send(NOTE, format!("{part} background jobs wrote since the last call:").as_bytes());
            self.job.reply.send(BACKGROUND, text.as_bytes());
            self.job.reply.send(NOTE, b"this command's output:");
        }
    }

    fn note(&mut self, text: &str) {
        self.job.note(self.recorder, text);
    }
}
