//! The calls that wait for one shell.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::caller::Caller;
use super::ending::Ending;
use super::recorder::Recorder;
use super::reply::Reply;
use super::wire::{self, Order};
use crate::sys::socket::Bell;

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
    jobs: VecDeque<Job>,
    /// The shell is to end at once, ahead of any job.
    ending: Option<Ending>,
    is_closed: bool,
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
        waiting.jobs.push_back(job);
        drop(waiting);
        self.bell.ring(0);
        None
    }

    /// Has the shell ended. The jobs in line were meant for its state, so they are not run.
    pub fn end(&self, ending: Ending) {
        let mut waiting = self.lock();
        waiting.ending = Some(ending);
        for job in waiting.jobs.drain(..) {
            job.reply.refuse(format_args!("the command was not run: shell `{}` {ending}", job.order.name));
        }
        self.bell.ring(0);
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
        match waiting.jobs.pop_front() {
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
