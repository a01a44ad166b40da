//! A log of GitHub Actions starts every line with the time, and `gh run view --log` with the job and the step too.
//! Those two become a heading. No line goes, and a number that `grep -n` put first stays.

use crate::filter::{Line, Output, Recogniser};
use crate::pattern;

#[derive(Default)]
pub struct ActionsPrefix {
    step: Vec<u8>,
    last_line: u64,
    /// The text has headings already, so what looks like a prefix is a line's own.
    is_compact: bool,
}

/// Whether one of the first lines has such a prefix.
pub fn has_ci_prefixes(text: &[u8]) -> bool {
    pattern!(r"(?m)^(\d+[:-])?([^\t\n]+\t[^\t\n]+\t)?(\xEF\xBB\xBF)?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z ")
        .is_match(&text[..text.len().min(8192)])
}

impl ActionsPrefix {
    /// What follows is not the step's.
    fn end_heading(&mut self, out: &mut dyn Output) {
        if !std::mem::take(&mut self.step).is_empty() {
            out.keep(Line::new(b"== end", self.last_line));
        }
    }
}

impl Recogniser for ActionsPrefix {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let time_alone = pattern!(r"^(\d+[:-])??(?:\xEF\xBB\xBF)?\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z(?: |$)");
        let with_step =
            pattern!(r"^(\d+[:-])?([^\t]+\t[^\t]+)\t(?:\xEF\xBB\xBF)?(\d{4}-\d\d-\d\dT[\d:.]+Z ?)?");
        self.last_line = line.number;
        self.is_compact |=
            line.text.starts_with(b"== ") && line.text.contains(&b'\t') && self.step.is_empty();
        if self.is_compact {
            self.is_compact = line.text != b"== end";
            return out.keep(line);
        }
        // Other programs' logs have such times too, where they may matter.
        let alone = time_alone.captures(line.text).filter(|_| out.hide_as("original", line.number));
        let Some(found) = alone.or_else(|| with_step.captures(line.text)) else {
            if line.text != b"--" {
                self.end_heading(out);
            }
            return out.keep(line);
        };
        match found.get(2).map(|step| step.as_bytes()) {
            None => self.end_heading(out),
            Some(step) if step == self.step => {}
            // Only the later lines of a message come without a time.
            Some(_) if found.get(3).is_none() => return out.keep(line),
            Some(step) => {
                self.step = step.to_vec();
                out.keep(line.with(&[b"== ", step].concat()));
            }
        }
        // gh prints an escape character as `^[`.
        let text = pattern!(r"\^\[\[[\d;]*m").replace_all(&line.text[found[0].len()..], b"");
        out.keep(line.with(&[found.get(1).map_or(&[][..], |number| number.as_bytes()), &text].concat()));
    }

    fn finish(&mut self, _failed: bool, out: &mut dyn Output) {
        self.end_heading(out);
    }
}
