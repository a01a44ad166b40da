//! A whole result holds what links printed, and they have recorded that already. It must count once.
//!
//! The journal has no text, and a result hook does not know the stamp. So the two are matched by agent, time
//! and size. A wrong match changes the total that the share is taken of, and next to nothing of what was saved.

use super::Totals;
use crate::agent::Agent;
use crate::store::journal::{Kind, Record, cut};

/// A result comes at most this many seconds after a command in it has ended.
const LONGEST_WAIT: u64 = 10 * 60;
/// Agents trim blank space from the ends of an output.
const TRIMMED_BYTES: u64 = 8;

/// A record that has been credited.
#[derive(Clone, Copy)]
pub struct Entry {
    pub time: u64,
    pub kind: Kind,
    pub tool: usize,
    pub status: u8,
    pub totals: Totals,
    pub shown_bytes: u64,
    raw_bytes: u64,
    agent: Option<Agent>,
    answer: u32,
    /// No result has held it yet.
    is_open: bool,
}

/// What a result adds to the entries before it.
pub struct Rest {
    pub totals: Totals,
    pub is_capped: bool,
}

impl Entry {
    pub fn of(record: &Record, tool: usize) -> Self {
        let &Record { time, kind, status, raw_bytes, shown_bytes, answer, .. } = record;
        let (agent, is_open) = (Agent::named(record.agent), kind != Kind::BuiltIn);
        Self {
            time,
            kind,
            tool,
            status,
            totals: Totals::default(),
            shown_bytes,
            raw_bytes,
            agent,
            answer,
            is_open,
        }
    }
}

pub fn rest_of(result: &Record, earlier: &mut [Entry]) -> Rest {
    let mut held = held_by(result, earlier);
    let sum = |part: fn(&Entry) -> u64| held.iter().map(|entry| part(entry)).fold(0, u64::saturating_add);
    let tokens = sum(|entry| entry.totals.spent()).min(result.raw_tokens);
    let limit =
        if result.kind == Kind::Result { cut::limit(result.agent, result.status != 0) } else { u64::MAX };
    // Without rtk, the links' raw output would have used up this much of the agent's cut.
    let room = limit.saturating_sub(sum(|entry| entry.raw_bytes));
    let bytes = result.raw_bytes.min(limit).saturating_sub(sum(|entry| entry.shown_bytes));
    let baseline = (result.raw_tokens - tokens).saturating_mul(bytes.min(room)) / bytes.max(1);
    let totals = Totals {
        commands: u64::from(held.is_empty()),
        failures: u64::from(held.is_empty() && result.status != 0),
        baseline,
        shown: result.shown_tokens.saturating_sub(tokens),
        ..Totals::default()
    };
    // The model got less than the links printed, as when that was folded.
    let mut unseen = tokens.saturating_sub(result.shown_tokens);
    for entry in &mut held {
        let part = unseen.min(entry.totals.shown);
        entry.totals.shown -= part;
        unseen -= part;
    }
    Rest { totals, is_capped: held.is_empty() && result.raw_bytes > limit }
}

/// The largest entry that fits in the result, and those of the same answer that fit beside it.
fn held_by<'a>(result: &Record, earlier: &'a mut [Entry]) -> Vec<&'a mut Entry> {
    let agent = Agent::named(result.agent);
    let may_be_held = |entry: &&mut Entry| {
        entry.is_open
            && result.kind == Kind::Result
            && result.time.abs_diff(entry.time) <= LONGEST_WAIT
            && entry.agent.is_none_or(|it| Some(it) == agent)
            && match (entry.kind, result.answer) {
                // One that was made inside the agent's shell, as by `rtk shell run`, passes its hook too.
                (Kind::Result, answer) => answer == 0 && entry.answer != 0,
                (_, answer) => answer == 0 || answer == entry.answer,
            }
    };
    let mut held = Vec::from_iter(earlier.iter_mut().rev().filter(may_be_held));
    held.sort_by_key(|entry| std::cmp::Reverse(entry.shown_bytes));
    let (mut room, mut answer) = (result.raw_bytes.saturating_add(TRIMMED_BYTES), None);
    held.retain_mut(|entry| {
        let fits = entry.shown_bytes <= room && *answer.get_or_insert(entry.answer) == entry.answer;
        if fits {
            (room, entry.is_open) = (room - entry.shown_bytes, false);
        }
        fits
    });
    held
}
