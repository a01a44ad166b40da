//! Stays beside a tool whose output is compacted: moves its output, and passes on its signals.

use std::io;
use std::time::{Duration, Instant};

use super::channel::{Channel, Meters};
use crate::Exit;
use crate::filter::Flow;
use crate::sys::streams::{self, Stream, Watch};
use crate::sys::{Program, Running};

/// How long the tool's own children get to close its pipes before they count as daemons.
const STRAGGLERS: Duration = Duration::from_millis(50);
/// After a signal, how long a reader that has stopped reading can keep rtk alive.
const LAST_WORDS: Duration = Duration::from_millis(500);

pub struct Supervisor {
    tool: Running,
    channels: Vec<Channel>,
    started: Instant,
    /// The last signal that was meant for the tool, and when it came.
    signalled: Option<(i32, Instant)>,
    pub meters: Meters,
}

impl Supervisor {
    /// The streams of one group share a pipe, which keeps their order. On failure the tool has not started.
    pub fn start(
        program: &Program,
        groups: &[&[Stream]],
        pipeline: impl Fn(Stream) -> Box<dyn Flow>,
    ) -> io::Result<Self> {
        let pipelines: Vec<_> = groups.iter().map(|group| (group[0], pipeline(group[0]))).collect();
        let (tool, pipes) = Running::start(program, groups)?;
        let channel = |(pipe, (target, pipeline))| Channel::new(pipe, target, pipeline);
        let channels = pipes.into_iter().zip(pipelines).map(channel).collect();
        Ok(Self { tool, channels, started: Instant::now(), signalled: None, meters: Meters::default() })
    }

    pub fn wait(&mut self) -> Exit {
        let exit = loop {
            let due = self.channels.iter().filter_map(Channel::due).chain(self.tool.due).min();
            let interrupted = self.serve(true, due);
            if let Some(exit) = self.tool.exit {
                break exit;
            }
            let (now, elapsed) = (Instant::now(), self.started.elapsed());
            for channel in
                self.channels.iter_mut().filter(|it| interrupted || it.due().is_some_and(|due| due <= now))
            {
                channel.tick(elapsed, interrupted, &mut self.meters);
            }
        };
        // What was printed first goes out first.
        self.channels.sort_by_key(Channel::last_input);
        let patience = Instant::now() + STRAGGLERS;
        for channel in &mut self.channels {
            channel.drain(patience, &mut self.meters);
            channel.finish(Some(exit), &mut self.meters);
        }
        let exit = self.write_out(exit);
        self.channels.iter_mut().for_each(Channel::leave_relay);
        exit
    }

    /// Waits for something to do, does it, and says whether a signal came for the tool.
    fn serve(&mut self, reading: bool, until: Option<Instant>) -> bool {
        let mut watches: Vec<Watch> =
            self.channels.iter().flat_map(|channel| channel.watches(reading)).collect();
        watches.push(self.tool.watch());
        streams::wait(&mut watches, until.map(|until| until.saturating_duration_since(Instant::now())));
        for (channel, watches) in self.channels.iter_mut().zip(watches.chunks(2)) {
            channel.serve(watches, &mut self.meters);
        }
        let signal = watches.last().and_then(|watch| self.tool.serve(watch));
        self.signalled = signal.map(|signal| (signal, Instant::now())).or(self.signalled);
        signal.is_some()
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
