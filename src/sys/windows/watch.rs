//! Waiting on several streams. The system cannot wait on a pipe that another program opened, so they are
//! looked at in turns, with pauses that grow while nothing happens.

use std::os::windows::io::AsRawHandle;
use std::time::{Duration, Instant};
use std::{mem, thread};

use windows_sys::Wdk::Storage::FileSystem::{
    FILE_PIPE_CLOSING_STATE, FILE_PIPE_LOCAL_INFORMATION, FilePipeLocalInformation, NtQueryInformationFile,
};
use windows_sys::Win32::Foundation::{ERROR_BAD_PIPE, ERROR_PIPE_LISTENING, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::WaitForSingleObject;

use super::handle::{Kind, Stream};

const SHORTEST_PAUSE: Duration = Duration::from_micros(200);
const LONGEST_PAUSE: Duration = Duration::from_millis(25);

#[derive(Clone, Copy)]
enum Awaited {
    Input(Stream),
    Room(Stream),
    Break(Stream),
    /// A process or an event.
    Signal(Stream),
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Asleep,
    Ready,
    Broken,
}

/// A stream to wait on, and then what became of it.
pub struct Watch(Awaited, State);

impl Watch {
    pub fn readable(stream: impl Into<Stream>) -> Self {
        Self(Awaited::Input(stream.into()), State::Asleep)
    }

    /// Room cannot be seen. A standard stream counts as ready, and a socket is worth a try after a pause.
    pub fn writable(stream: impl Into<Stream>) -> Self {
        Self(Awaited::Room(stream.into()), State::Asleep)
    }

    /// Only wakes when the other end has gone.
    pub fn broken(stream: Stream) -> Self {
        Self(Awaited::Break(stream), State::Asleep)
    }

    pub(super) fn signalled(object: &impl AsRawHandle) -> Self {
        Self(Awaited::Signal(object.into()), State::Asleep)
    }

    pub fn nothing() -> Self {
        Self(Awaited::Nothing, State::Asleep)
    }

    pub fn woke(&self) -> bool {
        self.1 != State::Asleep
    }

    pub fn is_broken(&self) -> bool {
        self.1 == State::Broken
    }

    /// Waits for this one alone.
    pub fn wait(mut self, limit: Option<Duration>) -> Self {
        wait(std::slice::from_mut(&mut self), limit);
        self
    }

    fn look(&mut self, has_paused: bool) {
        let ready_if = |is_ready| if is_ready { State::Ready } else { State::Asleep };
        self.1 = match self.0 {
            Awaited::Input(stream) => match stream.peek() {
                Ok(count) => ready_if(count > 0),
                Err(_) if stream.kind() != Some(Kind::Pipe) => State::Ready,
                // A listener that has no client yet.
                Err(error) => match error.raw_os_error().map(|code| code as u32) {
                    Some(ERROR_BAD_PIPE | ERROR_PIPE_LISTENING) => State::Asleep,
                    _ => State::Broken,
                },
            },
            Awaited::Room(stream) | Awaited::Break(stream) if has_lost_reader(stream) => State::Broken,
            Awaited::Room(stream) => ready_if(has_paused || matches!(stream, Stream::Standard(_))),
            // SAFETY: the call checks the handle.
            Awaited::Signal(object) => {
                ready_if(unsafe { WaitForSingleObject(object.handle(), 0) } == WAIT_OBJECT_0)
            }
            Awaited::Break(_) | Awaited::Nothing => State::Asleep,
        };
    }
}

fn has_lost_reader(stream: Stream) -> bool {
    // SAFETY: the call checks the handle, and fills in two structures for which zeroes are valid.
    unsafe {
        let (mut status, mut pipe): (_, FILE_PIPE_LOCAL_INFORMATION) = mem::zeroed();
        let (answer, size) = ((&raw mut pipe).cast(), size_of::<FILE_PIPE_LOCAL_INFORMATION>() as u32);
        NtQueryInformationFile(stream.handle(), &mut status, answer, size, FilePipeLocalInformation) == 0
            && pipe.NamedPipeState == FILE_PIPE_CLOSING_STATE
    }
}

/// Returns when a watch wakes or the limit passes.
pub fn wait(watches: &mut [Watch], limit: Option<Duration>) {
    let (start, mut has_paused) = (Instant::now(), false);
    loop {
        watches.iter_mut().for_each(|watch| watch.look(has_paused));
        let left = limit.map_or(Duration::MAX, |limit| limit.saturating_sub(start.elapsed()));
        if left.is_zero() || watches.iter().any(Watch::woke) {
            return;
        }
        thread::sleep((start.elapsed() / 16).clamp(SHORTEST_PAUSE, LONGEST_PAUSE).min(left));
        has_paused = true;
    }
}
