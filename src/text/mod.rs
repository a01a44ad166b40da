//! Cutting and laying out text.

pub mod colour;
pub mod secrets;
pub mod table;
pub mod utf8;

/// The value of a variable that turns something on or off. An empty one says neither.
pub fn is_on(value: &str) -> Option<bool> {
    (!value.is_empty())
        .then(|| !["0", "false", "no", "off"].iter().any(|off| value.eq_ignore_ascii_case(off)))
}
