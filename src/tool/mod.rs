//! The real tool behind a name: finding it, and becoming it.

mod hops;
pub mod resolve;

pub use crate::sys::Program;
