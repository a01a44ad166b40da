//! Screens that are printed again and again: the first, and then what changed.

mod checks;
mod rows;
mod run;
mod screens;

pub use checks::Checks;
pub use rows::Rows;
pub use run::Run;
pub use screens::{Screens, is_redrawn};

use crate::filter::{Line, Output};

/// What a watch remembers at most. Lines past it are shown each time.
const MOST_REMEMBERED: usize = 5000;

/// Leaves repeats to `rtk recall`, and says so at the first, since a watch may never reach its end.
#[derive(Default)]
struct Repeated {
    is_told: bool,
}

impl Repeated {
    fn cut(&mut self, line: Line, out: &mut dyn Output) {
        if !out.hide(line.number) {
            out.keep(line);
        } else if !std::mem::replace(&mut self.is_told, true) {
            out.keep(line.with("[from here on, only changes]"));
        }
    }
}

fn tell_gone(text: &[u8], at: Line, out: &mut dyn Output) {
    out.keep(at.with(&[b"[no longer: ", text.trim_ascii(), b"]"].concat()));
}

/// The line less its padding, and less the ages and times of day that tick by themselves.
fn without_ages(text: &[u8]) -> Vec<u8> {
    // A bare `250m` in a table's middle is a quantity.
    let age = crate::pattern!(
        r"(?x) \b( \d\d?:\d\d(:\d\d(\.\d+)?)? | (\d+[dhm]\ ?)+\d+[hms] | \d+(\.\d+)?[dhs] | \d+m(\ ago|\s*$)
          | (([Aa]bout|[Ll]ess\ than)\ )?(\d+|an?)\ (second|minute|hour|day)s? )\b"
    );
    let text = age.replace_all(text.trim_ascii_end(), b"~");
    words(&text).collect::<Vec<_>>().join(&b' ')
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}
