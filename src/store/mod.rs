//! What rtk records: output that can be recalled, and the journal.

pub mod conversation;
pub mod journal;
pub mod recall;
