//! Cheaper ways to set out a text that is there in full.

pub mod github;
pub mod json;
pub mod labelled;
pub mod numbers;

/// Each with its newline, if it has one.
pub fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// In bytes.
pub fn indent(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}
