//! What can be seen of other processes.

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null_mut, without_provenance};
use std::{io, mem};

use windows_sys::Wdk::System::Threading::{NtQueryInformationProcess, ProcessBasicInformation};
use windows_sys::Win32::Foundation::{
    DUPLICATE_SAME_ACCESS, DuplicateHandle, FILETIME, HANDLE, WAIT_TIMEOUT,
};
use windows_sys::Win32::System::Diagnostics::Debug::ReadProcessMemory;
use windows_sys::Win32::System::SystemInformation::GetSystemTimePreciseAsFileTime;
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetProcessTimes, OpenProcess, PROCESS_BASIC_INFORMATION, PROCESS_DUP_HANDLE,
    PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ, QueryFullProcessImageNameW,
    WaitForSingleObject,
};

use super::handle::{Kind, STDIN, Stream};
use super::{check, command_line, own};
use crate::sys::{Identity, Moment, Pid, Process};

/// Places in a 64-bit process's own records. They are the same in every version of Windows since Vista.
const PARAMETERS: usize = 0x20;
const STANDARD_HANDLES: usize = 0x20;
const COMMAND_LINE: usize = 0x70;
const ENVIRONMENT: usize = 0x80;
const ENVIRONMENT_SIZE: usize = 0x3f0;
const LONGEST_ENVIRONMENT: usize = 8 << 20;

pub(super) fn open(pid: Pid, rights: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the call takes any numbers.
    unsafe { own(OpenProcess(rights | PROCESS_QUERY_LIMITED_INFORMATION, 0, pid as u32)) }
}

fn basics(process: &OwnedHandle) -> Option<PROCESS_BASIC_INFORMATION> {
    // SAFETY: the call fills in one structure, for which zeroes are valid.
    unsafe {
        let mut basics: PROCESS_BASIC_INFORMATION = mem::zeroed();
        let (handle, size) = (process.as_raw_handle(), size_of::<PROCESS_BASIC_INFORMATION>() as u32);
        let status = NtQueryInformationProcess(
            handle,
            ProcessBasicInformation,
            (&raw mut basics).cast(),
            size,
            &mut 0,
        );
        (status >= 0).then_some(basics)
    }
}

fn ticks(time: FILETIME) -> u64 {
    u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime)
}

