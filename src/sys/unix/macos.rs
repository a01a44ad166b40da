//! macOS: other processes, as libproc shows them. Each function is described in `linux.rs`.

use std::ffi::{OsStr, OsString};
use std::mem::MaybeUninit;
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::time::UNIX_EPOCH;

use libc::c_int;
use rustix::fs::{OFlags, fcntl_getfl, getpath};

use super::streams::Stream;
use crate::sys::{Identity, Moment, Pid, Process};

/// macOS has no way to ask for this. A tool whose shim is killed ends at its next write.
pub fn die_with_parent() {}

/// macOS cannot, so a daemon that leaves its shell's session is lost from sight.
pub fn adopt_orphans() {}

pub fn pids() -> Vec<Pid> {
    // No pid is larger than 99,999.
    let mut pids: Vec<Pid> = vec![0; 100_000];
    // SAFETY: the size is the buffer's.
    let count = unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as c_int) };
    pids.truncate(count.max(0) as usize);
    pids
}

pub fn find(pid: Pid) -> Option<Process> {
    let size = size_of::<libc::proc_bsdinfo>() as c_int;
    // SAFETY: the size is the buffer's, and zeroes are valid for it.
    let (info, written, session) = unsafe {
        let mut info: libc::proc_bsdinfo = std::mem::zeroed();
        let written = libc::proc_pidinfo(pid, libc::PROC_PIDTBSDINFO, 0, (&raw mut info).cast(), size);
        (info, written, libc::getsid(pid))
    };
    (written == size && info.pbi_status != libc::SZOMB).then_some(Process {
        pid,
        parent: info.pbi_ppid as Pid,
        session,
        terminal: (info.e_tdev != u32::MAX).then_some(info.e_tdev.into()),
        started: Moment(info.pbi_start_tvsec * 1_000_000 + info.pbi_start_tvusec, pid),
    })
}

pub fn now() -> Moment {
    Moment(UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64, 0)
}

pub fn arguments(pid: Pid) -> Option<Vec<OsString>> {
    start_strings(pid).map(|(arguments, _)| arguments)
}

/// The kernel leaves out the variables of a protected program, such as /bin/bash.
pub fn environment(pid: Pid) -> Option<Vec<OsString>> {
    start_strings(pid).map(|(_, environment)| environment).filter(|environment| !environment.is_empty())
}

/// The kernel gives the count of arguments, the executable's path, padding, the arguments and the variables.
fn start_strings(pid: Pid) -> Option<(Vec<OsString>, Vec<OsString>)> {
    let mut name = [libc::CTL_KERN, libc::KERN_PROCARGS2, pid];
    // SAFETY: `sysconf` takes any number.
    let mut size = usize::try_from(unsafe { libc::sysconf(libc::_SC_ARG_MAX) }).ok()?;
    let mut bytes = vec![0_u8; size];
    // SAFETY: the call writes at most `size` bytes.
    if unsafe { libc::sysctl(name.as_mut_ptr(), 3, bytes.as_mut_ptr().cast(), &mut size, null_mut(), 0) } != 0
    {
        return None;
    }
    let (count, rest) = bytes.get(..size)?.split_first_chunk()?;
    let strings = rest.split(|&byte| byte == 0).skip(1).skip_while(|string| string.is_empty());
    let mut strings = strings.map(|string| OsStr::from_bytes(string).to_owned());
    let arguments = strings.by_ref().take(u32::from_ne_bytes(*count) as usize).collect();
    Some((arguments, strings.filter(|string| !string.is_empty()).collect()))
}

pub fn executable_of(pid: Pid) -> Option<OsString> {
    let mut path = [0_u8; libc::PROC_PIDPATHINFO_MAXSIZE as usize];
    // SAFETY: the call writes at most the buffer's length.
    let length = unsafe { libc::proc_pidpath(pid, path.as_mut_ptr().cast(), path.len() as u32) };
    let path = path.get(..usize::try_from(length).ok()?)?;
    Some(Path::new(OsStr::from_bytes(path)).file_name()?.to_owned())
}

// The kinds of `proc_pidfdinfo`, from <sys/proc_info.h>.
const VNODE: c_int = 1;
const SOCKET: c_int = 3;
const PIPE: c_int = 6;

/// The common start of `vnode_fdinfo`, `socket_fdinfo` and `pipe_fdinfo`, with room for the longest.
#[repr(C)]
struct Description {
    _file: [u64; 3],
    stat: libc::vinfo_stat,
    /// Names a socket, or one end of a pipe.
    handle: u64,
    /// Names a pipe's other end.
    peer: u64,
    _rest: [u64; 128],
}

