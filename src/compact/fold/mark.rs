//! The words that stand for what is folded.

use super::units::{Kind, Unit};
use crate::store::conversation::{Shown, hash};
use crate::text::table::counted;
use crate::{catalog, pattern};

/// Where the model has seen it.
#[derive(Clone, Copy)]
pub enum Seen {
    /// By this call, so many calls ago. Unless all `is_unchanged`, a test may now fail in another way.
    Earlier {
        by: Shown,
        calls: u32,
        is_unchanged: bool,
    },
    Above,
}

pub fn mark(folded: &[Unit], seen: Seen, own: Shown, id: &str) -> String {
    let place = match seen {
        Seen::Above => "above".into(),
        Seen::Earlier { by, calls, .. } => {
            let label = || catalog::labels().find(|label| hash(label) == by.label);
            let who = match (by.command != own.command).then(label) {
                None => "this command".into(),
                Some(Some(label)) => format!("`{label}`"),
                Some(None) if by.label == hash("read") => "a read".into(),
                Some(None) => "a command".into(),
            };
            format!("{who} showed {} ago", counted(calls.into(), "call"))
        }
    };
    if folded[0].kind == Kind::Sentence {
        let bytes: usize = folded.iter().map(|unit| unit.text.len()).sum();
        return format!("[+{bytes} bytes as {place}: rtk recall {id}]");
    }
    let are_removed = folded.iter().all(|unit| unit.kind == Kind::Removed);
    let lines = counted(folded.len() as u64, if are_removed { "removed line" } else { "line" });
    match (failed_tests(folded), seen) {
        (names, _) if names.is_empty() => format!("[+{lines} as {place}: rtk recall {id}]\n"),
        (names, Seen::Earlier { is_unchanged: true, .. }) => {
            format!("[+{lines} as {place}; failing as before: {names}: rtk recall {id}]\n")
        }
        (names, _) => format!("[+{lines} as {place}; failing: {names}: rtk recall {id}]\n"),
    }
}

/// Their names, with commas between.
pub fn failed_tests(lines: &[Unit]) -> String {
    let failure = pattern!(
        r"(?x) ^\s*(?: ---\ FAIL:\ (\S+) | (?:FAILED|FAIL:|ERROR:)\ ([\w./:\[\]-]+)(?:\ \(|\ -\ |$) | test\ (\S+)\ \.\.\.\ FAILED
             | (?:FAIL|●|✗|✕|×|✖|\(fail\)|not\ ok\ \d+\ -)\ +(.+?)(?:\ [(\[]?[\d.]+\ ?m?s[)\]]?)?$ | _+\ (\S+)\ _+$ )"
    );
    let mut names: Vec<String> = Vec::new();
    for found in lines.iter().filter_map(|line| failure.captures(line.text.trim_ascii_end())) {
        let name =
            found.iter().skip(1).flatten().next().map(|name| String::from_utf8_lossy(name.as_bytes()).into());
        names.extend(name.filter(|name| !names.contains(name)));
    }
    names.join(", ")
}
