//! Named shells that keep their state between calls.
//!
//! ```text
//! rtk shell run -> supervisor (one per session, a thread per shell) -> keeper -> bash, zsh or pwsh
//! ```
//!
//! The supervisor and the keeper each clean up when the other is killed.
//! `docs/reference/shell-files.md` has the rest.

mod caller;
pub mod client;
mod connection;
mod dialect;
mod ending;
mod excerpt;
mod execution;
mod exports;
mod folder;
mod held;
mod inbox;
pub mod keeper;
mod linker;
mod live;
mod name;
mod output;
mod parting;
pub mod permissions;
mod printer;
mod queue;
mod recorder;
mod reply;
mod rules;
mod secrets;
pub mod sessions;
pub mod state;
pub mod supervisor;
mod tree;
mod wire;
mod worker;

pub use caller::Client;
pub use dialect::Kind;
pub use linker::path_with_links;
pub use name::Name;
pub use printer::visible;
pub use sessions::{purge, stored};
