//! The calls that wait for one shell.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::caller::Caller;
use super::ending::Ending;
use super::recorder::Recorder;
use super::reply::Reply;
use super::wire::{self, Order};
use crate::sys::socket::Bell;

/// The agent may end a call before rtk does, and should know why it had to.
const SILENT_WAIT: Duration = Duration::from_secs(10);

pub struct Job {
    pub order: Order,
    pub caller: Caller,
    pub reply: Reply,
}

impl Job {
    /// Tells the caller, and whoever reads the history.
    pub fn note(&mut self, recorder: &Recorder, text: &str) {
        self.reply.send(wire::NOTE, text.as_bytes());
        recorder.change_state(|state| state.note(&self.order.name, text));
    }

    /// Whether the output of earlier commands' jobs may go to this caller.
    pub fn takes_background(&self) -> bool {
        !self.order.is_sent && !self.order.readers.exact_stdout
    }
}

pub struct Queue {
    waiting: Mutex<Waiting>,
    pub bell: Bell,
}

#[derive(Default)]
struct Waiting {
    jobs: VecDeque<InLine>,
    /// The running command has no timeout.
    is_endless: bool,
    /// The shell is to end at once, ahead of any job.
    ending: Option<Ending>,
    is_closed: bool,
}

struct InLine {
    job: Job,
    since: Instant,
    is_warned: bool,
}

pub enum Next {
    End(Ending),
    Run(Box<Job>),
    Wait,
    /// There is no shell and nothing to do. The queue takes no more jobs.
    Close,
}

impl Queue {
    pub fn new() -> io::Result<Arc<Self>> {
        Ok(Arc::new(Self { waiting: Mutex::default(), bell: Bell::new()? }))
    }

    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the job back if the queue is closed.
    pub fn push(&self, job: Job) -> Option<Job> {
        let mut waiting = self.lock();
        if waiting.is_closed {
            return Some(job);
        }
        waiting.jobs.push_back(InLine { job, since: Instant::now(), is_warned: false });
        drop(waiting);
        self.bell.ring(0);
        None
    }

    /// Has the shell ended. The jobs in line were meant for its state, so they are not run.
    pub fn end(&self, ending: Ending) {
        let mut waiting = self.lock();
        waiting.ending = Some(ending);
        for InLine { job, .. } in waiting.jobs.drain(..) {
            job.reply.refuse(format_args!("the command was not run: shell `{}` {ending}", job.order.name));
        }
        self.bell.ring(0);
    }

    /// Behind a command that may never end, such as a server, a call waits no longer than its own timeout.
    pub fn turn_away_the_late(&self) {
        let mut waiting = self.lock();
        if !waiting.is_endless {
            return;
        }
        for mut in_line in std::mem::take(&mut waiting.jobs) {
            let (waited, Job { order, reply, .. }) = (in_line.since.elapsed(), &mut in_line.job);
            let name = &order.name;
            let busy = format!("shell `{name}` runs a sent command that has no timeout");
            let hint = format!("hint: use another --name, or `rtk shell kill {name}`");
            if !order.is_sent && waited > Duration::from_millis(order.timeout_ms) {
                in_line.job.reply.refuse(format_args!("the command was not run: {busy}; {hint}"));
                continue;
            }
            if waited > SILENT_WAIT && !std::mem::replace(&mut in_line.is_warned, true) {
                reply.send(wire::NOTE, format!("waiting, as {busy}; {hint}").as_bytes());
                reply.flush();
            }
            waiting.jobs.push_back(in_line);
        }
    }

    pub fn ending(&self) -> Option<Ending> {
        self.lock().ending
    }

    /// The shell has ended as it was told to.
    pub fn ended(&self) {
        self.lock().ending = None;
    }

    pub fn next(&self, has_shell: bool) -> Next {
        let mut waiting = self.lock();
        if let Some(ending) = waiting.ending {
            return Next::End(ending);
        }
        let next = waiting.jobs.pop_front().map(|in_line| in_line.job);
        waiting.is_endless = next.as_ref().is_some_and(|job| job.order.timeout_ms == wire::ENDLESS);
        match next {
            Some(job) => Next::Run(job.into()),
            None if has_shell => Next::Wait,
            None => {
                waiting.is_closed = true;
                Next::Close
            }
        }
    }

    pub fn is_closed(&self) -> bool {
        self.lock().is_closed
    }

    /// Whether an order to end has yet to be carried out.
    pub fn is_ending(&self) -> bool {
        let waiting = self.lock();
        waiting.ending.is_some() && !waiting.is_closed
    }
}
