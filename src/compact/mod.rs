//! Which filter output gets. Every way in asks here, and `rtk explain` and `rtk discover` report the answer.
//!
//! ```text
//! one call:        choose -> a recipe for each stream
//! a whole result:  voices (who printed) -> parts (which lines) -> choose, layout -> fold
//! ```

mod choose;
mod fold;
mod live;
mod parts;
mod prospect;
mod recipes;
mod recorded;
mod request;
mod stage;
mod stored;
mod voices;
mod whole;

pub use choose::{Choice, Filter, Reason, Site, Streams, choose};
pub use live::{Live, Memory};
pub use prospect::has_prospect;
pub use recorded::record;
pub use request::{MOST_BYTES, Request, Tool};
pub use stored::{Imaginary, OnDisk, Store};
pub use whole::{Compacted, whole};
