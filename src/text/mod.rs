//! Cutting and laying out text.

pub mod colour;
pub mod secrets;
pub mod table;
pub mod utf8;
