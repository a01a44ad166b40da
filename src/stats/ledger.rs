//! Adds up the journal: what each call saved, less what it cost afterwards.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use super::Totals;
use super::overlap::{self, Entry};
use crate::Result;
use crate::store::journal::{self, Kind, Record, cut};

/// A raw run this many seconds after the same command was compacted is a re-run.
const RERUN_WINDOW: u64 = 10 * 60;
const HISTORY: usize = 20;
/// A whole result may amend this many records before it, so those are added up later.
const UNSETTLED: usize = 64;
/// Every time zone's midnight falls on a quarter of an hour.
const QUARTER: u64 = 15 * 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Day,
    Week,
    Month,
}

impl Period {
    fn start(self, day: Date) -> Date {
        match self {
            Period::Day => day,
            Period::Week => day.saturating_sub(day.weekday().to_monday_zero_offset().days()),
            Period::Month => day.first_of_month(),
        }
    }
}

pub struct Recent {
    pub time: DateTime,
    pub kind: Kind,
    pub label: String,
    pub status: u8,
    pub totals: Totals,
}

#[derive(Clone, Copy)]
struct LastCall {
    time: u64,
    project: u64,
    tokens: u64,
    bytes: u64,
}

struct Tool {
    label: String,
    totals: Totals,
    by_tag: BTreeMap<u8, LastCall>,
}

/// The calls whose output went into one answer, which the agent cuts as a whole.
#[derive(Default)]
struct Answer {
    id: u32,
    time: u64,
    raw_bytes: u64,
    shown_bytes: u64,
}

#[derive(Default)]
pub struct Ledger {
    pub total: Totals,
    /// Calls whose output was longer than the agent would have shown.
    pub capped: u64,
    pub unreadable: u64,
    /// Only records made in this folder or below it count.
    pub project: Option<PathBuf>,
    tools: Vec<Tool>,
    tool_index: HashMap<String, usize>,
    quarters: BTreeMap<u64, Totals>,
    recent: VecDeque<Entry>,
    answer: Answer,
    hasher: RandomState,
}

impl Ledger {
    pub fn of_journal(project: Option<PathBuf>) -> Result<Self> {
        let mut ledger = Self { project, ..Self::default() };
        ledger.unreadable = journal::read(|record| ledger.add(record))?;
        ledger.close();
        Ok(ledger)
    }

    fn close(&mut self) {
        for at in 0..self.recent.len() {
            self.settle(self.recent[at]);
        }
    }

    fn settle(&mut self, Entry { time, tool, totals, .. }: Entry) {
        self.total += totals;
        self.tools[tool].totals += totals;
        *self.quarters.entry(time / QUARTER).or_default() += totals;
    }

    fn add(&mut self, record: &Record) {
        if self.project.as_ref().is_some_and(|root| !Path::new(record.project).starts_with(root)) {
            return;
        }
        let tool = self.tool(record.label);
        let project = self.hasher.hash_one(record.project);
        let mut entry = Entry::of(record, tool);
        entry.totals = match record.kind {
            Kind::Call => {
                let call = LastCall {
                    time: record.time,
                    project,
                    tokens: record.raw_tokens,
                    bytes: record.raw_bytes,
                };
                self.tools[tool].by_tag.insert(record.tag, call);
                self.credit(record)
            }
            Kind::Result | Kind::BuiltIn => {
                let rest = overlap::rest_of(record, self.recent.make_contiguous());
                self.capped += u64::from(rest.is_capped);
                if rest.totals == Totals::default() {
                    return;
                }
                rest.totals
            }
            Kind::Recall => Totals { recalls: 1, charged: record.shown_tokens, ..Totals::default() },
            // rtk does not see a raw run's output, so it is taken to be as long as before.
            Kind::Raw => match self.tools[tool].by_tag.get(&record.tag) {
                Some(call) if call.project == project && record.time.abs_diff(call.time) <= RERUN_WINDOW => {
                    entry.shown_bytes = call.bytes.min(cut::limit(record.agent, false));
                    Totals { reruns: 1, charged: call.tokens, ..Totals::default() }
                }
                _ => return,
            },
        };
        if self.recent.len() == UNSETTLED
            && let Some(oldest) = self.recent.pop_front()
        {
            self.settle(oldest);
        }
        self.recent.push_back(entry);
    }

    fn tool(&mut self, label: &str) -> usize {
        self.tool_index.get(label).copied().unwrap_or_else(|| {
            let totals = Totals::default();
            self.tools.push(Tool { label: journal::printable(label), totals, by_tag: BTreeMap::new() });
            self.tool_index.insert(label.to_owned(), self.tools.len() - 1);
            self.tools.len() - 1
        })
    }

    fn credit(&mut self, record: &Record) -> Totals {
        // A terminal keeps its identity between answers, but a model takes longer than this to reply.
        let follows = record.time <= self.answer.time + record.millis / 1000 + 1;
        if record.answer == 0 || record.answer != self.answer.id || !follows {
            self.answer = Answer { id: record.answer, ..Answer::default() };
        }
        self.answer.time = record.time;
        let limit = cut::limit(record.agent, record.status != 0);
        self.capped += u64::from(record.raw_bytes > limit.saturating_sub(self.answer.raw_bytes));
        let within_limit = |tokens: u64, bytes: u64, used: &mut u64| {
            let bytes = bytes.min(limit);
            let fitting = bytes.min(limit.saturating_sub(*used));
            *used += fitting;
            tokens * fitting / bytes.max(1)
        };
        Totals {
            commands: 1,
            baseline: within_limit(record.raw_tokens, record.raw_bytes, &mut self.answer.raw_bytes),
            shown: within_limit(record.shown_tokens, record.shown_bytes, &mut self.answer.shown_bytes),
            failures: u64::from(record.status != 0),
            millis: record.millis,
            timed: 1,
            ..Totals::default()
        }
    }

