//! The findings as text and as JSON.

use serde_json::{Value, json};

use super::{Findings, Scope};
use crate::stats::export::rounded;
use crate::stats::report::{METHOD, savings};
use crate::store::journal::printable;
use crate::text::table::{Look, columns, counted, header, short};

pub fn json(findings: &Findings, limit: usize) -> String {
    let supported = findings.best_saved().into_iter().take(limit).map(|(label, sum)| {
        json!({
            "command": label,
            "rtk_equivalent": (!label.starts_with('(')).then(|| format!("rtk {label}")),
            "count": sum.commands,
            "input_tokens": sum.baseline,
            "estimated_savings_tokens": sum.saved(),
            "estimated_savings_pct": rounded(sum.percent()),
        })
    });
    let unsupported = findings.dearest_raw().into_iter().take(limit).map(|(name, reason, sum)| {
        json!({ "base_command": name, "count": sum.commands, "input_tokens": sum.baseline, "reason": reason.to_string() })
    });
    let left = findings.dearest_left().into_iter().take(limit).map(|(name, row)| {
        json!({
            "shape": name,
            "count": row.all.commands,
            "input_tokens": row.all.baseline,
            "left_tokens": row.all.shown,
            "share_pct": rounded(findings.share(row)),
            "reason": row.reason().map(ToString::to_string),
        })
    });
    let by_agent = findings.agents.iter().filter(|(_, it)| it.all.commands > 0).map(|(name, it)| {
        json!({
            "agent": name,
            "count": it.all.commands,
            "input_tokens": it.all.baseline,
            "savings_pct": rounded(it.all.percent()),
            "shell_input_tokens": it.shell.baseline,
            "shell_savings_pct": rounded(it.shell.percent()),
        })
    });
    let agents = findings.agents.iter().map(|(name, it)| (name.clone(), json!({ "sessions": it.sessions })));
    let root = json!({
        "sessions_scanned": findings.sessions(),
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
        "left": left.collect::<Value>(),
        "by_agent": by_agent.collect::<Value>(),
        "parse_errors": findings.unreadable_lines,
        "unreadable_files": findings.unreadable_files,
        "copied_commands": findings.copies,
        "rtk_disabled_count": findings.bypassed().map(|(_, count)| count).sum::<u64>(),
        "rtk_disabled_examples": findings.bypassed().map(|(name, _)| name).take(limit).collect::<Vec<_>>(),
        "agent_status": Value::Object(agents.collect()),
        "method": METHOD.replace('\n', " "),
    });
    format!("{root:#}\n")
}

/// Says what was searched, and how to search more widely.
pub fn nothing_found(findings: &Findings, scope: &Scope) -> String {
    let Some(days) = findings.days.map(|days| counted(days, "day")) else {
        return "No tool result was found in the recordings that were asked for.".into();
    };
    match (findings.sessions(), findings.sessions_elsewhere, scope) {
        (0, elsewhere @ 1.., Scope::Below(_) | Scope::Named(_)) => format!(
            "Nothing was scanned: this project has no session in the last {days}. \
             Other projects have {elsewhere}: add `--all`."
        ),
        (0, ..) => {
            let places: Vec<_> =
                findings.searched.iter().map(|folder| folder.display().to_string()).collect();
            let places = if places.is_empty() {
                "that rtk can read".to_owned()
            } else {
                format!("in {}", places.join(" or "))
            };
            format!(
                "Nothing was scanned: no transcript of the last {days} was found {places}. `--since DAYS` looks further back."
            )
        }
        (sessions, ..) => {
            format!("No tool result was found in {} of the last {days}.", counted(sessions, "session"))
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
    let days = findings.days.map_or(String::new(), |days| format!(" of the last {}", counted(days, "day")));
    let mut parts = vec![format!(
        "{} in {}{days} gave the model {} tokens.\nrtk would have saved {} of them ({:.1}%), before any recall.\n",
        counted(total.commands, "tool result"),
        counted(findings.sessions(), "session"),
        short(total.baseline),
        short(total.saved()),
        total.percent(),
    )];
    parts.push(look.heading("By agent") + &agents(findings));
    let saved = findings.best_saved();
    if !saved.is_empty() {
        let table = savings("Shape", &saved[..limit.min(saved.len())], look);
        parts.push(look.heading("What rtk would have saved") + &table + &more(saved.len()));
    }
    parts.push(
        look.heading("What is left, dearest first") + &left(findings, limit) + &more(findings.shapes.len()),
    );
    parts.push(format!("{}{METHOD}\n", notes(findings)));
    parts.join("\n")
}

fn agents(findings: &Findings) -> String {
    let mut table = vec![header(&["Agent", "Sessions", "Tokens", "Saved", "Shell tokens", "Saved"])];
    table.extend(findings.agents.iter().filter(|(_, it)| it.all.commands > 0).map(|(name, it)| {
        let figures = [it.all, it.shell].map(|sum| [short(sum.baseline), format!("{:.1}%", sum.percent())]);
        [[printable(name), it.sessions.to_string()], figures[0].clone(), figures[1].clone()].concat()
    }));
    columns("<>>>>>", &table)
}

fn left(findings: &Findings, limit: usize) -> String {
    let mut table = vec![header(&["Shape", "Calls", "Left", "Share", "Why raw"])];
    table.extend(findings.dearest_left().into_iter().take(limit).map(|(name, row)| {
        let (share, reason) = (format!("{:.1}%", findings.share(row)), row.reason().map(ToString::to_string));
        vec![
            name.clone(),
            row.all.commands.to_string(),
            short(row.all.shown),
            share,
            reason.unwrap_or_default(),
        ]
    }));
    columns("<>>>", &table)
}

fn notes(findings: &Findings) -> String {
    let notes = [
        (findings.through_rtk, "result", "already went through rtk"),
        (findings.bypassed().map(|(_, count)| count).sum(), "command", "turned rtk off"),
        (findings.copies, "result", "copied from another session counted only once"),
        (findings.unreadable_lines, "line", "could not be read"),
        (findings.unreadable_files, "file", "could not be read"),
    ];
    notes
        .iter()
        .filter(|note| note.0 > 0)
        .map(|(count, noun, fact)| format!("{} {fact}.\n", counted(*count, noun)))
        .collect()
}
