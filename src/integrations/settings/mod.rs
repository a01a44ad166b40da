//! Edits of files that belong to the user: gathered in [`Edits`], then shown as a diff or applied.

mod block;
mod commit;
mod difference;
mod encoding;
mod json;
mod plan;
mod receipts;
mod toml;
mod yaml;

pub use block::Markers;
pub use commit::take_turn;
pub use json::Json;
pub use plan::Edits;
pub use toml::Toml;
pub use yaml::Yaml;

use crate::files::Fault;

/// What an edit of one file returns.
pub type Edited<T = ()> = Result<T, Fault>;