fn describe(pid: Pid, fd: RawFd, kind: c_int) -> Option<Description> {
    let mut info = MaybeUninit::<Description>::zeroed();
    let size = size_of_val(&info) as c_int;
    // SAFETY: the call writes at most `size` bytes, and any bytes are a valid value.
    unsafe {
        (libc::proc_pidfdinfo(pid, fd, kind, info.as_mut_ptr().cast(), size) > 0).then(|| info.assume_init())
    }
}

/// Comparable with others from this function, but not with what `fstat` gives.
fn kernel_identity(pid: Pid, fd: RawFd) -> Option<Identity> {
    let (device, inode) = match describe(pid, fd, PIPE).or_else(|| describe(pid, fd, SOCKET)) {
        Some(channel) => (u64::MAX, channel.handle),
        None => describe(pid, fd, VNODE).map(|file| (file.stat.vst_dev.into(), file.stat.vst_ino))?,
    };
    Some(Identity { device, inode, born: 0 })
}

fn own_pid() -> Pid {
    std::process::id() as Pid
}

/// The standard descriptors, and the two that a carrier passes.
const OWN: std::ops::RangeInclusive<RawFd> = 0..=4;

pub fn stream_of(pid: Pid, Stream(fd): Stream) -> Option<Identity> {
    let theirs = kernel_identity(pid, fd)?;
    let shared = OWN.into_iter().find(|&own| kernel_identity(own_pid(), own) == Some(theirs));
    shared.map_or(Some(theirs), |own| Stream(own).identity())
}

fn pipes_of(pid: Pid) -> Option<Vec<Description>> {
    const ENTRY: usize = size_of::<libc::proc_fdinfo>();
    // SAFETY: without a buffer, the call only returns the size that it needs.
    let size = unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDLISTFDS, 0, null_mut(), 0) };
    let mut open =
        vec![libc::proc_fdinfo { proc_fd: 0, proc_fdtype: 0 }; usize::try_from(size).ok()? / ENTRY];
    let size = (open.len() * ENTRY) as c_int;
    // SAFETY: the call writes at most `size` bytes.
    let written =
        unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDLISTFDS, 0, open.as_mut_ptr().cast(), size) };
    open.truncate(usize::try_from(written).ok().filter(|&written| written > 0)? / ENTRY);
    let pipes = open.iter().filter(|entry| entry.proc_fdtype == libc::PROX_FDTYPE_PIPE as u32);
    Some(pipes.filter_map(|entry| describe(pid, entry.proc_fd, PIPE)).collect())
}

pub fn holds_pipe(pid: Pid, pipe: Identity) -> Option<bool> {
    let fd = OWN.into_iter().find(|&own| Stream(own).identity() == Some(pipe))?;
    let ours = describe(own_pid(), fd, PIPE)?;
    Some(pipes_of(pid)?.iter().any(|end| [end.handle, end.peer].contains(&ours.handle)))
}

pub fn reads_pipe(pid: Pid, Stream(fd): Stream) -> Option<bool> {
    // A named pipe has no description of this kind, and is no agent's.
    let Some(ours) = describe(own_pid(), fd, PIPE) else { return Some(false) };
    Some(pipes_of(pid)?.iter().any(|end| end.peer == ours.handle))
}

pub fn reads_device(pid: Pid) -> bool {
    describe(pid, 0, VNODE).is_some_and(|input| input.stat.vst_mode & libc::S_IFMT == libc::S_IFCHR)
}

/// Here the peer is the process that last used the other end.
pub fn socket_peer(Stream(fd): Stream) -> Option<Pid> {
    let mut peer: Pid = 0;
    let mut size = size_of_val(&peer) as libc::socklen_t;
    // SAFETY: the call writes at most `size` bytes.
    let result = unsafe {
        libc::getsockopt(fd, libc::SOL_LOCAL, libc::LOCAL_PEERPID, (&raw mut peer).cast(), &mut size)
    };
    (result == 0).then_some(peer)
}

pub fn appended_file(stream: Stream) -> Option<PathBuf> {
    let (flags, path) = (fcntl_getfl(&*stream.file()).ok()?, getpath(&*stream.file()).ok()?);
    flags.contains(OFlags::APPEND).then(|| OsStr::from_bytes(path.to_bytes()).into())
}
