//! Jobs: a process, and all that it starts.

use std::ffi::c_void;
use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_BREAKAWAY_OK,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, OpenJobObjectW, QueryInformationJobObject, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

use super::{check, own, wide};
use crate::sys::Pid;

const LIMITS_SIZE: u32 = size_of::<JOBOBJECT_EXTENDED_LIMIT_INFORMATION>() as u32;
const MAY_QUERY: u32 = 4;
const MOST_MEMBERS: usize = 4096;

fn name_for(keeper: Pid) -> Vec<u16> {
    wide(format!("rtk-keeper-{keeper}"))
}

/// This process is a member, so the handle is never closed: that would end it.
fn enter(name: *const u16, flags: u32) -> io::Result<&'static OwnedHandle> {
    // SAFETY: the name is terminated or null.
    let job = unsafe { own(CreateJobObjectW(null(), name))? };
    limit(&job, flags | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)?;
    // SAFETY: both handles are open.
    check(unsafe { AssignProcessToJobObject(job.as_raw_handle(), GetCurrentProcess()) })?;
    Ok(Box::leak(job.into()))
}

fn limit(job: &OwnedHandle, flags: u32) -> io::Result<()> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = flags;
    let (job, limits) = (job.as_raw_handle(), (&raw const limits).cast::<c_void>());
    // SAFETY: the size is the structure's.
    check(unsafe { SetInformationJobObject(job, JobObjectExtendedLimitInformation, limits, LIMITS_SIZE) })
}

/// Until this is dropped, all that this process starts is killed with it. A daemon outlives a tool that ends.
pub struct Leash(&'static OwnedHandle);

impl Leash {
    pub fn new() -> io::Result<Self> {
        enter(null(), JOB_OBJECT_LIMIT_BREAKAWAY_OK).map(Self)
    }
}

impl Drop for Leash {
    fn drop(&mut self) {
        let _ = limit(self.0, JOB_OBJECT_LIMIT_BREAKAWAY_OK);
    }
}

/// Makes every descendant a member of this process's job, and has them all end with it.
pub fn adopt_orphans() {
    let _ = enter(name_for(std::process::id() as Pid).as_ptr(), 0);
}

/// The processes of a keeper that has called `adopt_orphans`, itself included.
pub fn members(keeper: Pid) -> Vec<Pid> {
    // Two 32-bit counts, the second of them the list's length, and then the list.
    let mut list = vec![0usize; 1 + MOST_MEMBERS];
    // SAFETY: the name is terminated, and the size is the buffer's.
    unsafe {
        let Ok(job) = own(OpenJobObjectW(MAY_QUERY, 0, name_for(keeper).as_ptr())) else { return Vec::new() };
        let (job, size) = (job.as_raw_handle(), size_of_val(&list[..]) as u32);
        QueryInformationJobObject(
            job,
            JobObjectBasicProcessIdList,
            list.as_mut_ptr().cast(),
            size,
            null_mut(),
        );
    }
    list[1..].iter().take(list[0] >> 32).map(|&pid| pid as Pid).collect()
}

/// Whether this process is in a job that lets a child leave it.
pub fn may_break_away() -> bool {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    let (class, answer) = (JobObjectExtendedLimitInformation, (&raw mut limits).cast());
    // SAFETY: the size is the structure's.
    unsafe { QueryInformationJobObject(null_mut(), class, answer, LIMITS_SIZE, null_mut()) };
    limits.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0
}
