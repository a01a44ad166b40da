//! A shell's exported variables: reading its listing, and keeping what it changed.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::iter::Peekable;

use crate::sys::os_string;

pub type Variables = BTreeMap<OsString, OsString>;
/// A variable's new value, or `None` when it is unset.
pub type Change = (OsString, Option<OsString>);

/// Set by the shell or by rtk, so not the user's to restore.
const AUTOMATIC: &[&str] = &[
    "_",
    "OLDPWD",
    "PWD",
    "SHLVL",
    "HISTFILE",
    "RTK_DISABLED",
    "RTK_PASS",
    "RTK_SHELL",
    "RTK_FOLDER",
    "RTK_STAMP",
    "__rtk_text",
    "__SuppressAnsiEscapeSequences",
];

/// Linux starts no program whose environment has a longer entry.
const LONGEST_ENTRY: usize = 128 * 1024 - 1;

/// Whether a new shell can be started with this change.
pub fn can_be_inherited((name, value): &Change) -> bool {
    value.as_ref().is_none_or(|value| name.len() + "=".len() + value.len() <= LONGEST_ENTRY)
}

/// `NAME=value` or a bare `NAME`, each ended by a NUL.
pub fn pack(changes: impl Iterator<Item = Change>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (name, value) in changes {
        bytes.extend(name.as_encoded_bytes());
        if let Some(value) = value {
            bytes.push(b'=');
            bytes.extend(value.as_encoded_bytes());
        }
        bytes.push(0);
    }
    bytes
}

pub fn unpack(bytes: &[u8]) -> impl Iterator<Item = Change> {
    bytes.split(|&byte| byte == 0).filter(|entry| !entry.is_empty()).map(split)
}

fn split(entry: &[u8]) -> Change {
    let mut parts = entry.splitn(2, |&byte| byte == b'=').map(os_string);
    (parts.next().unwrap_or_default(), parts.next())
}

/// What turns `before` into `after`. Inherited values, among them the agent's keys, stay out of it.
pub fn changes(before: &Variables, after: &Variables) -> impl Iterator<Item = Change> {
    // A shell passes on names such as `a.b` without listing them.
    let is_listed = |name: &OsStr| {
        name.as_encoded_bytes().iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let set = after.iter().filter(|(name, value)| before.get(*name) != Some(value));
    let unset = before.keys().filter(move |name| !after.contains_key(*name) && is_listed(name));
    let all = set.map(|(name, value)| (name.clone(), Some(value.clone())));
    all.chain(unset.map(|name| (name.clone(), None)))
        .filter(|(name, _)| !AUTOMATIC.iter().any(|it| name == it))
}

/// Reads the output of `export -p`. Arrays, and names without a value, do not reach the environment.
pub fn parse(listing: &[u8]) -> Variables {
    let mut variables = Variables::new();
    let mut bytes = listing.iter().copied().peekable();
    while bytes.peek().is_some() {
        let words = read_line(&mut bytes);
        let options = words.iter().skip(1).take_while(|word| word.starts_with(b"-"));
        let is_array = options.clone().flatten().any(|letter| b"aA".contains(letter));
        if let Some((name, Some(value))) = words.get(1 + options.count()).map(|word| split(word))
            && !is_array
        {
            variables.insert(name, value);
        }
    }
    variables
}

/// The words up to the next newline outside quotes.
fn read_line(bytes: &mut Peekable<impl Iterator<Item = u8>>) -> Vec<Vec<u8>> {
    let (mut words, mut word) = (Vec::new(), Vec::new());
    while let Some(byte) = bytes.next().filter(|&byte| byte != b'\n') {
        match byte {
            b' ' => words.push(std::mem::take(&mut word)),
            b'\\' => word.extend(bytes.next()),
            b'\'' => word.extend(bytes.by_ref().take_while(|&byte| byte != b'\'')),
            b'"' => {
                while let Some(byte) = bytes.next().filter(|&byte| byte != b'"') {
                    word.extend(if byte == b'\\' { bytes.next() } else { Some(byte) });
                }
            }
            b'$' if bytes.next_if_eq(&b'\'').is_some() => {
                while let Some(byte) = bytes.next().filter(|&byte| byte != b'\'') {
                    word.extend(if byte == b'\\' { read_escape(bytes) } else { Some(byte) });
                }
            }
            _ => word.push(byte),
        }
    }
    words.push(word);
    words
}

/// The escapes that bash writes inside `$'...'`.
fn read_escape(bytes: &mut impl Iterator<Item = u8>) -> Option<u8> {
    Some(match bytes.next()? {
        b'a' => 0x07,
        b'b' => 0x08,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 0x0b,
        b'f' => 0x0c,
        b'r' => b'\r',
        b'E' => 0x1b,
        first @ b'0'..=b'3' => bytes.take(2).fold(first & 7, |sum, digit| sum << 3 | digit & 7),
        other => other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variables(pairs: &[(&str, &[u8])]) -> Variables {
        pairs.iter().map(|(name, value)| (name.into(), os_string(*value))).collect()
    }

    #[test]
    fn reads_every_way_of_quoting() {
        let listing = "declare -x A=\"a \\\"b\\$\ndeclare -x NOT=1\"\ndeclare -x UNSET\ndeclare -ax L=([0]=\"1\")\n\
                       declare -rx B=$'\\377\\n\\'\\E'\nexport C='it'\\''s = so'";
        let expected = [("A", &b"a \"b$\ndeclare -x NOT=1"[..]), ("B", b"\xff\n'\x1b"), ("C", b"it's = so")];
        assert_eq!(parse(listing.as_bytes()), variables(&expected));
    }

    #[test]
    fn only_changes_are_kept() {
        let before = variables(&[("KEY", b"secret"), ("GONE", b"1"), ("EDITED", b"1"), ("a.b", b"1")]);
        let after = variables(&[("KEY", b"secret"), ("EDITED", b"x=y"), ("NEW", b""), ("PWD", b"/")]);
        let packed = pack(changes(&before, &after));
        assert_eq!(packed, b"EDITED=x=y\0NEW=\0GONE\0");
        assert!(unpack(&packed).eq(changes(&before, &after)));
    }
}
