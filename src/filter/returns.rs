//! Lets recognisers read content whose lines all end in CRLF, as they do on Windows. Each line gets its
//! carriage return back, since that may be a file's own.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{Line, Output, Recogniser};

/// Each holds the number of the line up to which all have ended so.
struct Take(Arc<AtomicU64>);
struct Restore(Arc<AtomicU64>);

pub fn hide_from(stages: &mut Vec<Box<dyn Recogniser>>) {
    let last = Arc::new(AtomicU64::new(0));
    stages.insert(0, Box::new(Take(last.clone())));
    stages.push(Box::new(Restore(last)));
}

impl Recogniser for Take {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        match line.text.strip_suffix(b"\r") {
            Some(text) if line.number == self.0.load(Relaxed) + 1 => {
                self.0.store(line.number, Relaxed);
                out.keep(line.with(text));
            }
            _ => out.keep(line),
        }
    }
}

impl Recogniser for Restore {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        if (1..=self.0.load(Relaxed)).contains(&line.number) {
            out.keep(line.with(&[line.text, b"\r"].concat()));
        } else {
            out.keep(line);
        }
    }
}
