//! Commands that may be given as words or as one script: `rtk err make`, `rtk proxy 'make && ls'`.

use std::ffi::OsString;

use crate::tool::resolve;
use crate::{Call, links};

/// With `shell`, or as one word that names no program, the words are a script.
pub fn call(words: Vec<OsString>, shell: Option<OsString>) -> Option<Call> {
    let call = Call::from_words(&words)?;
    let has_space = call.program.as_encoded_bytes().iter().any(u8::is_ascii_whitespace);
    let is_script =
        shell.is_some() || call.args.is_empty() && has_space && resolve::real_tool(&call).is_none();
    if !is_script {
        return Some(call);
    }
    // Rules hold inside the script only through the links. It runs without them if it must.
    let _ = links::activate();
    Some(Call {
        program: shell.unwrap_or_else(|| crate::sys::process::SCRIPT_SHELL.into()),
        args: vec!["-c".into(), words.join(" ".as_ref())],
    })
}
