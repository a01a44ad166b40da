//! What rtk has saved (`rtk gain`), and would have saved (`rtk discover`).

pub mod discover;
pub mod export;
pub mod ledger;
mod overlap;
pub mod report;
mod totals;

pub use totals::Totals;