pub(super) fn start_of(process: HANDLE) -> Option<u64> {
    let [mut started, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the call fills in the four times.
    check(unsafe { GetProcessTimes(process, &mut started, &mut ended, &mut kernel, &mut user) }).ok()?;
    Some(ticks(started))
}

pub fn now() -> Moment {
    let mut time = FILETIME::default();
    // SAFETY: the call fills in the time.
    unsafe { GetSystemTimePreciseAsFileTime(&mut time) };
    Moment(ticks(time), 0)
}

fn running(pid: Pid) -> Option<(OwnedHandle, u64)> {
    let process = open(pid, PROCESS_SYNCHRONIZE).ok()?;
    let started = start_of(process.as_raw_handle())?;
    // SAFETY: the handle is open.
    (unsafe { WaitForSingleObject(process.as_raw_handle(), 0) } == WAIT_TIMEOUT).then_some((process, started))
}

/// A parent that has ended counts as none, since a later process may have its number.
pub fn find(pid: Pid) -> Option<Process> {
    let (process, started) = running(pid)?;
    let parent = basics(&process)?.InheritedFromUniqueProcessId as Pid;
    let parent = if running(parent).is_some_and(|(_, earlier)| earlier <= started) { parent } else { 0 };
    Some(Process { pid, parent, session: 0, terminal: None, started: Moment(started, 0) })
}

/// What a process was started with, in its own memory.
struct Parameters {
    process: OwnedHandle,
    address: usize,
}

impl Parameters {
    fn of(pid: Pid) -> Option<Self> {
        let process = open(pid, PROCESS_VM_READ).ok()?;
        let block = Self { address: basics(&process)?.PebBaseAddress as usize, process };
        Some(Self { address: block.number(PARAMETERS)?, ..block })
    }

    fn read(&self, address: usize, size: usize) -> Option<Vec<u8>> {
        let (mut bytes, handle) = (vec![0u8; size], self.process.as_raw_handle());
        // SAFETY: the call writes at most `size` bytes, and checks the other process's address.
        let result = unsafe {
            ReadProcessMemory(handle, without_provenance(address), bytes.as_mut_ptr().cast(), size, &mut 0)
        };
        (result != 0).then_some(bytes)
    }

    fn number(&self, offset: usize) -> Option<usize> {
        Some(usize::from_le_bytes(self.read(self.address + offset, size_of::<usize>())?.try_into().ok()?))
    }

    fn text(&self, pointer: usize, size: usize) -> Option<Vec<u16>> {
        let bytes = self.read(self.number(pointer)?, size)?;
        Some(bytes.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect())
    }
}

pub fn arguments(pid: Pid) -> Option<Vec<OsString>> {
    let parameters = Parameters::of(pid)?;
    let line =
        parameters.text(COMMAND_LINE + size_of::<usize>(), parameters.number(COMMAND_LINE)? & 0xffff)?;
    Some(command_line::split(&line).into_iter().map(|(_, word)| word).collect())
}

/// The process's `NAME=value` strings.
pub fn environment(pid: Pid) -> Option<Vec<OsString>> {
    let parameters = Parameters::of(pid)?;
    let block =
        parameters.text(ENVIRONMENT, parameters.number(ENVIRONMENT_SIZE)?.min(LONGEST_ENVIRONMENT))?;
    Some(block.split(|&unit| unit == 0).take_while(|it| !it.is_empty()).map(OsString::from_wide).collect())
}

/// The name of the process's executable: `pwsh`.
pub fn executable_of(pid: Pid) -> Option<OsString> {
    let (process, mut path, mut length) = (open(pid, 0).ok()?, [0; 1024], 1024);
    // SAFETY: the length is the buffer's.
    check(unsafe { QueryFullProcessImageNameW(process.as_raw_handle(), 0, path.as_mut_ptr(), &mut length) })
        .ok()?;
    Some(super::file_name(&OsString::from_wide(&path[..length as usize])).into())
}

pub fn stream_of(pid: Pid, stream: Stream) -> Option<Identity> {
    let (Stream::Standard(number), parameters) = (stream, Parameters::of(pid)?) else { return None };
    let handle = parameters.number(STANDARD_HANDLES + usize::from(number) * size_of::<usize>())?;
    let born = start_of(parameters.process.as_raw_handle())?;
    Some(Identity { device: pid as u64, inode: handle as u64, born })
}

fn duplicate(from: HANDLE, handle: HANDLE, to: HANDLE) -> io::Result<HANDLE> {
    let mut copy = null_mut();
    // SAFETY: the call checks all three handles.
    check(unsafe { DuplicateHandle(from, handle, to, &mut copy, 0, 0, DUPLICATE_SAME_ACCESS) }).map(|()| copy)
}

/// A copy of the handle that an identity names, while its process lives.
pub(super) fn borrow(identity: &Identity) -> Option<OwnedHandle> {
    let process = open(identity.device as Pid, PROCESS_DUP_HANDLE).ok()?;
    start_of(process.as_raw_handle()).filter(|&started| started == identity.born)?;
    // SAFETY: the copy is new.
    unsafe {
        own(duplicate(process.as_raw_handle(), identity.inode as HANDLE, GetCurrentProcess()).ok()?).ok()
    }
}

/// Copies a handle into another process, and gives its number there.
pub(super) fn give(pid: Pid, handle: &impl AsRawHandle) -> io::Result<usize> {
    let process = open(pid, PROCESS_DUP_HANDLE)?;
    // SAFETY: the call only gives a constant.
    let own = unsafe { GetCurrentProcess() };
    Ok(duplicate(own, handle.as_raw_handle(), process.as_raw_handle())? as usize)
}

/// Only the process that made a pipe can be seen.
pub fn holds_pipe(_: Pid, _: Identity) -> Option<bool> {
    None
}

/// Whether the process made the pipe that our stream writes to.
pub fn reads_pipe(pid: Pid, stream: Stream) -> Option<bool> {
    Some(stream.maker()? == pid)
}

/// Whether the process's stdin is a console or NUL.
pub fn reads_device(pid: Pid) -> bool {
    let input = stream_of(pid, STDIN).as_ref().and_then(borrow);
    input.is_some_and(|input| matches!(Stream::from(&input).kind(), Some(Kind::Device(_))))
}
