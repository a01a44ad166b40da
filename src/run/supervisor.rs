//! Stays beside a tool whose output is compacted: moves its output, and passes on its signals.

use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::time::{Duration, Instant};

use super::bystander::Bystander;
use super::channel::{Channel, Meters};
use crate::Exit;
use crate::filter::Pipeline;
use crate::sys::descriptors::{self, Watch};
use crate::sys::signals::{self, Inherited, Mailbox, SIGCHLD, SIGWINCH};
use crate::sys::{Pid, os, process};
use crate::tool::Program;

/// How long the tool's own children get to close its pipes before they count as daemons.
const STRAGGLERS: Duration = Duration::from_millis(50);
/// Most calls end sooner, and are spared a fork. Until then, a signal to the group may arrive twice.
const BYSTANDER_AFTER: Duration = Duration::from_millis(15);
/// After a signal, how long a reader that has stopped reading can keep rtk alive.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// Descriptors that lead to one place share a pipe, which keeps their order.
pub struct Stream {
    pub descriptors: Vec<RawFd>,
    pub pipeline: Pipeline,
}

pub struct Supervisor {
    tool: Pid,
    channels: Vec<Channel>,
    mailbox: Mailbox,
    bystander: Option<Bystander>,
    started: Instant,
    /// The last signal that was meant for the tool, and when it came.
    signalled: Option<(i32, Instant)>,
    pub meters: Meters,
}

impl Supervisor {
    /// On failure the tool has not started, and the process is as it was.
    pub fn start(program: &Program, streams: Vec<Stream>) -> io::Result<Self> {
        let pipes = streams.iter().map(|_| io::pipe()).collect::<io::Result<Vec<_>>>()?;
        let mailbox = Mailbox::new()?;
        let inherited = Inherited::put_aside();
        let tool = process::fork(|| {
            for (stream, (_, writer)) in streams.iter().zip(&pipes) {
                stream.descriptors.iter().for_each(|&fd| process::redirect(writer.as_raw_fd(), fd));
            }
            os::die_with_parent();
            inherited.restore();
            program.exec()
        });
        let tool = tool.inspect_err(|_| inherited.restore())?;
        let channel =
            |(stream, (reader, _)): (Stream, _)| Channel::new(reader, stream.descriptors[0], stream.pipeline);
        let channels = streams.into_iter().zip(pipes).map(channel).collect();
        mailbox.open();
        Ok(Self {
            tool,
            channels,
            mailbox,
            bystander: None,
            started: Instant::now(),
            signalled: None,
            meters: Meters::default(),
        })
    }

    pub fn wait(&mut self) -> Exit {
        let mut bystander_due = Some(self.started + BYSTANDER_AFTER);
        let exit = loop {
            if bystander_due.take_if(|due| *due <= Instant::now()).is_some() {
                self.bystander = signals::while_blocked(Bystander::start);
            }
            let due = self.channels.iter().filter_map(Channel::due).chain(bystander_due).min();
            let signals = self.serve(true, due);
            if let Some(exit) = signals.contains(&SIGCHLD).then(|| process::ended(self.tool)).flatten() {
                break exit;
            }
            let mut interrupted = false;
            for signal in signals.into_iter().filter(|&signal| signal != SIGCHLD) {
                self.pass_on(signal);
                interrupted |= signal != SIGWINCH;
            }
            let (now, elapsed) = (Instant::now(), self.started.elapsed());
            for channel in
                self.channels.iter_mut().filter(|it| interrupted || it.due().is_some_and(|due| due <= now))
            {
                channel.tick(elapsed, interrupted, &mut self.meters);
            }
        };
        self.bystander = None;
        let patience = Instant::now() + STRAGGLERS;
        for channel in &mut self.channels {
            channel.drain(patience, &mut self.meters);
            channel.finish(Some(exit), &mut self.meters);
        }
        let exit = self.write_out(exit);
        self.channels.iter_mut().for_each(Channel::leave_relay);
        exit
    }

    /// Waits for something to do, does it, and gives the signals that came.
    fn serve(&mut self, reading: bool, until: Option<Instant>) -> Vec<i32> {
        let mut watches: Vec<Watch> =
            self.channels.iter().flat_map(|channel| channel.watches(reading)).collect();
        watches.push(Watch::readable(self.mailbox.fd()));
        descriptors::wait(&mut watches, until.map(|until| until.saturating_duration_since(Instant::now())));
        for (channel, watches) in self.channels.iter_mut().zip(watches.chunks(2)) {
            channel.serve(watches, &mut self.meters);
        }
        let signals =
            if watches.last().is_some_and(Watch::woke) { self.mailbox.collect() } else { Vec::new() };
        if let Some(&signal) = signals.iter().rfind(|&&signal| signal != SIGCHLD && signal != SIGWINCH) {
            self.signalled = Some((signal, Instant::now()));
        }
        signals
    }

    fn pass_on(&mut self, signal: i32) {
        let went_to_group = self.bystander.as_mut().is_some_and(|bystander| bystander.also_got(signal));
        if !(went_to_group && process::shares_our_group(self.tool)) {
            signals::send(self.tool, signal);
        }
    }

    /// Without rtk the tool would still be writing this, and a signal would end it.
    fn write_out(&mut self, exit: Exit) -> Exit {
        self.signalled.take_if(|(signal, _)| exit != Exit::Signal(*signal));
        let ended = Instant::now();
        while self.channels.iter().any(Channel::has_unwritten) {
            let deadline = self.signalled.map(|(signal, time)| (signal, time.max(ended) + LAST_WORDS));
            if let Some((signal, _)) = deadline.filter(|(_, deadline)| *deadline <= Instant::now()) {
                return Exit::Signal(signal);
            }
            self.serve(false, deadline.map(|(_, deadline)| deadline));
        }
        exit
    }
}
