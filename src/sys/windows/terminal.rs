//! The console.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::windows::io::AsRawHandle;
use std::ptr::{null, null_mut};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use windows_sys::Win32::System::Console::WriteConsoleW;
use windows_sys::Win32::System::IO::CancelSynchronousIo;

use super::{check, wide};

pub struct Terminal {
    keys: File,
    screen: File,
}

impl Terminal {
    /// `None` without a console.
    pub fn in_foreground() -> Option<Self> {
        let open = |name| File::options().read(true).write(true).open(name).ok();
        Some(Self { keys: open("CONIN$")?, screen: open("CONOUT$")? })
    }

    /// One line of answer, or `None` when none comes in time.
    pub fn ask(&mut self, question: &str, patience: Duration) -> Option<String> {
        self.show(question)?;
        let (keys, (tell, told)) = (self.keys.try_clone().ok()?, mpsc::channel());
        let reader = thread::spawn(move || tell.send(BufReader::new(keys).lines().next()));
        let answer = told.recv_timeout(patience);
        if answer.is_err() {
            // SAFETY: the handle is open.
            unsafe { CancelSynchronousIo(reader.as_raw_handle()) };
            self.show("\n");
        }
        answer.ok()??.ok()
    }

    fn show(&self, text: &str) -> Option<()> {
        let (text, screen) = (wide(text), self.screen.as_raw_handle());
        // SAFETY: the length is within the string.
        check(unsafe { WriteConsoleW(screen, text.as_ptr(), text.len() as u32 - 1, null_mut(), null()) }).ok()
    }
}
