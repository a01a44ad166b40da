//! What rtk installs in agents, and how it answers them. `agents/` has all that is particular to one.

pub mod agents;
pub mod carrier;
pub mod check;
pub mod doctor;
pub mod hook;
mod host;
pub mod init;
pub mod install;
mod probe;
pub mod results;
mod scripts;
pub mod settings;
mod setup;
mod user_shell;
mod version;
