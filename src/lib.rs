//! rtk stands in for the tools that a coding agent runs, and compacts what the model reads.
//! `docs/architecture.md` describes the path of one call through these modules.

mod agent;
pub mod bash;
pub mod call;
pub mod catalog;
pub mod cli;
pub mod compact;
pub mod config;
mod error;
mod exit;
pub mod files;
pub mod filter;
mod helpers;
pub mod integrations;
mod links;
mod paths;
pub mod policy;
mod reader;
pub mod rewrite;
mod run;
mod shell;
mod shim;
mod stats;
mod store;
pub mod sys;
mod text;
mod tool;
mod user_filters;

use std::ffi::OsString;

pub use call::{Call, Via};
pub use error::{Context, Error, Result, warn};
pub use exit::Exit;

/// Runs as the command line when called `rtk`, and as a shim under any other name.
pub fn start(words: Vec<OsString>) -> Exit {
    sys::process::prepare();
    if let Some(name) = words.get(1).and_then(|word| call::link_name(word)).filter(|_| words.len() > 2) {
        return shim::run_link(name, words);
    }
    if !sys::SCRIPTS_ARE_PROGRAMS
        && let Some(exit) = shim::run_copy(words.get(1..).unwrap_or_default())
    {
        return exit;
    }
    if words.first().is_none_or(|name| tool::resolve::names_rtk(name)) {
        return cli::run(words);
    }
    let mut words = words.into_iter();
    let name = call::file_name(&words.next().unwrap_or_default()).to_owned();
    shim::run(Call { program: name, args: words.collect() }, Via::Link)
}
