//! Sums over calls, in estimated tokens.

use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub commands: u64,
    /// What the agent would have shown the model without rtk.
    pub baseline: u64,
    pub shown: u64,
    /// What recalls and raw re-runs cost.
    pub charged: u64,
    pub recalls: u64,
    pub reruns: u64,
    pub failures: u64,
    pub millis: u64,
    /// The commands that rtk ran itself, so that it knows how long they took.
    pub timed: u64,
}

impl Totals {
    /// All that the model read.
    pub fn spent(&self) -> u64 {
        self.shown + self.charged
    }

    /// Negative when rtk cost more than it saved.
    pub fn saved(&self) -> i64 {
        self.baseline as i64 - self.spent() as i64
    }

    pub fn percent(&self) -> f64 {
        if self.baseline == 0 { 0.0 } else { 100.0 * self.saved() as f64 / self.baseline as f64 }
    }

    pub fn mean_millis(&self) -> u64 {
        self.millis / self.timed.max(1)
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.commands += other.commands;
        self.baseline += other.baseline;
        self.shown += other.shown;
        self.charged += other.charged;
        self.recalls += other.recalls;
        self.reruns += other.reruns;
        self.failures += other.failures;
        self.millis += other.millis;
        self.timed += other.timed;
    }
}
