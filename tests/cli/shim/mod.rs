//! A call's path through a link, against real tools and scripts that misbehave on purpose.

mod command_line;
mod exact_bytes;
mod faults;
mod install_script;
mod links;
mod mistaken_links;
mod nothing_lost;
mod process;
mod real_tools;
mod recall;
mod resolving;
mod running;
mod signals;
mod streaming;
mod wrappers;
