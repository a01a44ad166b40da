//! psql's aligned tables, without their padding. A table with a `|` in a value keeps it, since only the
//! alignment tells that bar from a border.

use crate::filter::{Held, Line, Output, Recogniser};
use crate::pattern;

const MOST_HELD: usize = 2000;

#[derive(Default)]
pub struct PsqlTable {
    /// The line before, which is a heading if a rule follows.
    heading: Option<Held>,
    table: Option<Table>,
}

struct Table {
    /// The heading and its rule.
    top: [Held; 2],
    /// The offsets of the borders between columns.
    borders: Vec<usize>,
    rows: Vec<Held>,
    shown: Option<Layout>,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Squeezed,
    Aligned,
}

impl Table {
    /// A row with a wide character or a value of several lines is left as it is.
    fn squeezed(&self, row: &[u8]) -> Option<Vec<u8>> {
        let fits = |&at: &usize| row.get(at - 1..=at) == Some(b" |");
        if !row.is_ascii() || !self.borders.iter().all(fits) {
            return None;
        }
        let (mut squeezed, mut start) = (Vec::new(), 0);
        for &border in &self.borders {
            squeezed.extend([row[start..border].trim_ascii_end(), b" |"].concat());
            start = border + 1;
        }
        squeezed.extend(row[start..].trim_ascii_end());
        Some(squeezed).filter(|squeezed| squeezed.len() <= row.len())
    }

    /// A bar that comes after squeezed rows have gone out brings the aligned heading back.
    fn write(&mut self, out: &mut dyn Output) {
        let has_bar = |row: &Held| memchr::memchr_iter(b'|', &row.text).count() > self.borders.len();
        let needs_alignment =
            self.shown == Some(Layout::Aligned) || self.top.iter().chain(&self.rows).any(has_bar);
        let names = self.squeezed(&self.top[0].text).filter(|_| !needs_alignment);
        let layout = if names.is_some() { Layout::Squeezed } else { Layout::Aligned };
        if self.shown.replace(layout) != Some(layout) {
            match &names {
                // Names are centred.
                Some(names) => {
                    out.keep(self.top[0].line().with(&pattern!(r"(^|\|) +").replace_all(names, b"$1 ")))
                }
                None => self.top.iter().for_each(|held| out.keep(held.line())),
            }
        }
        for row in std::mem::take(&mut self.rows) {
            let squeezed = self.squeezed(&row.text).filter(|_| layout == Layout::Squeezed);
            out.keep(row.line().with(squeezed.as_ref().unwrap_or(&row.text)));
        }
    }
}

impl Recogniser for PsqlTable {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        if let Some(table) = &mut self.table {
            table.rows.push(line.hold());
            if line.text.is_empty() || table.rows.len() >= MOST_HELD {
                table.write(out);
            }
            self.table.take_if(|_| line.text.is_empty());
        } else if let Some(heading) =
            self.heading.take_if(|_| pattern!(r"^-{2,}(\+-{2,})+$").is_match(line.text))
        {
            let borders = memchr::memchr_iter(b'+', line.text).collect();
            self.table = Some(Table { top: [heading, line.hold()], borders, rows: Vec::new(), shown: None });
        } else {
            self.flush(true, out);
            if line.text.contains(&b'|') { self.heading = Some(line.hold()) } else { out.keep(line) }
        }
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.heading.take().inspect(|heading| out.keep(heading.line()));
        self.table.iter_mut().for_each(|table| table.write(out));
    }
}