    /// The tool that saved most comes first.
    pub fn by_tool(&self) -> Vec<(&str, Totals)> {
        let mut rows: Vec<_> = self.tools.iter().map(|tool| (tool.label.as_str(), tool.totals)).collect();
        rows.retain(|(_, totals)| *totals != Totals::default());
        rows.sort_by_key(|(label, totals)| (Reverse(totals.saved()), *label));
        rows
    }

    /// By the first day of each period, in local time.
    pub fn by_period(&self, period: Period) -> BTreeMap<Date, Totals> {
        let (zone, mut rows) = (TimeZone::system(), BTreeMap::new());
        for (quarter, totals) in &self.quarters {
            *rows.entry(period.start(local(&zone, quarter * QUARTER).date())).or_default() += *totals;
        }
        rows
    }

    /// The last records, oldest first.
    pub fn recent(&self) -> Vec<Recent> {
        let zone = TimeZone::system();
        let rows = self.recent.iter().skip(self.recent.len().saturating_sub(HISTORY));
        let rows = rows.map(|&Entry { time, kind, tool, status, totals, .. }| {
            let label = self.tools[tool].label.clone();
            Recent { time: local(&zone, time), kind, label, status, totals }
        });
        rows.collect()
    }
}

fn local(zone: &TimeZone, time: u64) -> DateTime {
    zone.to_datetime(Timestamp::from_second(time as i64).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn call() -> Record<'static> {
        Record {
            time: 1000,
            label: "git diff",
            raw_bytes: 20_000,
            shown_bytes: 4_000,
            raw_tokens: 5_000,
            shown_tokens: 1_000,
            tag: 7,
            project: "/shop",
            ..Record::default()
        }
    }

    fn total(records: &[Record]) -> Totals {
        let mut ledger = Ledger::default();
        records.iter().for_each(|record| ledger.add(record));
        ledger.close();
        ledger.total
    }

    #[test]
    fn only_a_prompt_raw_run_of_the_same_command_is_charged() {
        let raw = Record { kind: Kind::Raw, time: 1030, ..call() };
        assert_eq!(total(&[call(), raw]).saved(), -1_000);
        assert_eq!(total(&[call(), raw, raw]).reruns, 2);
        for other in [
            Record { tag: 8, ..raw },
            Record { label: "git log", ..raw },
            Record { project: "/blog", ..raw },
            Record { time: 1001 + RERUN_WINDOW, ..raw },
        ] {
            assert_eq!(total(&[call(), other]).saved(), 4_000, "{other:?}");
        }
    }

    #[test]
    fn calls_in_one_answer_share_the_agents_cut() {
        let in_loop = Record { answer: 5, ..call() };
        assert_eq!(total(&[in_loop; 3]).baseline, 7_500);
        assert_eq!(total(&[in_loop, Record { answer: 6, ..call() }]).baseline, 10_000);
        assert_eq!(total(&[in_loop, Record { time: 1005, ..in_loop }]).baseline, 10_000);
    }

    /// It holds the output of `call()`, and 2,000 tokens more.
    fn result() -> Record<'static> {
        let (raw_bytes, raw_tokens) = (12_000, 3_000);
        Record {
            kind: Kind::Result,
            raw_bytes,
            shown_bytes: raw_bytes,
            raw_tokens,
            shown_tokens: raw_tokens,
            ..call()
        }
    }

    fn figures(records: &[Record]) -> (u64, u64, u64) {
        let total = total(records);
        (total.commands, total.baseline, total.spent())
    }

    #[test]
    fn what_a_link_printed_counts_once() {
        // What the agent trims is no saving.
        let trimmed = Record { raw_bytes: 3_999, raw_tokens: 999, shown_tokens: 999, ..result() };
        assert_eq!(figures(&[call(), trimmed]), (1, 5_000, 1_000));
        assert_eq!(figures(&[call(), result()]), (1, 7_000, 3_000));
        assert_eq!(figures(&[call(), result(), result()]), (2, 10_000, 6_000));
        let folded = Record { shown_bytes: 80, shown_tokens: 20, ..result() };
        assert_eq!(figures(&[call(), folded]), (1, 7_000, 20));
        let recall = Record { kind: Kind::Recall, shown_bytes: 12_000, shown_tokens: 3_000, ..call() };
        assert_eq!(figures(&[call(), trimmed, recall, result()]), (1, 5_000, 4_000));
    }

    #[test]
    fn a_result_holds_no_call_of_another_agent_time_or_answer() {
        let call = Record { agent: "pi", answer: 5, ..call() };
        let result = Record { agent: "pi", ..result() };
        assert_eq!(figures(&[call, result]).0, 1);
        for other in [
            Record { agent: "claude", ..result },
            Record { time: 2_000, ..result },
            Record { answer: 6, ..result },
            Record { kind: Kind::BuiltIn, ..result },
        ] {
            assert_eq!(figures(&[call, other]), (2, 8_000, 4_000), "{other:?}");
        }
    }

    #[test]
    fn a_result_and_its_links_share_the_agents_cut() {
        let long = Record { raw_bytes: 28_000, raw_tokens: 7_000, ..call() };
        assert_eq!(figures(&[long, result()]), (1, 7_500, 3_000));
    }

    #[test]
    fn weeks_start_on_monday() {
        assert_eq!(Period::Week.start(date(2027, 1, 3)), date(2026, 12, 28));
        assert_eq!(Period::Week.start(date(2027, 1, 4)), date(2027, 1, 4));
    }
}
