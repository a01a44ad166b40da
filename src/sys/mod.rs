//! All that rtk asks of the operating system, by job. Each system's folder gives these same modules.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::ffi::OsStr;

use serde::{Deserialize, Serialize};
pub use system::{
    Program, Running, SCRIPTS_ARE_PROGRAMS, file_name, files, os_string, places, process, signals, socket,
    streams, terminal,
};
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

pub type Pid = i32;

/// Tells one pipe, socket, terminal or file from every other. Each system says when two are equal.
#[derive(Clone, Copy, Debug)]
pub struct Identity {
    pub device: u64,
    pub inode: u64,
    /// Files and terminals reuse inode numbers, so their time of creation counts too.
    pub born: u64,
}

/// A process that has not ended.
#[derive(Clone, Copy, Debug)]
pub struct Process {
    pub pid: Pid,
    pub parent: Pid,
    pub session: Pid,
    /// The device number of its controlling terminal.
    pub terminal: Option<u64>,
    pub started: Moment,
}

/// Orders the starts of processes. The second number settles a tie within one tick of the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment(u64, Pid);

impl Moment {
    /// Unlike `>`, allows for pids that have wrapped around within the tick.
    pub fn is_after(self, other: Self) -> bool {
        self > other || self.0 == other.0 && other.1 - self.1 > 16_384
    }
}

/// Sets a variable for the programs that this one starts.
pub fn set_variable(name: &str, value: impl AsRef<OsStr>) {
    // SAFETY: rtk starts no thread before it runs a tool.
    unsafe { std::env::set_var(name, value) }
}

/// Eight hexadecimal digits that no one can guess.
pub fn random_name() -> String {
    format!("{:08x}", getrandom::u32().expect("the system gives random numbers"))
}

#[cfg(test)]
mod tests {
    use super::Moment;

    #[test]
    fn a_pid_that_has_wrapped_around_is_later() {
        let now = Moment(7, 32_760);
        assert!([Moment(7, 32_761), Moment(7, 301), Moment(8, 32_000)].iter().all(|it| it.is_after(now)));
        assert!(![Moment(7, 32_760), Moment(7, 32_700), Moment(6, 301)].iter().any(|it| it.is_after(now)));
    }
}
