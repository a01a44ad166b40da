//! Which filter output gets. Every way in asks here, and `rtk explain` and `rtk discover` report the answer.

mod choose;

pub use choose::{Choice, Filter, Reason, Site, Streams, choose};
