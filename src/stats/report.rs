//! The ledger as text.

use std::cmp::Reverse;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use super::Totals;
use super::ledger::{Ledger, Period};
use crate::store::journal::{Kind, printable};
use crate::text::table::{Look, columns, counted, header, short};

pub const METHOD: &str = "\
Tokens are estimated from the words, numbers and symbols in the text.
The baseline is what the agent would have shown after its own cut.
This counts the results of shell commands, reads and searches, not your bill.";
const TOP_TOOLS: usize = 10;
const GRAPH_DAYS: i64 = 30;

#[derive(Default)]
pub struct Views {
    pub periods: Vec<Period>,
    pub graph: bool,
    pub history: bool,
    pub all_tools: bool,
    pub charges: bool,
    pub failures: bool,
}

pub fn text(ledger: &Ledger, views: &Views, look: Look) -> String {
    let place = ledger.project.as_ref().map(|root| format!(" in {}", printable(&root.to_string_lossy())));
    let place = place.unwrap_or_default();
    let mut parts = Vec::new();
    if ledger.total == Totals::default() {
        parts.push(format!("No result is recorded{place}. `rtk doctor` checks the set-up.\n"));
    } else {
        let (percent, results) = (ledger.total.percent(), counted(ledger.total.commands, "result"));
        let headline = format!("rtk saved {percent:.1}% of the tokens in {results}{place}, changed or not");
        parts.push(look.heading(&headline) + &summary(ledger, look));
        parts.extend((views.periods.is_empty() || views.all_tools).then(|| tools(ledger, views, look)));
        parts.extend((views.charges || ledger.total.charged > 0).then(|| charges(ledger, views, look)));
        parts.extend(views.failures.then(|| failures(ledger, look)));
        parts.extend(views.periods.iter().map(|period| periods(ledger, *period, look)));
        parts.extend(views.graph.then(|| graph(ledger, look)));
        parts.extend(views.history.then(|| history(ledger, look)));
        parts.push(format!("{METHOD}\n"));
    }
    if ledger.unreadable > 0 {
        parts.push(format!("Skipped {} in the journal.\n", counted(ledger.unreadable, "unreadable record")));
    }
    parts.join("\n")
}

fn summary(ledger: &Ledger, look: Look) -> String {
    let total = &ledger.total;
    let row = |name: &str, figure: String, note: String| vec![name.to_owned(), figure, note];
    let capped = format!("{} capped at the agent's cut", counted(ledger.capped, "output"));
    let causes = format!("{}, {}", counted(total.recalls, "recall"), counted(total.reruns, "raw re-run"));
    let bar = if look.terminal { look.bar(total.saved(), total.baseline) } else { String::new() };
    let rows = [
        row("Without rtk", short(total.baseline), if ledger.capped > 0 { capped } else { String::new() }),
        row("With rtk", short(total.shown), String::new()),
        row("Charged back", short(total.charged), causes),
        row("Saved", short(total.saved()), format!("{:.1}% {bar}", total.percent())),
    ];
    columns("<>", &rows)
}

/// A table of savings, with bars in a terminal.
pub fn savings(name: &str, rows: &[(impl ToString, Totals)], look: Look) -> String {
    let largest = rows.iter().map(|(_, sum)| sum.saved().unsigned_abs()).max().unwrap_or(0);
    let mut table = vec![header(&[name, "Calls", "Before", "After", "Saved", "%"])];
    table.extend(rows.iter().map(|(name, sum)| {
        vec![
            name.to_string(),
            sum.commands.to_string(),
            short(sum.baseline),
            short(sum.spent()),
            short(sum.saved()),
            format!("{:.0}", sum.percent()),
            if look.terminal { look.bar(sum.saved(), largest) } else { String::new() },
        ]
    }));
    columns("<>>>>>", &table)
}

/// Keeps the first rows unless `all`, and gives a line that says how to see the others.
fn top<T>(rows: &mut Vec<T>, all: bool, flag: &str) -> String {
    if all || rows.len() <= TOP_TOOLS {
        return String::new();
    }
    format!("and {} more: rtk gain {flag}\n", rows.drain(TOP_TOOLS..).count())
}

