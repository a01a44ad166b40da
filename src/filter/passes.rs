//! The names of passing tests that `-v` asked for. A long list goes on in `rtk recall`, since it would
//! outweigh the failures.

use super::{Line, Output};

const MOST_NAMED: u64 = 12;

#[derive(Default)]
pub struct Passes {
    seen: u64,
    hidden: u64,
    last_hidden: u64,
    is_fragment: bool,
}

impl Passes {
    pub fn be_fragment(&mut self) {
        self.is_fragment = true;
    }

    /// Whether the line that names this test has been left to recall.
    pub fn hides(&mut self, line: Line, out: &mut dyn Output) -> bool {
        self.seen += 1;
        let is_hidden = self.seen > MOST_NAMED && out.hide(line.number);
        if is_hidden {
            (self.hidden, self.last_hidden) = (self.hidden + 1, line.number);
        }
        is_hidden
    }

    /// Without this, a test that is not named would seem not to have run.
    pub fn finish(&mut self, out: &mut dyn Output) {
        self.seen = 0;
        if let hidden @ 1.. = std::mem::take(&mut self.hidden) {
            let count = if self.is_fragment { String::new() } else { format!(": {hidden}") };
            out.keep(Line::new(format!("[passing tests not named{count}]").as_bytes(), self.last_hidden));
        }
    }
}
