//! Access lists that admit this user alone.

use std::ffi::c_void;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::ptr::null_mut;
use std::sync::OnceLock;

use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, GetSecurityInfo,
    SDDL_REVISION_1, SE_KERNEL_OBJECT,
};
use windows_sys::Win32::Security::{
    ACCESS_ALLOWED_ACE, DACL_SECURITY_INFORMATION, GetAce, GetTokenInformation, OWNER_SECURITY_INFORMATION,
    PSID, SECURITY_ATTRIBUTES, TOKEN_QUERY, TokenUser,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

use super::{check, own, wide};

/// The system, administrators, and two names for whoever owns the file. Like root, they can read all anyway.
const TRUSTED: [&str; 4] = ["S-1-5-18", "S-1-5-32-544", "S-1-3-0", "S-1-3-4"];
const DENIES: u8 = 1;

/// Memory that the system has allocated for an answer.
struct Answer(*mut c_void);

impl Drop for Answer {
    fn drop(&mut self) {
        // SAFETY: it came from `LocalAlloc`, or is null.
        unsafe { LocalFree(self.0) };
    }
}

/// # Safety
/// `sid` is valid.
unsafe fn spell(sid: PSID) -> Option<String> {
    let mut text = null_mut();
    // SAFETY: on success the string is terminated.
    unsafe {
        check(ConvertSidToStringSidW(sid, &mut text)).ok()?;
        let _text = Answer(text.cast());
        String::from_utf16(std::slice::from_raw_parts(
            text,
            (0..).take_while(|&at| *text.add(at) != 0).count(),
        ))
        .ok()
    }
}

/// Such as `S-1-5-21-...-1001`.
pub fn user() -> Option<&'static str> {
    static USER: OnceLock<Option<String>> = OnceLock::new();
    // SAFETY: the buffer holds the longest answer, which starts with a pointer to the name inside it.
    let ask = || unsafe {
        let (mut token, mut answer) = (null_mut(), [null_mut::<c_void>(); 16]);
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token)).ok()?;
        let (_token, size) = (own(token), size_of_val(&answer) as u32);
        check(GetTokenInformation(token, TokenUser, answer.as_mut_ptr().cast(), size, &mut 0)).ok()?;
        spell(answer[0])
    };
    USER.get_or_init(ask).as_deref()
}

/// Gives `create` the attributes of an object for this user alone. What a folder holds inherits them.
pub fn privately<T>(create: impl FnOnce(&SECURITY_ATTRIBUTES) -> io::Result<T>) -> io::Result<T> {
    let user = user().ok_or_else(|| io::Error::other("the user is not known"))?;
    let text = wide(format!("O:{user}D:P(A;OICI;FA;;;{user})(A;OICI;FA;;;SY)"));
    let mut list = Answer(null_mut());
    // SAFETY: the string is terminated.
    check(unsafe {
        ConvertStringSecurityDescriptorToSecurityDescriptorW(
            text.as_ptr(),
            SDDL_REVISION_1,
            &mut list.0,
            null_mut(),
        )
    })?;
    let size = size_of::<SECURITY_ATTRIBUTES>() as u32;
    create(&SECURITY_ATTRIBUTES { nLength: size, lpSecurityDescriptor: list.0, bInheritHandle: 0 })
}

/// Whether no other user owns the object, or has any right to it.
pub fn is_private(object: &impl AsRawHandle) -> bool {
    let (mut owner, mut list, mut answer) = (null_mut(), null_mut(), Answer(null_mut()));
    let (handle, wanted) = (object.as_raw_handle(), OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION);
    // SAFETY: the owner and the list lie inside the answer, and an entry that allows has its name at `SidStart`.
    unsafe {
        let is_trusted = |sid| spell(sid).is_some_and(|it| TRUSTED.contains(&&*it) || Some(&*it) == user());
        let (group, audits) = (null_mut(), null_mut());
        GetSecurityInfo(handle, SE_KERNEL_OBJECT, wanted, &mut owner, group, &mut list, audits, &mut answer.0)
            == 0
            && !owner.is_null()
            && is_trusted(owner)
            && !list.is_null()
            && (0..(*list).AceCount).all(|index| {
                let mut entry = null_mut();
                GetAce(list, index.into(), &mut entry) != 0 && {
                    let entry = entry.cast::<ACCESS_ALLOWED_ACE>();
                    let kind = (*entry).Header.AceType;
                    kind == DENIES || kind == 0 && is_trusted((&raw mut (*entry).SidStart).cast())
                }
            })
    }
}
