//! What a hook makes of a command, whatever the agent's protocol.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// As much as a main thread has, for the bash parser.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// The original runs, or meets the agent's own rules.
    Pass,
    /// `approve` is set when the original would have run unasked and the rewrite would not.
    Rewrite {
        command: String,
        approve: bool,
    },
    /// The agent prompts, and runs `command` if the user agrees.
    Ask {
        command: String,
        reason: String,
    },
    Deny(String),
}

/// `None` when the job panics or outlasts the deadline.
pub fn guarded<T: Send + 'static>(deadline: Duration, job: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(sender.send(job()))).ok()?;
    receiver.recv_timeout(deadline).ok()
}
