//! pytest names each failure twice: over its traceback, and with its path in the list at the end.
//! In a short report, the full name moves up and is said once. A long one keeps the list, which
//! survives the budget better than tracebacks do.

use crate::filter::{Held, Line, Output, Recogniser};

const SHORT_REPORT: usize = 120;
pub const SUMMARY: &[u8] = b"= short test summary info =";

#[derive(Default)]
pub struct NodeIds {
    /// The report, from its first heading on.
    held: Vec<Held>,
    is_long: bool,
    /// The list's heading, shown once a line stays under it. It ends what the last test printed.
    summary: Option<Held>,
}

impl NodeIds {
    fn add(&mut self, line: Line, out: &mut dyn Output) {
        if self.is_long || (self.held.is_empty() && !line.text.starts_with(b"_ ")) {
            out.keep(line);
        } else {
            self.held.push(line.hold());
        }
    }

    fn move_up(&mut self, text: &[u8]) -> Option<()> {
        let entry = crate::pattern!(r"^((?:FAILED|ERROR) ([^ ]+?)(?:::([^ ]+))?)(?: - (.*?)(?:\.\.\.)?)?$")
            .captures(text)?;
        let heading = match entry.get(3) {
            Some(test) if text.starts_with(b"FAILED") => {
                String::from_utf8_lossy(test.as_bytes()).replace("::", ".")
            }
            Some(_) => return None,
            None => format!("ERROR collecting {}", String::from_utf8_lossy(&entry[2])),
        };
        let heading = format!("_ {heading} _");
        // Tests of one name in several files come in the same order in both places.
        let at = self.held.iter().position(|held| held.text == heading.as_bytes())?;
        let message = entry.get(4).map_or(&[][..], |message| message.as_bytes());
        let mut section = self.held[at + 1..].iter().take_while(|held| !held.text.starts_with(b"_ "));
        section.find(|held| memchr::memmem::find(&held.text, message).is_some())?;
        self.held[at].text =
            if entry.get(3).is_some() { entry[1].to_vec() } else { heading[2..heading.len() - 2].into() };
        Some(())
    }
}

impl Recogniser for NodeIds {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        if line.text == SUMMARY {
            self.summary = Some(line.hold());
        } else if self.held.is_empty() || self.move_up(line.text).is_none() {
            let summary = self.summary.take().filter(|_| !matches!(line.text, [b'=' | b'!', b' ', ..]));
            summary.iter().map(Held::line).chain([line]).for_each(|line| self.add(line, out));
        }
        if self.held.len() > SHORT_REPORT {
            self.flush(true, out);
        }
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.is_long |= !self.held.is_empty();
        self.held.drain(..).for_each(|held| out.keep(held.line()));
    }
}
