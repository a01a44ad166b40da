//! The only place that exits.
//!
//! On Unix, Rust's usual entry point ignores SIGPIPE and reopens closed descriptors before `main` runs.
//! A tool must inherit both as its caller left them, so there this is a C `main`.
#![cfg_attr(unix, no_main)]

use rtk::Exit;

#[cfg(unix)]
#[unsafe(no_mangle)]
extern "C" fn main(argc: std::ffi::c_int, argv: *const *const std::ffi::c_char) -> std::ffi::c_int {
    let words = (0..argc as usize).map(|index| {
        // SAFETY: the C runtime passes `argc` valid, terminated strings.
        rtk::sys::os_string(unsafe { std::ffi::CStr::from_ptr(*argv.add(index)) }.to_bytes())
    });
    let exit = rtk::start(words.collect());
    if let Exit::Signal(signal) = exit {
        rtk::sys::signals::die_of(signal);
    }
    exit.status()
}

#[cfg(windows)]
fn main() {
    std::process::exit(
        match rtk::sys::Running::relay().unwrap_or_else(|| rtk::start(std::env::args_os().collect())) {
            Exit::Code(code) => code as i32,
            Exit::Signal(signal) => rtk::sys::signals::code_of(signal),
        },
    )
}
