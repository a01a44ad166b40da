//! How a process ends.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Code(u32),
    /// Dies of this signal, as the tool did.
    Signal(i32),
}

impl Exit {
    pub const SUCCESS: Exit = Exit::Code(0);
    pub const FAILURE: Exit = Exit::Code(1);
    /// Found but not runnable, or refused by a rule.
    pub const CANNOT_RUN: Exit = Exit::Code(126);
    pub const NOT_FOUND: Exit = Exit::Code(127);

    /// The number that a shell shows in `$?`.
    pub fn status(self) -> i32 {
        match self {
            Exit::Code(code) => code as i32,
            Exit::Signal(signal) => 128 + signal,
        }
    }
}
