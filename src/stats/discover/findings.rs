//! The sums of a replay.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

use super::shape;
use super::transcript::Exchange;
use crate::compact::{Reason, Tool};
use crate::stats::Totals;

/// Past this many shapes, the rest share one row.
const MOST_SHAPES: usize = 5000;

#[derive(Default)]
pub struct OfAgent {
    pub sessions: u64,
    pub all: Totals,
    pub shell: Totals,
}

#[derive(Default)]
pub struct OfShape {
    pub all: Totals,
    /// The results that rtk would have passed over, by the reason.
    pub raw: BTreeMap<Reason, Totals>,
}

#[derive(Default)]
pub struct Findings {
    /// How far back it looked. Recordings have no dates.
    pub days: Option<u64>,
    pub searched: Vec<PathBuf>,
    pub agents: BTreeMap<String, OfAgent>,
    pub sessions_elsewhere: u64,
    pub total: Totals,
    pub shapes: BTreeMap<String, OfShape>,
    pub through_rtk: u64,
    /// Calls that a resumed or forked session copied from another.
    pub copies: u64,
    pub unreadable_lines: u64,
    pub unreadable_files: u64,
}

impl OfShape {
    /// The reason for most of what is left.
    pub fn reason(&self) -> Option<&Reason> {
        self.raw.iter().find(|(_, sum)| sum.shown * 2 > self.all.shown).map(|(reason, _)| reason)
    }
}

impl Findings {
    pub fn add(&mut self, agent: &str, exchange: &Exchange, totals: Totals, reason: Option<Reason>) {
        let mut shape = shape::of(&exchange.request);
        self.total += totals;
        let agent = self.agents.entry(agent.into()).or_default();
        agent.all += totals;
        if exchange.request.tool == Tool::Bash {
            agent.shell += totals;
        }
        let is_mark =
            |line: &str| line.starts_with('[') && line.ends_with(']') && line.contains(": rtk recall ");
        let has_rtk = shape.has_rtk || exchange.output.lines().any(is_mark);
        self.through_rtk += u64::from(has_rtk && reason != Some(Reason::Off));
        if self.shapes.len() >= MOST_SHAPES && !self.shapes.contains_key(&shape.name) {
            shape.name = "(others)".into();
        }
        let row = self.shapes.entry(shape.name).or_default();
        row.all += totals;
        if let Some(reason) = reason.or(shape.unfiltered).filter(|_| totals.saved() == 0) {
            *row.raw.entry(reason).or_default() += totals;
        }
    }

    pub fn sessions(&self) -> u64 {
        self.agents.values().map(|agent| agent.sessions).sum()
    }

    /// The shapes that rtk would have changed, by what it saves.
    pub fn best_saved(&self) -> Vec<(&String, Totals)> {
        let mut rows = Vec::from_iter(self.shapes.iter().map(|(name, row)| (name, row.all)));
        rows.retain(|(_, sum)| sum.saved() != 0);
        rows.sort_by_key(|(_, sum)| Reverse(sum.saved()));
        rows
    }

    pub fn dearest_left(&self) -> Vec<(&String, &OfShape)> {
        let mut rows = Vec::from_iter(&self.shapes);
        rows.sort_by_key(|(_, row)| Reverse(row.all.shown));
        rows
    }

    pub fn dearest_raw(&self) -> Vec<(&String, &Reason, &Totals)> {
        let rows =
            self.shapes.iter().flat_map(|(name, row)| row.raw.iter().map(move |(why, sum)| (name, why, sum)));
        let mut rows = Vec::from_iter(rows);
        rows.sort_by_key(|(.., sum)| Reverse(sum.baseline));
        rows
    }

    /// The shapes of the commands that turned rtk off, and how many there were of each.
    pub fn bypassed(&self) -> impl Iterator<Item = (&String, u64)> {
        self.shapes.iter().filter_map(|(name, row)| Some((name, row.raw.get(&Reason::Off)?.commands)))
    }

    /// Of all that is left, in percent.
    pub fn share(&self, row: &OfShape) -> f64 {
        100.0 * row.all.shown as f64 / self.total.shown.max(1) as f64
    }
}
