//! `gh run view --log` starts every line with the job, the step and the time. The first two become a heading.

use crate::filter::{Line, Output, Recogniser};
use crate::pattern;

#[derive(Default)]
pub struct ActionsPrefix {
    step: Vec<u8>,
    last_line: u64,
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
        let prefix = pattern!(r"^([^\t]+\t[^\t]+)\t(?:\xEF\xBB\xBF)?(\d{4}-\d\d-\d\dT[\d:.]+Z ?)?");
        self.last_line = line.number;
        let Some(found) = prefix.captures(line.text) else {
            self.end_heading(out);
            return out.keep(line);
        };
        let (step, text) = (&found[1], &line.text[found[0].len()..]);
        if step != self.step {
            // Only the later lines of a message come without a time.
            if found.get(2).is_none() {
                return out.keep(line);
            }
            self.step = step.to_vec();
            out.keep(line.with(&[b"== ", step].concat()));
        }
        // gh prints an escape character as `^[`.
        out.keep(line.with(&pattern!(r"\^\[\[[\d;]*m").replace_all(text, b"")));
    }

    fn finish(&mut self, _failed: bool, out: &mut dyn Output) {
        self.end_heading(out);
    }
}
