//! Cutting and laying out text.

pub mod table;
pub mod utf8;
