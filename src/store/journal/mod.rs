//! One record for each compacted call, and for each whole result. It holds sizes, and neither arguments nor output.

pub mod cut;
mod files;
mod meter;
mod record;

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub use files::{DAY, FOLDER, read};
pub use meter::Meter;
pub use record::{Kind, Record, printable};

use crate::reader::stamp;
use crate::{Call, Exit, config};

/// What happened to output that the model reads.
pub enum Event<'a> {
    Compacted {
        call: &'a Call,
        label: &'a str,
        raw: Meter,
        shown: Meter,
        took: Duration,
        exit: Exit,
    },
    /// A tool's whole result, changed or not.
    Seen {
        label: &'a str,
        is_shell: bool,
        raw: Meter,
        shown: Meter,
        status: u8,
    },
    /// About to run raw on request (`rtk bypass`, `RTK_DISABLED=1`), though rtk has a filter for it.
    RawRun {
        call: &'a Call,
        label: &'a str,
    },
    Recalled {
        label: &'a str,
        shown: Meter,
    },
}

/// `label` is the tool and its subcommand in the catalog's words, such as `git status`.
/// A record that cannot be written is dropped: it must not fail or delay the command.
pub fn record(event: Event, agent: Option<&str>) {
    let tracking = &config::get().tracking;
    if !tracking.enabled {
        return;
    }
    let agent = agent.unwrap_or_default();
    let project = env::current_dir().unwrap_or_default();
    let common = Record { time: now(), agent, project: &project.to_string_lossy(), ..Record::default() };
    let record = match event {
        Event::Compacted { call, label, raw, shown, took, exit } => Record {
            label,
            raw_bytes: raw.bytes(),
            shown_bytes: shown.bytes(),
            raw_tokens: cut::tokens_seen(&raw, agent, exit != Exit::SUCCESS),
            shown_tokens: cut::tokens_seen(&shown, agent, exit != Exit::SUCCESS),
            millis: took.as_millis().min(u32::MAX.into()) as u64,
            status: exit.status() as u8,
            tag: tag(call),
            answer: answer(),
            ..common
        },
        Event::Seen { label, is_shell, raw, shown, status } => {
            // A built-in tool has a limit of its own, and has applied it.
            let tokens =
                |it| if is_shell { cut::tokens_seen(it, agent, status != 0) } else { Meter::tokens(it) };
            Record {
                kind: if is_shell { Kind::Result } else { Kind::BuiltIn },
                label,
                raw_bytes: raw.bytes(),
                shown_bytes: shown.bytes(),
                raw_tokens: tokens(&raw),
                shown_tokens: tokens(&shown),
                status,
                answer: answer(),
                ..common
            }
        }
        Event::RawRun { call, label } => {
            Record { kind: Kind::Raw, label, tag: tag(call), answer: answer(), ..common }
        }
        Event::Recalled { label, shown } => Record {
            kind: Kind::Recall,
            label,
            shown_bytes: shown.bytes(),
            shown_tokens: shown.tokens_in(shown.bytes().min(cut::limit(agent, false))),
            answer: answer(),
            ..common
        },
    };
    let _ = files::append(&record, tracking.history_days);
}

/// Seconds since 1970.
pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn tag(call: &Call) -> u8 {
    hash(&call.args) as u8
}

/// The stamp names the channel of one answer.
fn answer() -> u32 {
    env::var_os(stamp::VARIABLE).map_or(0, |stamp| hash(stamp) as u32)
}
