//! A tool that runs as a child. It shares the console, and so gets Ctrl-C by itself.

use std::fs::File;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{env, io};

use super::job::Leash;
use super::streams::{self, STDIN, STDOUT, Stream, Watch};
use super::{Program, process, signals};
use crate::Exit;

/// How often an interrupt is looked for.
const ROUND: Duration = Duration::from_millis(100);
/// The only argument of a relay, and a variable that it has.
const RELAY: &str = "RTK_RELAY";

pub struct Running {
    child: Child,
    leash: Option<Leash>,
    /// When `serve` must be called though the watch has not woken.
    pub due: Option<Instant>,
    pub exit: Option<Exit>,
}

impl Running {
    /// Each group of the tool's streams leads to one of the pipes that this gives. On failure the tool has
    /// not started.
    pub fn start(program: &Program, groups: &[&[Stream]]) -> io::Result<(Self, Vec<File>)> {
        let (mut command, mut readers) = (program.command(), Vec::new());
        for group in groups {
            let (reader, writer) = streams::pipe()?;
            for &stream in *group {
                let writer = writer.try_clone()?;
                if stream == STDOUT {
                    command.stdout(writer)
                } else {
                    command.stderr(writer)
                };
            }
            readers.push(reader);
        }
        let leash = Leash::new().ok();
        signals::catch_interrupts(true);
        let child = command.spawn().inspect_err(|_| signals::catch_interrupts(false))?;
        Ok((Self { child, leash, due: Some(Instant::now() + ROUND), exit: None }, readers))
    }

    pub fn watch(&self) -> Watch {
        if self.exit.is_some() { Watch::nothing() } else { Watch::signalled(&self.child) }
    }

    /// Notes the tool's end. Gives the signal that may have interrupted it.
    pub fn serve(&mut self, watch: &Watch) -> Option<i32> {
        if watch.woke() {
            self.exit = Some(self.child.wait().map_or(Exit::FAILURE, process::exit_of));
            self.leash.take();
            // Ctrl-C must end an rtk whose reader has stopped reading.
            signals::catch_interrupts(false);
        }
        self.due = self.exit.is_none().then(|| Instant::now() + ROUND);
        signals::take_interrupt().then_some(signals::SIGINT)
    }

    /// Leaves a process behind to copy from a pipe, out of reach of the command's Ctrl-C.
    pub fn leave_relay(source: File, target: Stream) {
        let _ = env::current_exe().and_then(|own| {
            let mut relay = process::rtk(&own);
            relay.arg(RELAY).env(RELAY, "1").current_dir(own.parent().unwrap_or(&own));
            process::detached(&mut relay)
                .stdin(source)
                .stdout(target.duplicate()?)
                .stderr(Stdio::null())
                .spawn()
        });
    }

    /// Does the copying, in a process that `leave_relay` started.
    pub fn relay() -> Option<Exit> {
        env::var_os(RELAY).filter(|_| env::args_os().skip(1).eq([RELAY]))?;
        let copied = io::copy(&mut &*STDIN.file(), &mut &*STDOUT.file());
        Some(copied.map_or(Exit::FAILURE, |_| Exit::SUCCESS))
    }
}
