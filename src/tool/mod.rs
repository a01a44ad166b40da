//! The real tool behind a name: finding it, and becoming it.

pub mod hops;
pub mod link;
pub mod resolve;
mod wrapper;

pub use crate::sys::Program;
