//! `git log` and `git show`: `HASH DATE AUTHOR: SUBJECT`, then the message's body and any diff.

use super::diff::{Context, Diff};
use crate::filter::{Held, Line, Output, Recogniser};

/// Enough to be unique among a hundred thousand commits.
const SHORT_HASH: usize = 9;
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

#[derive(Default, PartialEq)]
enum State {
    #[default]
    Start,
    /// An annotated tag, which comes before its commit.
    Tag,
    /// Not a history: `git show` may be printing a file, in which nothing is to change.
    Other,
    Header,
    Message,
    Changes,
}

pub struct GitLog {
    state: State,
    header: Vec<Held>,
    diff: Diff,
}

impl GitLog {
    pub fn new(context: Context) -> Self {
        Self { state: State::default(), header: Vec::new(), diff: Diff::new(context) }
    }

    /// The header as the start of one line.
    fn summary(&self) -> Option<String> {
        let lines: Vec<&str> =
            self.header.iter().map(|held| str::from_utf8(&held.text).ok()).collect::<Option<_>>()?;
        let (commit, merge, author, date) = match lines[..] {
            [commit, author, date, ""] => (commit, None, author, date),
            [commit, merge, author, date, ""] => (commit, Some(merge.strip_prefix("Merge: ")?), author, date),
            _ => return None,
        };
        let commit = commit.strip_prefix("commit ")?;
        let names = commit.trim_start_matches(|c: char| c.is_ascii_hexdigit());
        let merge = merge.map_or(String::new(), |parents| format!(" (merge {parents})"));
        let author = author.strip_prefix("Author: ")?.rsplit_once(" <")?.0;
        Some(format!(
            "{}{names}{merge} {} {author}: ",
            &commit[..SHORT_HASH],
            day(date.strip_prefix("Date:")?.trim())
        ))
    }

    fn release(&mut self, out: &mut dyn Output) {
        self.header.drain(..).for_each(|held| out.keep(held.line()));
    }

    fn in_header(&mut self, line: Line, out: &mut dyn Output) {
        let subject = line.text.strip_prefix(b"    ");
        if subject.is_none()
            && self.header.len() < 5
            && self.header.last().is_some_and(|last| !last.text.is_empty())
        {
            return self.header.push(line.hold());
        }
        match subject.zip(self.summary()) {
            // The full hash, the address and the time of day can be recalled.
            Some((subject, summary))
                if self.header.iter().all(|held| held.text.is_empty() || out.hide(held.number)) =>
            {
                out.keep(self.header[0].line().with(&[summary.as_bytes(), subject].concat()));
                self.header.clear();
                self.state = State::Message;
            }
            _ => {
                self.release(out);
                self.state = State::Changes;
                self.diff.line(line, out);
            }
        }
    }
}

/// `2024-03-09` for git's default format. A format that the user chose stays.
fn day(date: &str) -> String {
    if let [_, month, day, _, year, _] = date.split(' ').collect::<Vec<_>>()[..]
        && let Some(month) = MONTHS.iter().position(|name| *name == month)
    {
        return format!("{year}-{:02}-{day:0>2}", month + 1);
    }
    date.to_owned()
}

fn hash_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_hexdigit()).count()
}

impl Recogniser for GitLog {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let starts_commit = line.text.strip_prefix(b"commit ").is_some_and(|rest| hash_length(rest) >= 40);
        if starts_commit && self.state != State::Other {
            self.finish(false, out);
            self.header.push(line.hold());
            self.state = State::Header;
            return;
        }
        match self.state {
            State::Header => self.in_header(line, out),
            State::Message if line.is_blank() => {}
            State::Message if line.text.starts_with(b"    ") => out.keep(line.with(&line.text[2..])),
            State::Changes if line.text.is_empty() && !self.diff.is_in_hunk() => {}
            State::Message | State::Changes => {
                self.state = State::Changes;
                self.diff.line(line, out);
            }
            State::Tag | State::Other => out.keep(line),
            State::Start => {
                let length = hash_length(line.text);
                self.state = match line.text {
                    text if length >= 7 && text.get(length) == Some(&b' ') => State::Changes,
                    text if text.starts_with(b"tag ") => State::Tag,
                    text if text.starts_with(b"warning: ") => State::Start,
                    _ => State::Other,
                };
                out.keep(line);
            }
        }
    }

    fn be_fragment(&mut self) {
        self.diff.be_fragment();
    }

    fn flush(&mut self, quiet: bool, out: &mut dyn Output) {
        self.release(out);
        self.diff.flush(quiet, out);
    }

    fn finish(&mut self, failed: bool, out: &mut dyn Output) {
        self.release(out);
        self.diff.finish(failed, out);
    }
}
