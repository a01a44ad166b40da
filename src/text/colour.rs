//! Removing a terminal's escape sequences. All other bytes stay, whatever their encoding.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// The three forms of ECMA-48: control sequences, strings such as links and titles, and short escapes.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)\x1b(\[[0-?]*[ -/]*([@-~]|$)|[\]PX^_][^\x07\x1b\n]*(\x07|\x1b\\)|[ -/]*[0-~])")
        .expect("the pattern is valid")
});

pub fn without_colour(text: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(0x1b, text).is_some() { ESCAPE.replace_all(text, b"") } else { text.into() }
}
