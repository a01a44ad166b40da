//! The built binary, run as users run it.

mod carriers;
mod catalog;
mod gain;
mod helpers;
mod init;
mod install;
mod manual;
mod result;
mod rewrite;
mod rules;
pub mod sandbox;
mod shell;
mod shim;
mod stored;
mod user_filters;
mod vocabulary;
