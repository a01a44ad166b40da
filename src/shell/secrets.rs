//! The secrets that a session has seen. Output gives no name beside them, as after `echo $TOKEN`.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::ops::Range;

use memchr::memmem;

use crate::pattern;
use crate::text::secrets;

/// A shorter value would be found in ordinary text.
const SHORTEST: usize = 6;

pub fn is_secret(name: &OsStr, value: &OsStr) -> bool {
    secrets::is_secret(&name.to_string_lossy(), &value.to_string_lossy())
}

#[derive(Default)]
pub struct Secrets(BTreeSet<Vec<u8>>);

impl Secrets {
    pub fn learn(&mut self, value: &[u8]) {
        if value.len() >= SHORTEST {
            self.0.insert(value.into());
        }
    }

    /// Also learns what the command assigns.
    pub fn mask_command(&mut self, command: &[u8]) -> Vec<u8> {
        let values = assigned_in(command);
        values.iter().for_each(|value| self.learn(&command[value.clone()]));
        let mut masked = self.mask(command);
        values.into_iter().for_each(|value| masked[value].fill(b'*'));
        masked
    }

    pub fn mask(&self, text: &[u8]) -> Vec<u8> {
        let mut masked = secrets::mask(text);
        for value in &self.0 {
            memmem::find_iter(text, value).for_each(|start| masked[start..][..value.len()].fill(b'*'));
        }
        masked
    }
}

/// Where a script spells out the values of secret variables.
fn assigned_in(command: &[u8]) -> Vec<Range<usize>> {
    let assignment = pattern!(
        r#"(?-u)(?:\$env:(\w+) *= *|export +(\w+)=|\b([A-Z][A-Z0-9_]*)=)(?:'([^']*)'|"([^"$`]*)"|([^\s;&|'"$`()<>]+))"#
    );
    let secret = |found: regex::bytes::Captures| {
        let mut parts = found.iter().skip(1).flatten();
        let (name, value) = (parts.next()?, parts.next()?);
        let [name, text] = [name, value].map(|part| String::from_utf8_lossy(part.as_bytes()));
        secrets::is_secret(&name, &text).then(|| value.range())
    };
    assignment.captures_iter(command).filter_map(secret).collect()
}
