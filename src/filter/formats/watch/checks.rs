//! `gh pr checks`: a check that failed keeps its line, and the others share rows. A watch then gives those that changed.

use std::collections::BTreeMap;

use super::{MOST_REMEMBERED, Repeated, tell_gone};
use crate::filter::{Held, Line, Output, Recogniser};
use crate::pattern;

const LONGEST_ROW: usize = 1000;

struct Check {
    state: Vec<u8>,
    description: Vec<u8>,
    /// The last table that listed it.
    table: u64,
}

#[derive(Default)]
pub struct Checks {
    /// By name and address.
    known: BTreeMap<(Vec<u8>, Vec<u8>), Check>,
    table: u64,
    /// How many tables have come since the last `Refreshing`. The final one is printed twice without it.
    unannounced: u64,
    /// Something else stood in the table, which may be incomplete.
    is_torn: bool,
    /// Each with its label.
    rows: Vec<(Vec<u8>, Held)>,
    repeated: Repeated,
    last_line: u64,
    is_fragment: bool,
}

impl Checks {
    fn join(&mut self, label: Vec<u8>, name: &[u8], description: &[u8], line: Line) {
        // One item must not read as two.
        let quote: &[u8] = if memchr::memmem::find(name, b", ").is_some() { b"\"" } else { b"" };
        let remark = if description.is_empty() { Vec::new() } else { [b" [", description, b"]"].concat() };
        let item = [quote, name, quote, &remark].concat();
        match self.rows.iter_mut().find(|(own, row)| *own == label && row.text.len() < LONGEST_ROW) {
            Some((_, row)) => row.text.extend([b", ", &item[..]].concat()),
            None => self.rows.push((label.clone(), line.with(&[label, item].concat()).hold())),
        }
    }

    fn end_table(&mut self, line: Line, out: &mut dyn Output) {
        self.flush(true, out);
        let oldest = self.table - self.unannounced.min(1);
        if !std::mem::take(&mut self.is_torn) {
            let gone: Vec<_> = self.known.extract_if(.., |_, check| check.table < oldest).collect();
            // A check that runs again has a new address.
            let gone = gone.iter().map(|((name, _), _)| name);
            gone.filter(|&name| !self.known.keys().any(|(own, _)| own == name))
                .for_each(|name| tell_gone(name, line, out));
        }
        (self.table, self.unannounced) = (self.table + 1, 0);
    }

    fn verdict(&self) -> Vec<u8> {
        let mut by_state: BTreeMap<&[u8], Vec<&[u8]>> = BTreeMap::new();
        self.known.iter().for_each(|((name, _), check)| by_state.entry(&check.state).or_default().push(name));
        let parts = by_state.iter().map(|(&state, names)| {
            let is_fine = matches!(state, b"pass" | b"skipping");
            let named =
                if is_fine { Vec::new() } else { [b" (", &names.join(&b", "[..])[..], b")"].concat() };
            [format!("{} ", names.len()).as_bytes(), state, &named].concat()
        });
        [b"[checks at the end: ", &parts.collect::<Vec<_>>().join(&b", "[..])[..], b"]"].concat()
    }
}

impl Recogniser for Checks {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        self.last_line = line.number;
        let shape = pattern!(r"^([^\t]+)\t(pass|fail|pending|skipping|cancel)\t[^\t]*\t([^\t]*)\t?([^\t]*)$");
        let Some((_, [name, state, address, description])) = shape.captures(line.text).map(|it| it.extract())
        else {
            if line.text.starts_with(b"Refreshing checks status every ") {
                self.end_table(line, out);
                return if self.known.is_empty() { out.cut(line) } else { self.repeated.cut(line, out) };
            }
            if line.is_blank() && self.table > 0 {
                return;
            }
            self.is_torn = true;
            self.flush(true, out);
            return out.keep(line);
        };
        let key = (name.to_vec(), address.to_vec());
        // Two checks may share a name, if they have no address.
        if self.table > 0
            && !address.is_empty()
            && self.known.get(&key).is_some_and(|it| it.table == self.table)
        {
            self.flush(true, out);
            (self.table, self.unannounced) = (self.table + 1, self.unannounced + 1);
        }
        let is_repeat = self.table > 0
            && self.known.get(&key).is_some_and(|it| it.state == state && it.description == description);
        if self.known.len() < MOST_REMEMBERED || self.known.contains_key(&key) {
            self.known.insert(
                key,
                Check { state: state.to_vec(), description: description.to_vec(), table: self.table },
            );
        } else {
            self.flush(true, out);
        }
        if is_repeat {
            self.repeated.cut(line, out);
        } else if matches!(state, b"fail" | b"cancel") || !out.hide_as("original", line.number) {
            out.keep(line);
        } else {
            // The run is what the model would watch or view next.
            let run = pattern!(r"/actions/runs/(\d+)").captures(address).filter(|_| state == b"pending");
            let run = run.map_or(Vec::new(), |found| [b" in run ", &found[1]].concat());
            self.join([state, &run, b": "].concat(), name, description, line);
        }
    }

    fn be_fragment(&mut self) {
        self.is_fragment = true;
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.rows.drain(..).for_each(|(_, row)| out.keep(row.line()));
    }

    fn finish(&mut self, _failed: bool, out: &mut dyn Output) {
        self.flush(true, out);
        if self.unannounced > 0 && !self.is_fragment && !self.is_torn {
            let end = Line::new(b"", self.last_line);
            self.end_table(end, out);
            out.keep(end.with(&self.verdict()));
        }
    }
}
