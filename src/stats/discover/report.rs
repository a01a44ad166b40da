//! The findings as text and as JSON.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::replay::Reason;
use super::{Findings, Scope};
use crate::stats::Totals;
use crate::stats::export::rounded;
use crate::stats::report::{METHOD, savings};
use crate::text::table::{Look, columns, counted, header, short};

impl Findings {
    fn sessions_scanned(&self) -> u64 {
        self.sessions.values().sum()
    }

    fn best_covered(&self) -> Vec<(&String, Totals)> {
        let mut rows: Vec<_> = self.covered.iter().map(|(label, sum)| (label, *sum)).collect();
        rows.sort_by_key(|(_, sum)| Reverse(sum.saved()));
        rows
    }

    fn dearest_uncovered(&self) -> Vec<(&(String, Reason), &Totals)> {
        let mut rows: Vec<_> = self.uncovered.iter().collect();
        rows.sort_by_key(|(_, sum)| Reverse(sum.baseline));
        rows
    }
}

pub fn json(findings: &Findings, limit: usize) -> String {
    let supported = findings.best_covered().into_iter().take(limit).map(|(label, sum)| {
        json!({
            "command": label,
            "rtk_equivalent": format!("rtk {label}"),
            "count": sum.commands,
            "input_tokens": sum.baseline,
            "estimated_savings_tokens": sum.saved(),
            "estimated_savings_pct": rounded(sum.percent()),
        })
    });
    let unsupported = findings.dearest_uncovered().into_iter().take(limit).map(|((name, reason), sum)| {
        json!({ "base_command": name, "count": sum.commands, "input_tokens": sum.baseline, "reason": reason.text() })
    });
    let agents =
        findings.sessions.iter().map(|(agent, count)| (agent.to_string(), json!({ "sessions": count })));
    let root = json!({
        "sessions_scanned": findings.sessions_scanned(),
        "total_commands": findings.total.commands,
        "already_rtk": findings.through_rtk,
        // Nothing here is inferred from the date of an install, so these three are constant.
        "already_rtk_estimated": 0,
        "rtk_disabled_estimated": 0,
        "measured_since": null,
        "since_days": findings.days,
        "total_input": findings.total.baseline,
        "total_saved": findings.total.saved(),
        "savings_pct": rounded(findings.total.percent()),
        "supported": supported.collect::<Value>(),
        "unsupported": unsupported.collect::<Value>(),
        "parse_errors": findings.unreadable_lines,
        "unreadable_files": findings.unreadable_files,
        "copied_commands": findings.copies,
        "rtk_disabled_count": findings.bypassed.values().sum::<u64>(),
        "rtk_disabled_examples": findings.bypassed.keys().take(limit).collect::<Vec<_>>(),
        "agent_status": Value::Object(agents.collect()),
        "method": METHOD.replace('\n', " "),
    });
    format!("{root:#}\n")
}

/// Says what was searched, and how to search more widely.
pub fn nothing_found(findings: &Findings, scope: &Scope) -> String {
    let days = counted(findings.days, "day");
    match (findings.sessions_scanned(), findings.sessions_elsewhere, scope) {
        (0, elsewhere @ 1.., Scope::Below(_) | Scope::Named(_)) => format!(
            "Nothing was scanned: this project has no session in the last {days}. \
             Other projects have {elsewhere}: add `--all`."
        ),
        (0, ..) => {
            let places: Vec<_> =
                findings.searched.iter().map(|folder| folder.display().to_string()).collect();
            let places = if places.is_empty() {
                "(HOME is not set)".to_owned()
            } else {
                format!("in {}", places.join(" or "))
            };
            format!(
                "Nothing was scanned: no transcript of the last {days} was found {places}. `--since DAYS` looks further back."
            )
        }
        (sessions, ..) => {
            format!("No shell command was found in {} of the last {days}.", counted(sessions, "session"))
        }
    }
}

pub fn text(findings: &Findings, scope: &Scope, limit: usize, look: Look) -> String {
    let total = &findings.total;
    if total.commands == 0 {
        return format!("{}\n{}", nothing_found(findings, scope), notes(findings));
    }
    let more = |rows: usize| {
        if rows > limit { format!("and {} more: --limit {rows}\n", rows - limit) } else { String::new() }
    };
    let mut parts = vec![format!(
        "{} in {} of the last {} gave the model {} tokens.\nrtk would have saved {} of them ({:.1}%), before any recall.\n",
        counted(total.commands, "shell command"),
        counted(findings.sessions_scanned(), "session"),
        counted(findings.days, "day"),
        short(total.baseline),
        short(total.saved()),
        total.percent(),
    )];
    let covered = findings.best_covered();
    if !covered.is_empty() {
        let table = savings("Command", &covered[..limit.min(covered.len())], look);
        parts.push(look.heading("Replayed through the filters") + &table + &more(covered.len()));
    }
    if !findings.uncovered.is_empty() {
        let mut table = vec![header(&["Command", "Calls", "Tokens", "Why"])];
        table.extend(findings.dearest_uncovered().into_iter().take(limit).map(|((name, reason), sum)| {
            vec![name.clone(), sum.commands.to_string(), short(sum.baseline), reason.text().to_owned()]
        }));
        parts.push(
            look.heading("Not covered, dearest first")
                + &columns("<>>", &table)
                + &more(findings.uncovered.len()),
        );
    }
    parts.push(format!("{}{METHOD}\n", notes(findings)));
    parts.join("\n")
}

fn notes(findings: &Findings) -> String {
    let notes = [
        (findings.through_rtk, "command", "already went through rtk"),
        (findings.bypassed.values().sum(), "command", "turned rtk off"),
        (findings.copies, "command", "copied from another session counted only once"),
        (findings.unreadable_lines, "line", "could not be read"),
        (findings.unreadable_files, "file", "could not be read"),
    ];
    notes
        .iter()
        .filter(|note| note.0 > 0)
        .map(|(count, noun, fact)| format!("{} {fact}.\n", counted(*count, noun)))
        .collect()
}
