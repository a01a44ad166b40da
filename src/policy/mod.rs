//! Permission and rewrite rules, trust and approvals. `docs/rules.md` says what they mean.

pub mod approval;
mod enforce;
pub mod exclude;
mod git_alias;
pub mod matching;
pub mod pass;
pub mod person;
pub mod substitute;
mod tickets;
mod verdict;

pub use enforce::{Outcome, enforce};
pub use verdict::{Judgement, Scripts, Verdict, is_near_a_rule, judge};
