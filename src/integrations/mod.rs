//! Each agent's settings files, carrier and hook protocol.

pub mod carrier;
pub mod doctor;
pub mod hook;
pub mod init;
pub mod opencode_shell;
pub mod settings;
mod user_shell;
