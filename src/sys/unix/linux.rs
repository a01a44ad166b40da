//! Linux: other processes, as /proc shows them.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::PathBuf;

use rustix::fs::{OFlags, fcntl_getfl};
use rustix::process::{Signal, getpid, set_child_subreaper, set_parent_process_death_signal};

use super::streams::{Stream, identity_of};
use crate::sys::{Identity, Moment, Pid, Process};

/// Has the system kill this process when its parent dies, as SIGKILL cannot be passed on.
pub fn die_with_parent() {
    let _ = set_parent_process_death_signal(Some(Signal::KILL));
}

/// Makes this process the parent of every descendant whose own parent ends.
pub fn adopt_orphans() {
    let _ = set_child_subreaper(Some(getpid()));
}

/// These files claim to be empty, so `fs::read` would creep through them a few bytes at a time.
fn read(pid: Pid, file: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(4096);
    File::open(format!("/proc/{pid}/{file}")).ok()?.take(u64::MAX).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

pub fn pids() -> Vec<Pid> {
    let listed = fs::read_dir("/proc").into_iter().flatten().flatten();
    listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

pub fn find(pid: Pid) -> Option<Process> {
    let stat = read(pid, "stat")?;
    let after_name = str::from_utf8(&stat[stat.iter().rposition(|&byte| byte == b')')? + 1..]).ok()?;
    let fields: Vec<&str> = after_name.split_ascii_whitespace().take(20).collect();
    let [state, parent, _, session, terminal, .., started] = fields[..] else { return None };
    (!matches!(state, "Z" | "X")).then_some(Process {
        pid,
        parent: parent.parse().ok()?,
        session: session.parse().ok()?,
        terminal: Some(u64::from(terminal.parse::<i32>().ok()? as u32)).filter(|&device| device != 0),
        started: Moment(started.parse().ok()?, pid),
    })
}

pub fn now() -> Moment {
    let loads = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let last_pid = loads.split_whitespace().nth(4).and_then(|pid| pid.parse().ok()).unwrap_or(0);
    // SAFETY: the clock writes one `timespec`, for which zeroes are valid.
    let (time, rate) = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        libc::clock_gettime(libc::CLOCK_BOOTTIME, &mut time);
        (time, libc::sysconf(libc::_SC_CLK_TCK) as u64)
    };
    Moment(time.tv_sec as u64 * rate + time.tv_nsec as u64 * rate / 1_000_000_000, last_pid)
}

pub fn arguments(pid: Pid) -> Option<Vec<OsString>> {
    strings(pid, "cmdline")
}

/// The `NAME=value` strings that the process started with.
pub fn environment(pid: Pid) -> Option<Vec<OsString>> {
    strings(pid, "environ")
}

fn strings(pid: Pid, file: &str) -> Option<Vec<OsString>> {
    let bytes = read(pid, file)?;
    let strings = bytes.strip_suffix(&[0]).unwrap_or(&bytes).split(|&byte| byte == 0);
    Some(strings.map(|string| OsString::from_vec(string.to_vec())).collect())
}

/// The file name of the process's executable: `bash` for a bash script.
pub fn executable_of(pid: Pid) -> Option<OsString> {
    Some(fs::read_link(format!("/proc/{pid}/exe")).ok()?.file_name()?.to_owned())
}

pub fn stream_of(pid: Pid, Stream(fd): Stream) -> Option<Identity> {
    fs::metadata(format!("/proc/{pid}/fd/{fd}")).ok().as_ref().map(identity_of)
}

/// Whether the process has an end of this pipe open. `None` when that cannot be seen.
pub fn holds_pipe(pid: Pid, pipe: Identity) -> Option<bool> {
    let mut open = fs::read_dir(format!("/proc/{pid}/fd")).ok()?.flatten();
    Some(open.any(|entry| fs::metadata(entry.path()).is_ok_and(|file| identity_of(&file) == pipe)))
}

/// Whether the process has the reading end of the pipe that our stream writes to.
pub fn reads_pipe(pid: Pid, Stream(fd): Stream) -> Option<bool> {
    let name = fs::read_link(format!("/proc/self/fd/{fd}")).ok()?;
    let open = fs::read_dir(format!("/proc/{pid}/fd")).ok()?.flatten();
    let mut ends = open.filter(|entry| fs::read_link(entry.path()).is_ok_and(|target| target == name));
    // The mode of the link itself shows how the descriptor was opened.
    Some(ends.any(|entry| entry.metadata().is_ok_and(|link| link.mode() & 0o600 == 0o400)))
}

/// Whether the process's stdin is a terminal or /dev/null.
pub fn reads_device(pid: Pid) -> bool {
    fs::metadata(format!("/proc/{pid}/fd/0")).is_ok_and(|input| input.file_type().is_char_device())
}

/// The process that made the socket pair.
pub fn socket_peer(Stream(fd): Stream) -> Option<Pid> {
    let mut peer = libc::ucred { pid: 0, uid: 0, gid: 0 };
    let mut size = size_of_val(&peer) as libc::socklen_t;
    // SAFETY: the call writes at most `size` bytes.
    let result = unsafe {
        libc::getsockopt(fd, libc::SOL_SOCKET, libc::SO_PEERCRED, (&raw mut peer).cast(), &mut size)
    };
    (result == 0).then_some(peer.pid)
}

/// The path of the file, if the stream appends to it.
pub fn appended_file(stream: Stream) -> Option<PathBuf> {
    let flags = fcntl_getfl(&*stream.file()).ok()?;
    flags.contains(OFlags::APPEND).then(|| fs::read_link(format!("/proc/self/fd/{}", stream.0)).ok())?
}
