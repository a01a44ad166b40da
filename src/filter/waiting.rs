//! The lines that rules keep back: headings until something shows under them, and a row of joined items.

use std::collections::HashSet;

use super::{Held, Line, Output};

const LONGEST_JOINED: usize = 400;
const MOST_HELD: usize = 64;
const MOST_UNCLOSED: usize = 1024;
/// How much deeper than its heading an item of an outline stands.
const STEP: usize = 2;

/// What ends the wait of a held line.
enum Tie {
    /// A line with the same key. An `idle` line tells of nothing that is under way.
    Key { key: Vec<u8>, idle: bool },
    /// A line that is indented no deeper. Until an item has stood under it, it may be a program's print.
    Indent { depth: usize, is_heading: bool },
}

struct Row {
    label: Vec<u8>,
    text: Held,
    /// The first line as it was, in case no second one comes.
    alone: Option<Held>,
}

#[derive(Default)]
pub struct Waiting {
    /// Older than every held line.
    row: Option<Row>,
    held: Vec<(Tie, Held)>,
    /// The keys of held lines that were shown, so that their ends are due.
    unclosed: HashSet<Vec<u8>>,
    /// A pause has shown a heading of an outline, and nothing stands under it yet.
    is_bare: bool,
}

impl Waiting {
    pub fn show(&mut self, line: Line, out: &mut dyn Output) {
        self.reach(line, out);
        self.release(out);
        out.keep(line);
    }

    pub fn hold(&mut self, key: Vec<u8>, idle: bool, line: Line, out: &mut dyn Output) {
        self.leave_outline(0, out);
        self.discard(&key);
        self.push(Tie::Key { key, idle }, line, out);
    }

    pub fn heading(&mut self, line: Line, out: &mut dyn Output) {
        self.reach(line, out);
        self.push(Tie::Indent { depth: depth(line), is_heading: false }, line, out);
    }

    /// The end of a held line goes or shows as that line did.
    pub fn close(&mut self, key: &[u8], line: Line, out: &mut dyn Output) {
        if !self.discard(key) && self.unclosed.remove(key) {
            self.show(line, out);
        }
    }

    /// Discards the line of this key, or all.
    pub fn forget(&mut self, key: Option<&[u8]>, out: &mut dyn Output) {
        if let Some(key) = key {
            self.discard(key);
            self.unclosed.remove(key);
        } else {
            self.leave_outline(0, out);
            self.held.clear();
            self.unclosed.clear();
            self.is_bare = false;
        }
    }

    /// Notes a line that is to be left out. False when a heading would be left with nothing under it.
    pub fn may_omit(&mut self, line: Line, out: &mut dyn Output) -> bool {
        if line.is_blank() {
            return true;
        }
        self.reach(line, out);
        let mut below = depth(line);
        for (tie, _) in self.held.iter_mut().rev() {
            match tie {
                Tie::Indent { depth, is_heading } if *depth + STEP == below => {
                    (*is_heading, below) = (true, *depth);
                }
                _ => break,
            }
        }
        !self.is_bare
    }

    pub fn join(&mut self, label: Vec<u8>, item: &[u8], line: Line, out: &mut dyn Output) {
        self.reach(line, out);
        // One item must not read as two.
        let quote: &[u8] = if memchr::memmem::find(item, b", ").is_some() { b"\"" } else { b"" };
        match &mut self.row {
            Some(row)
                if self.held.is_empty() && row.label == label && row.text.text.len() < LONGEST_JOINED =>
            {
                row.text.text.extend([b", ", quote, item, quote].concat());
                row.alone = None;
            }
            _ => {
                self.release(out);
                let text = [&label, quote, item, quote].concat();
                let alone = (quote.is_empty() && text.len() > line.text.len()).then(|| line.hold());
                self.row = Some(Row { label, text: Held::new(text, line.number), alone });
            }
        }
    }

    /// `stalled`: the tool has paused or failed, so what was under way matters.
    pub fn flush(&mut self, stalled: bool, out: &mut dyn Output) {
        self.release_row(out);
        match self.held.last() {
            None | Some((Tie::Key { idle: true, .. }, _)) => {}
            Some((tie, _)) if stalled => {
                let is_bare = matches!(tie, Tie::Indent { .. });
                self.release(out);
                self.is_bare = is_bare;
            }
            Some(_) => {}
        }
    }

    pub fn finish(&mut self, failed: bool, out: &mut dyn Output) {
        self.flush(failed, out);
        self.leave_outline(0, out);
    }

    fn push(&mut self, tie: Tie, line: Line, out: &mut dyn Output) {
        if self.held.len() >= MOST_HELD {
            self.release(out);
        }
        self.held.push((tie, line.hold()));
    }

    fn discard(&mut self, wanted: &[u8]) -> bool {
        let at = self.held.iter().position(|(tie, _)| matches!(tie, Tie::Key { key, .. } if key == wanted));
        at.map(|at| self.held.remove(at)).is_some()
    }

    /// A line at the margin is a print, and stands under whatever is open.
    fn reach(&mut self, line: Line, out: &mut dyn Output) {
        if depth(line) > 0 && !line.is_blank() {
            self.leave_outline(depth(line), out);
        }
    }

    fn leave_outline(&mut self, to: usize, out: &mut dyn Output) {
        while let Some((Tie::Indent { depth, is_heading }, held)) = self.held.last()
            && *depth >= to
        {
            if *is_heading {
                out.hide(held.number);
                self.held.pop();
            } else {
                self.release(out);
            }
        }
    }

    fn release(&mut self, out: &mut dyn Output) {
        self.release_row(out);
        self.is_bare = false;
        for (tie, held) in self.held.drain(..) {
            out.keep(held.line());
            if let Tie::Key { key, .. } = tie
                && self.unclosed.len() < MOST_UNCLOSED
            {
                self.unclosed.insert(key);
            }
        }
    }

    fn release_row(&mut self, out: &mut dyn Output) {
        if let Some(Row { text, alone, .. }) = self.row.take() {
            out.keep(alone.unwrap_or(text).line());
        }
    }
}

fn depth(line: Line) -> usize {
    line.text.iter().take_while(|&&byte| byte == b' ').count()
}
