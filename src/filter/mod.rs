//! Output in, compact output out. Nothing here does I/O.
//!
//! ```text
//! bytes -> splitter -> the plan's recognisers -> cued ones -> repeats -> budget -> page
//! ```

mod archive;
mod budget;
mod carets;
mod cued;
mod document;
mod flow;
pub mod formats;
pub mod layout;
mod page;
mod passes;
pub mod pattern;
mod pipeline;
mod progress;
mod recipe;
mod recogniser;
mod relative;
mod repeats;
mod returns;
mod rules;
mod severity;
mod sink;
mod splitter;
mod stages;
mod waiting;

pub use archive::{Archive, Imagined, NoArchive, Span};
pub use budget::{Limits, Preview, Tick};
pub use flow::Flow;
pub use pipeline::Pipeline;
pub use recipe::Recipe;
pub use recogniser::{Held, Line, Output, Recogniser};
pub use severity::is_failure;

use crate::{Exit, catalog};

/// The recogniser of this name: compiled, or made of rules in `shims/`.
pub fn recogniser(name: &str) -> Option<Box<dyn Recogniser>> {
    formats::compiled(name).or_else(|| {
        let definition = catalog::definition(name).filter(|definition| !definition.rules.is_empty())?;
        Some(Box::new(rules::Rules::new(definition.rules)))
    })
}

/// Whether some recogniser would know this text by its content.
pub fn has_cue(text: &[u8]) -> bool {
    let mut cued = cued::Cued::default();
    text.split(|&byte| byte == b'\n').any(|line| cued.cued_by(line).is_some())
}

/// The recognisers that lose no line of this text, whatever printed it.
pub fn layout_for(text: &[u8]) -> Vec<&'static str> {
    Vec::from_iter(formats::has_ci_prefixes(text).then_some("actions-prefix"))
}

/// What the model would get for output that arrived at once. Marks name an entry that does not exist.
pub fn compact(recipe: impl Into<Recipe>, raw: &[u8], exit: Exit) -> Vec<u8> {
    let mut pipeline = Pipeline::new(recipe.into(), Box::new(Imagined));
    pipeline.feed(raw);
    pipeline.finish(Some(exit));
    pipeline.take()
}
