//! The only place that exits.
//!
//! Rust's usual entry point ignores SIGPIPE and reopens closed descriptors before `main` runs.
//! A tool must inherit both as its caller left them, so this is a C `main`.
#![no_main]

use std::ffi::{CStr, OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;

use rtk::Exit;

#[unsafe(no_mangle)]
extern "C" fn main(argc: c_int, argv: *const *const c_char) -> c_int {
    let words = (0..argc as usize).map(|index| {
        // SAFETY: the C runtime passes `argc` valid, terminated strings.
        OsStr::from_bytes(unsafe { CStr::from_ptr(*argv.add(index)) }.to_bytes()).to_owned()
    });
    match rtk::start(words.collect()) {
        Exit::Code(code) => code as c_int,
        Exit::Signal(signal) => {
            rtk::sys::signals::die_of(signal);
            128 + signal
        }
    }
}
