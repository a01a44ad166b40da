//! Cutting bytes that are probably UTF-8 without splitting a character.

pub fn starts_character(byte: u8) -> bool {
    byte & 0xc0 != 0x80
}

/// The longest start of `text` within `length`.
pub fn prefix(text: &[u8], length: usize) -> &[u8] {
    let is_boundary = |at: &usize| text.get(*at).copied().is_none_or(starts_character);
    let length = length.min(text.len());
    &text[..(length.saturating_sub(3)..=length).rev().find(is_boundary).unwrap_or(length)]
}
