//! Python's tracebacks: every frame of the user's code has its place, and those nearest the error their source too.
//! Libraries' frames are left to `rtk recall`, but for the one that raised.

use crate::filter::{Held, Line, Output, Recogniser};
use crate::pattern;

/// How many of the user's last frames keep their source. So does the first.
const WITH_SOURCE: usize = 3;
/// Less is cheaper than the mark that would stand for it.
const LEAST_CUT: usize = 200;
const MOST_HELD: usize = 1000;

struct Frame {
    place: Held,
    source: Vec<Held>,
    is_library: bool,
}

#[derive(Default)]
pub struct Traceback {
    is_inside: bool,
    frames: Vec<Frame>,
    is_done: bool,
}

impl Traceback {
    /// For each frame, whether its place and whether its source can go.
    fn spare(&self) -> Vec<(bool, bool)> {
        let own = self.frames.iter().filter(|frame| !frame.is_library).count();
        let mut nth = 0;
        let spare = self.frames.iter().zip(1..).map(|(frame, count)| {
            nth += usize::from(!frame.is_library);
            let is_passed_through = frame.is_library && count < self.frames.len();
            (
                is_passed_through,
                is_passed_through || (!frame.is_library && nth > 1 && nth + WITH_SOURCE <= own),
            )
        });
        spare.collect()
    }
}

impl Recogniser for Traceback {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let (text, has_room) = (line.text, self.frames.len() < MOST_HELD);
        if self.is_inside && has_room && text.starts_with(b"  File \"") {
            let library = pattern!(
                r#"^  File "(<frozen |[^"]*[/\\]((site|dist)-packages|lib(64)?/python\d[\d.]*|Lib)[/\\])"#
            );
            return self.frames.push(Frame {
                place: line.hold(),
                source: Vec::new(),
                is_library: library.is_match(text),
            });
        }
        if let Some(frame) =
            self.frames.last_mut().filter(|it| text.starts_with(b"    ") && it.source.len() < MOST_HELD)
        {
            // A syntax error has no function, and only its carets tell the place.
            let underlines = text.iter().all(|byte| b" ^~".contains(byte));
            if !underlines || memchr::memmem::find(&frame.place.text, b", in ").is_none() {
                frame.source.push(line.hold());
            }
            return;
        }
        self.flush(true, out);
        let starts = text == b"Traceback (most recent call last):";
        self.is_inside = starts || (self.is_inside && text.starts_with(b"  "));
        self.is_done = !self.is_inside;
        out.keep(line);
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        let spare = self.spare();
        let frames = std::mem::take(&mut self.frames);
        let cut = || {
            frames.iter().zip(&spare).flat_map(|(frame, &(place, source))| {
                place.then_some(&frame.place).into_iter().chain(frame.source.iter().filter(move |_| source))
            })
        };
        let is_cut = cut().map(|held| held.text.len()).sum::<usize>() >= LEAST_CUT
            && cut().all(|held| out.hide(held.number));
        let mut passed = 0;
        for (frame, &(place, source)) in frames.iter().zip(&spare) {
            if is_cut && place {
                passed += 1;
                continue;
            }
            if let count @ 1.. = std::mem::take(&mut passed) {
                out.keep(frame.place.line().with(&format!("  [library frames: {count}]")));
            }
            out.keep(frame.place.line());
            frame.source.iter().filter(|_| !(is_cut && source)).for_each(|held| out.keep(held.line()));
        }
    }

    fn is_done(&self) -> bool {
        self.is_done
    }
}
