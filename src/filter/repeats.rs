//! Folds a run of one line into a count.

use super::{Held, Line, Output, Recogniser};

/// How the count begins.
pub const REPEATED: &str = "[repeated";

#[derive(Default)]
pub struct Repeats {
    last: Held,
    /// How often `last` has come again since it was shown, and the number of the first repeat.
    again: u64,
    first_repeat: u64,
}

impl Recogniser for Repeats {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        if line.text == self.last.text && !line.text.is_empty() {
            self.first_repeat = if self.again == 0 { line.number } else { self.first_repeat };
            self.again += 1;
            return;
        }
        self.flush(true, out);
        line.text.clone_into(&mut self.last.text);
        out.keep(line);
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        let (again, number) = (std::mem::take(&mut self.again), self.first_repeat);
        if again == 0 {
            return;
        }
        let count = format!("{REPEATED} {again} more times]");
        if again > 1 && again * (self.last.text.len() as u64 + 1) > 2 * count.len() as u64 {
            out.keep(Line::new(count.as_bytes(), number));
        } else {
            (0..again).for_each(|offset| out.keep(Line::new(&self.last.text, number + offset)));
        }
    }
}
