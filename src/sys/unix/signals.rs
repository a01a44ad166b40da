//! Sending, ignoring and catching signals.

use std::io;
use std::mem::zeroed;
use std::sync::OnceLock;

use libc::{SIG_DFL, SIG_IGN, c_int, sighandler_t, sigset_t};
pub use libc::{SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGPIPE, SIGTERM, SIGURG};
use rustix::process::{Resource, Rlimit, setrlimit};

use super::socket::Bell;
use crate::sys::Pid;

/// What is caught on a tool's behalf.
pub(super) const RELAYED: [c_int; 8] =
    [SIGHUP, SIGINT, libc::SIGQUIT, SIGTERM, libc::SIGUSR1, libc::SIGUSR2, libc::SIGALRM, libc::SIGWINCH];

static MAILBOX: OnceLock<Bell> = OnceLock::new();

/// Ends this process by `signal`. A shell stops its script on that, but not on an exit code of 130.
pub fn die_of(signal: c_int) {
    // The tool's core dump is the useful one.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    set_action(signal, SIG_DFL);
    set_mask(&set_of(&[]));
    send(std::process::id() as Pid, signal);
}

pub fn send(pid: Pid, signal: c_int) {
    // SAFETY: `kill` takes any numbers.
    unsafe { libc::kill(pid, signal) };
}

pub fn ignore(signals: &[c_int]) {
    for &signal in signals {
        set_action(signal, SIG_IGN);
    }
}

/// Under `ulimit -f`, a write of rtk's own must fail and not kill. A handler ends at exec, so the tool
/// gets the caller's setting.
pub(super) fn survive_size_limit() {
    extern "C" fn nothing(_: c_int) {}
    catch(libc::SIGXFSZ, nothing);
}

pub(super) fn reset() {
    set_mask(&set_of(&[]));
    for signal in 1..32 {
        set_action(signal, SIG_DFL);
    }
}

/// Where `open_mailbox` posts the signals.
pub(super) fn mailbox() -> io::Result<&'static Bell> {
    Bell::new().map(|bell| MAILBOX.get_or_init(|| bell))
}

/// Starts catching, and unblocks every signal.
pub(super) fn open_mailbox() {
    extern "C" fn post(signal: c_int) {
        MAILBOX.get().inspect(|bell| bell.ring(signal as u8));
    }
    RELAYED.into_iter().chain([libc::SIGCHLD]).for_each(|signal| catch(signal, post));
    ignore(&[SIGPIPE]);
    set_mask(&set_of(&[]));
}

/// A signal that the caller ignores (`nohup`) stays ignored.
fn catch(signal: c_int, handler: extern "C" fn(c_int)) {
    if set_action(signal, handler as sighandler_t) == SIG_IGN {
        set_action(signal, SIG_IGN);
    }
}

/// Gives the action as it was.
pub(super) fn set_action(signal: c_int, handler: sighandler_t) -> sighandler_t {
    // SAFETY: zeroes are a valid action, and rtk's handlers are safe to run at any time.
    unsafe {
        let (mut action, mut before): (libc::sigaction, libc::sigaction) = zeroed();
        action.sa_sigaction = handler;
        libc::sigaction(signal, &action, &mut before);
        before.sa_sigaction
    }
}

/// Gives the mask as it was.
pub(super) fn set_mask(mask: &sigset_t) -> sigset_t {
    let mut before = *mask;
    // SAFETY: both sets are initialised.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, mask, &mut before) };
    before
}

/// Gives the mask as it was. A fork keeps its signals blocked.
pub(super) fn block_all() -> sigset_t {
    let mut all = set_of(&[]);
    // SAFETY: the set is initialised.
    unsafe { libc::sigfillset(&mut all) };
    set_mask(&all)
}

/// Whether a blocked signal was waiting for this process. It no longer is.
pub(super) fn take_pending(signal: c_int) -> bool {
    let mut pending = set_of(&[]);
    // SAFETY: the sets are initialised.
    unsafe {
        libc::sigpending(&mut pending);
        libc::sigismember(&pending, signal) == 1 && libc::sigwait(&set_of(&[signal]), &mut 0) == 0
    }
}

fn set_of(signals: &[c_int]) -> sigset_t {
    // SAFETY: the set is emptied before it is used.
    unsafe {
        let mut set = zeroed();
        libc::sigemptyset(&mut set);
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        set
    }
}
