//! Cutting and laying out text.

pub mod secrets;
pub mod table;
pub mod utf8;
