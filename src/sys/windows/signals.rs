//! Windows has Ctrl-C, which reaches every process of a console, and ending a process by force.

use std::os::windows::io::AsRawHandle;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Threading::{PROCESS_TERMINATE, TerminateProcess};

use super::others;
use crate::sys::Pid;

pub const SIGHUP: i32 = 1;
pub const SIGINT: i32 = 2;
pub const SIGKILL: i32 = 9;
pub const SIGPIPE: i32 = 13;
pub const SIGTERM: i32 = 15;
pub const SIGCONT: i32 = 18;
pub const SIGURG: i32 = 23;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The exit code that stands for a signal.
pub fn code_of(signal: i32) -> i32 {
    if signal == SIGINT { STATUS_CONTROL_C_EXIT } else { 128 + signal }
}

/// A signal that would end a process ends it at once.
pub fn send(pid: Pid, signal: i32) {
    if ![SIGCONT, SIGURG].contains(&signal)
        && let Ok(process) = others::open(pid, PROCESS_TERMINATE)
    {
        // SAFETY: the handle is open.
        unsafe { TerminateProcess(process.as_raw_handle(), code_of(signal) as u32) };
    }
}

pub fn ignore(signals: &[i32]) {
    if signals.contains(&SIGINT) {
        catch_interrupts(true);
    }
}

/// A child does not inherit a handler, so Ctrl-C means to it what it would without rtk.
pub(super) fn catch_interrupts(catches: bool) {
    extern "system" fn note(event: u32) -> i32 {
        INTERRUPTED.store(true, Relaxed);
        matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT).into()
    }
    // SAFETY: the handler is safe to run in any thread.
    unsafe { SetConsoleCtrlHandler(Some(note), catches.into()) };
}

/// Whether an interrupt has been caught since the last call.
pub(super) fn take_interrupt() -> bool {
    INTERRUPTED.swap(false, Relaxed)
}