fn tools(ledger: &Ledger, views: &Views, look: Look) -> String {
    let mut rows = ledger.by_tool();
    let more = top(&mut rows, views.all_tools, "--by-tool");
    look.heading("By tool") + &savings("Tool", &rows, look) + &more
}

fn charges(ledger: &Ledger, views: &Views, look: Look) -> String {
    let mut rows = ledger.by_tool();
    rows.retain(|(_, sum)| sum.recalls + sum.reruns > 0);
    if rows.is_empty() {
        return "Nothing was recalled or run again raw.\n".to_owned();
    }
    rows.sort_by_key(|(_, sum)| Reverse(sum.charged));
    let more = top(&mut rows, views.charges, "--recalls");
    let mut table = vec![header(&["Tool", "Calls", "Recalls", "Re-runs", "Tokens"])];
    table.extend(rows.iter().map(|(label, sum)| {
        vec![
            label.to_string(),
            short(sum.commands),
            short(sum.recalls),
            short(sum.reruns),
            short(sum.charged),
        ]
    }));
    look.heading("Charged back: the model asked for more") + &columns("<>>>>", &table) + &more
}

fn failures(ledger: &Ledger, look: Look) -> String {
    let mut rows = ledger.by_tool();
    rows.retain(|(_, sum)| sum.failures > 0);
    if rows.is_empty() {
        return "No recorded command failed.\n".to_owned();
    }
    rows.sort_by_key(|(_, sum)| Reverse(sum.failures));
    let mut table = vec![header(&["Tool", "Calls", "Failed"])];
    table.extend(
        rows.iter().map(|(label, sum)| vec![label.to_string(), short(sum.commands), short(sum.failures)]),
    );
    look.heading("Commands that ended with a non-zero status") + &columns("<>>", &table)
}

fn periods(ledger: &Ledger, period: Period, look: Look) -> String {
    let (title, name, format) = match period {
        Period::Day => ("By day", "Date", "%Y-%m-%d"),
        Period::Week => ("By week", "Week of", "%Y-%m-%d"),
        Period::Month => ("By month", "Month", "%Y-%m"),
    };
    let rows =
        ledger.by_period(period).into_iter().map(|(start, sum)| (start.strftime(format).to_string(), sum));
    look.heading(title) + &savings(name, &rows.collect::<Vec<_>>(), look)
}

fn graph(ledger: &Ledger, look: Look) -> String {
    let (days, today) =
        (ledger.by_period(Period::Day), TimeZone::system().to_datetime(Timestamp::now()).date());
    let shown = today.saturating_sub((GRAPH_DAYS - 1).days()).series(1.day()).take(GRAPH_DAYS as usize);
    let saved: Vec<_> = shown
        .skip_while(|day| *day < today && days.range(..=*day).next().is_none())
        .map(|day| (day, days.get(&day).map_or(0, Totals::saved)))
        .collect();
    let largest = saved.iter().map(|(_, saved)| saved.unsigned_abs()).max().unwrap_or(0);
    let rows =
        saved.iter().map(|(day, saved)| vec![day.to_string(), short(*saved), look.bar(*saved, largest)]);
    look.heading(&format!("Saved each day, last {GRAPH_DAYS} days"))
        + &columns("<>", &rows.collect::<Vec<_>>())
}

fn history(ledger: &Ledger, look: Look) -> String {
    let mut table = vec![header(&["Time", "Tool", "Before", "After", "Saved"])];
    table.extend(ledger.recent().into_iter().map(|entry| {
        let note = match (entry.kind, entry.status) {
            (Kind::Raw, _) => "raw re-run".to_owned(),
            (Kind::Recall, _) => "recall".to_owned(),
            (_, 0) => String::new(),
            (_, status) => format!("exit {status}"),
        };
        let (time, sum) = (entry.time.strftime("%Y-%m-%d %H:%M").to_string(), entry.totals);
        vec![time, entry.label, short(sum.baseline), short(sum.spent()), short(sum.saved()), note]
    }));
    look.heading("Recent commands") + &columns("<<>>>", &table)
}
