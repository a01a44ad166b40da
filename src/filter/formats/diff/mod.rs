//! Unified diffs: one line names each file, and every changed line stays but those of a lock file.

mod hunk;

use hunk::Hunk;

use crate::filter::{Held, Line, Output, Recogniser};

/// A longer hunk goes out as it is.
const MOST_HELD: usize = 2000;
/// A lock file's diff is shown if it is no longer than this.
const SMALL_LOCK_DIFF: usize = 24;

const LOCK_FILES: &[&str] = &[
    "Cargo.lock",
    "Gemfile.lock",
    "Pipfile.lock",
    "bun.lock",
    "composer.lock",
    "deno.lock",
    "flake.lock",
    "go.sum",
    "mix.lock",
    "npm-shrinkwrap.json",
    "package-lock.json",
    "pdm.lock",
    "pnpm-lock.yaml",
    "poetry.lock",
    "pubspec.lock",
    "uv.lock",
    "yarn.lock",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    Trimmed,
    /// The user has asked for an amount.
    Whole,
}

/// The lines of a lock file's diff while they are few, and then only their count.
#[derive(Default)]
struct Lock {
    held: Vec<Held>,
    is_hidden: bool,
    changes: [u64; 2],
    first: u64,
}

pub struct Diff {
    context: Context,
    /// Between `diff --git` and the first hunk, when the file has one name.
    in_header: bool,
    hunk: Option<Hunk>,
    /// The line before was cut, so a remark on it must go too.
    follows_cut: bool,
    lock: Option<Lock>,
    is_fragment: bool,
}

impl Diff {
    pub fn new(context: Context) -> Self {
        Self { context, in_header: false, hunk: None, follows_cut: false, lock: None, is_fragment: false }
    }

    pub fn is_in_hunk(&self) -> bool {
        self.hunk.is_some()
    }

    fn start_file(&mut self, line: Line, names: &[u8], out: &mut dyn Output) {
        let (old, new) = names.split_at(names.len() / 2);
        let path = old.strip_prefix(b"a/").filter(|&path| new.strip_prefix(b" b/") == Some(path));
        self.in_header = path.is_some();
        out.section(line.with(path.unwrap_or(names)));
        let Some(path) = path else { return out.keep(line) };
        out.keep(line.with(&[b"diff ", path].concat()));
        let name = path.rsplit(|&byte| byte == b'/').next();
        self.lock = LOCK_FILES.iter().any(|lock| name == Some(lock.as_bytes())).then(Lock::default);
    }

    fn in_hunk(&mut self, line: Line, out: &mut dyn Output) -> Option<()> {
        let hunk = self.hunk.as_mut()?;
        let taken = match line.text.first() {
            Some(b' ') | None => [1, 1],
            Some(b'-') => [1, 0],
            Some(b'+') => [0, 1],
            Some(b'\\') => [0, 0],
            _ => return None,
        };
        hunk.left = [hunk.left[0].checked_sub(taken[0])?, hunk.left[1].checked_sub(taken[1])?];
        match (&mut self.lock, &mut hunk.held) {
            (Some(lock), _) => lock.take(line, out),
            (None, Some(held)) => held.push(line.hold()),
            (None, None) => out.keep(line),
        }
        if hunk.left == [0, 0] {
            self.follows_cut = self.hunk.take()?.close(self.context, out);
        } else if hunk.held.as_ref().is_some_and(|held| held.len() > MOST_HELD) {
            hunk.release(out);
        }
        Some(())
    }
}

impl Lock {
    fn take(&mut self, line: Line, out: &mut dyn Output) {
        self.first = if self.first == 0 { line.number } else { self.first };
        if let Some(side) = b"+-".iter().position(|sign| line.text.first() == Some(sign)) {
            self.changes[side] += 1;
        }
        self.held.push(line.hold());
        if self.is_hidden || self.held.len() > SMALL_LOCK_DIFF {
            self.is_hidden = out.hide(self.held[0].number);
            self.held.drain(..).skip(self.is_hidden.into()).for_each(|held| out.cut(held.line()));
        }
    }

    fn release(&mut self, is_fragment: bool, out: &mut dyn Output) {
        let Self { held, is_hidden, changes: [added, removed], first } = std::mem::take(self);
        held.iter().for_each(|held| out.keep(held.line()));
        if is_hidden {
            let count = if is_fragment { String::new() } else { format!(" +{added} -{removed} lines,") };
            out.keep(Line::new(format!("[lock file:{count} not shown]").as_bytes(), first));
        }
    }
}

impl Recogniser for Diff {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        if std::mem::take(&mut self.follows_cut) && line.text.starts_with(b"\\ ") {
            return out.cut(line);
        }
        if self.in_hunk(line, out).is_some() {
            return;
        }
        self.hunk.take().iter_mut().for_each(|broken| broken.release(out));
        let starts = |start: &str| line.text.starts_with(start.as_bytes());
        if let Some(hunk) = Hunk::parse(line.text) {
            self.in_header = false;
            self.hunk.insert(hunk).held = self.lock.is_none().then(|| vec![line.hold()]);
            self.lock.iter_mut().for_each(|lock| lock.take(line, out));
        } else if self.in_header && starts("index ") && line.text.ends_with(b" 120000") {
            // Nothing else says that the lines are a symbolic link's target.
            out.keep(line);
        } else if self.in_header && (starts("index ") || starts("--- ") || starts("+++ ")) {
        } else if self.in_header && (starts("new file mode ") || starts("deleted file mode ")) {
            out.keep(line.with(line.text.strip_suffix(b" mode 100644").unwrap_or(line.text)));
        } else if self.in_header && (starts("old mode ") || starts("new mode ")) {
            out.keep(line);
        } else {
            self.finish(false, out);
            match line.text.strip_prefix(b"diff --git ") {
                Some(names) => self.start_file(line, names, out),
                None => out.keep(line),
            }
        }
    }

    fn be_fragment(&mut self) {
        self.is_fragment = true;
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.hunk.iter_mut().for_each(|hunk| hunk.release(out));
        self.lock.iter_mut().for_each(|lock| lock.release(self.is_fragment, out));
    }

    fn finish(&mut self, _failed: bool, out: &mut dyn Output) {
        self.flush(true, out);
        *self = Self { is_fragment: self.is_fragment, ..Self::new(self.context) };
    }
}
