//! The real tool behind a name: finding it, and becoming it.

mod hops;
mod program;
pub mod resolve;

pub use program::Program;
