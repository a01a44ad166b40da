//! Aligned columns, short numbers and bars.

use std::env;
use std::io::{self, IsTerminal};

const BAR_WIDTH: usize = 20;

/// What stdout can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    pub terminal: bool,
    pub colour: bool,
}

impl Look {
    pub fn of_stdout(colour: bool) -> Self {
        let terminal = io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|name| name != "dumb");
        let refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        Self { terminal, colour: terminal && colour && !refused }
    }

    pub fn heading(self, text: &str) -> String {
        self.paint("1", text) + "\n"
    }

    /// `value` against the largest of its kind. A loss is drawn in another pattern, not only another colour.
    pub fn bar(self, value: i64, largest: u64) -> String {
        let cells = (value.unsigned_abs() as f64 / largest.max(1) as f64 * BAR_WIDTH as f64).ceil() as usize;
        let (cell, colour) = match (value < 0, self.terminal) {
            (false, true) => ("█", "32"),
            (true, true) => ("░", "31"),
            (false, false) => ("#", ""),
            (true, false) => ("-", ""),
        };
        self.paint(colour, &cell.repeat(cells.min(BAR_WIDTH)))
    }

    fn paint(self, code: &str, text: &str) -> String {
        if self.colour && !text.is_empty() { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }
}

/// Lays out `rows`. `align` has `<` or `>` for each column; a last column beyond it is not padded.
pub fn columns(align: &str, rows: &[Vec<String>]) -> String {
    let width = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..align.len()).map(|column| width(column).unwrap_or(0)).collect();
    let mut text = String::new();
    for row in rows {
        let cells = row.iter().enumerate().map(|(column, cell)| match align.as_bytes().get(column) {
            Some(b'<') => format!("{cell:<0$}", widths[column].min(200)),
            Some(_) => format!("{cell:>0$}", widths[column].min(200)),
            None => cell.clone(),
        });
        text += cells.collect::<Vec<_>>().join("  ").trim_end();
        text.push('\n');
    }
    text
}

pub fn header(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}

/// An estimate has few digits worth showing: 950, 12.3K, 4.0M.
pub fn short(number: impl Into<i128>) -> String {
    let number = number.into();
    match number.unsigned_abs() {
        0..10_000 => number.to_string(),
        10_000..999_950 => format!("{:.1}K", number as f64 / 1e3),
        999_950..999_950_000 => format!("{:.1}M", number as f64 / 1e6),
        _ => format!("{:.1}G", number as f64 / 1e9),
    }
}

/// `1 recall`, `2 recalls`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_shortened_without_a_thousand_k() {
        assert_eq!([9_999, 12_340, 999_960, -45_000].map(short), ["9999", "12.3K", "1.0M", "-45.0K"]);
    }

    #[test]
    fn columns_line_up() {
        assert_eq!(
            columns("<>", &[header(&["é", "1", "x"]), header(&["abc", "22", ""])]),
            "é     1  x\nabc  22\n"
        );
    }
}
