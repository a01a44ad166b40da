//! Permission and rewrite rules, trust and approvals. `docs/rules.md` says what they mean.

pub mod approval;
mod course;
mod enforce;
pub mod exclude;
mod git;
mod judge;
pub mod matching;
mod package;
pub mod pass;
pub mod person;
pub mod prompts;
pub mod substitute;
mod tickets;
mod verdict;

pub use course::Course;
pub use enforce::{Outcome, enforce, seek_approval};
pub use judge::{Scripts, is_near_a_rule, judge, judge_in, judge_text, judge_unread};
pub use verdict::{Judgement, Verdict};
