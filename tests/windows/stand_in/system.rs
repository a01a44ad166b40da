//! The system calls of the stand-in.

use std::os::windows::process::CommandExt;
use std::process::Command;

use windows_sys::Win32::System::Console::{CTRL_C_EVENT, GenerateConsoleCtrlEvent, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Environment::GetCommandLineA;
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
};

pub fn give_console(command: &mut Command) -> &mut Command {
    command.creation_flags(CREATE_NO_WINDOW)
}

pub fn on_ctrl_c(handler: unsafe extern "system" fn(u32) -> i32) {
    // SAFETY: the handlers are safe to run in any thread.
    unsafe { (SetConsoleCtrlHandler(None, 0), SetConsoleCtrlHandler(Some(handler), 1)) };
}

pub fn press_ctrl_c() {
    // SAFETY: the call has no preconditions.
    unsafe { GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) };
}

pub fn ends_within(pid: u32, milliseconds: u32) -> bool {
    // SAFETY: the calls take any numbers.
    unsafe {
        let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, pid);
        process.is_null() || WaitForSingleObject(process, milliseconds) == 0
    }
}

pub fn command_line() -> String {
    // SAFETY: the string is terminated.
    unsafe { std::ffi::CStr::from_ptr(GetCommandLineA().cast()) }.to_string_lossy().into()
}
