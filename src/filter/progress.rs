//! What progress displays look like, in any tool.

use crate::text::colour::without_colour;

/// A percentage, or a count such as `12/40`.
pub fn shows_progress(text: &[u8]) -> bool {
    text.windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == b'%')
        || text.windows(3).any(|it| it[0].is_ascii_digit() && it[1] == b'/' && it[2].is_ascii_digit())
}

/// curl's meter or wget's dots, on a line that has not ended. No prompt looks like this.
pub fn is_meter(text: &[u8]) -> bool {
    crate::pattern!(r"^(\r[-\d .:#%kMGTPdhm]+)+$|^ *\d+K[ .,]+$").is_match(text)
}

/// The same words, whatever the numbers and symbols.
fn same_words(one: &[u8], other: &[u8]) -> bool {
    let letters = |text| <[u8]>::iter(text).filter(|byte| byte.is_ascii_alphabetic());
    letters(one).eq(letters(other))
}

/// What text was that `next` overwrites on a terminal.
#[derive(Clone, Copy, PartialEq)]
pub enum Overwritten {
    Progress,
    /// The same words with other numbers: likely a counter, but it could be a record.
    Alike,
    Message,
}

pub fn overwritten(text: &[u8], next: &[u8]) -> Overwritten {
    let (text, next) = (without_colour(text), without_colour(next));
    let is_decoration = str::from_utf8(&text).is_ok_and(|text| !text.chars().any(char::is_alphanumeric));
    if is_decoration || text.trim_ascii() == next.trim_ascii() {
        Overwritten::Progress
    } else if super::is_failure(&text) {
        Overwritten::Message
    } else if shows_progress(&text) {
        Overwritten::Progress
    } else if text.iter().any(u8::is_ascii_digit) && same_words(&text, &next) {
        Overwritten::Alike
    } else {
        Overwritten::Message
    }
}
