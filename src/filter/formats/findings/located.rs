//! Findings that begin `path:line: message`: gcc, clang, tsc, mypy, pyright, go vet and many more.

use super::batch::Batch;
use super::c_family::{self, Context};
use super::{Body, Finding, groups};
use crate::filter::layout::indent;
use crate::filter::{Held, Line, Output, Recogniser};
use crate::pattern;

/// A message needs a severity or a code, or stack frames and search results would count.
const FINDING: &str = r"(?x) ^(?:\ \ )? ([^\s:]+\.\w+ | /\S+/include/[^\s:]+ | [^\s:]*(?:Docker|Container)file)
    (:\d+(?::\d+)? | \(\d+,\d+\)) (?: : | \ -)? \ 
    ((?: (?:fatal\ )?error | warning | note | information | [A-Z]{1,5}\d{3,4} )\b.*) $";
const GO_FINDING: &str = r"^([^\s:]+\.go)(:\d+:\d+): (.+)$";

const GUTTER: &str = r"^ *(\d+|\+{3}|\.{3})? +\|( |\+|$)";
const CARETS: &str = r"^[ \t]*(\|[ \t]*)?[~^][~^ ]*$";
const PYLINT_HEADING: &str = r"^\*{13} Module \S+$";
/// A file's path, or a Go package.
const HEADING: &str = r"^(\S+\.pyi?|# \[?[\w./-]+\]?( \[\S+\])?)$";
const SUMMARY: &str = r"(?x) ^( Found\ \d+\ | \d+\ (errors?|issues?|warnings?)\b | g?make(\[\d+\])?:\ | ninja:\ 
    | \[(\ *\d+% | \d+/\d+)\]\  | Built\ target\  | FAIL(ED:\ |\t) | -{20,}$ | (\S*/)?(ar|ld|cc|gcc|g\+\+|c\+\+|clang|clang\+\+)\ )";

#[derive(Default)]
pub struct Located {
    batch: Batch,
    /// A line that the next will explain: source text if carets follow, a heading if its file does.
    undecided: Option<Held>,
    /// Lines since the last message, blank ones aside.
    since_finding: u64,
    c_context: Context,
    /// The source under the latest message is shown: that of a C error, outside the system's headers.
    shows_source: bool,
    /// Where the carets on the line before began. Clang puts a fix under them.
    caret_column: Option<usize>,
}

impl Recogniser for Located {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let (text, caret_column) = (line.text, self.caret_column.take());
        let indent = indent(text);
        let is_open = self.batch.open().is_some();
        self.since_finding += u64::from(!line.is_blank());
        if is_open && pattern!(CARETS).is_match(text) {
            // In a parallel build, another program's line can come between the source and its carets.
            let is_source =
                |held: &mut Held| self.since_finding == 2 || pattern!(r"^(  |\d+ )").is_match(&held.text);
            if let Some(source) = self.undecided.take_if(|held| !text.contains(&b'|') && is_source(held)) {
                self.excerpt(source.line(), out);
            }
            self.settle(out);
            self.caret_column = Some(indent).filter(|_| !text.contains(&b'|'));
            return self.batch.cut(line, out);
        }
        let found = groups::<3>(pattern!(FINDING), text).or_else(|| groups(pattern!(GO_FINDING), text));
        self.undecided.take_if(|heading| found.is_some_and(|[path, ..]| is_heading_of(&heading.text, path)));
        self.settle(out);
        let is_open = self.batch.open().is_some();
        if c_family::is_needless(text)
            || pattern!(PYLINT_HEADING).is_match(text)
            || (is_open && line.is_blank())
        {
            return;
        }
        if let Some(parts) = found {
            return self.finding(line, parts, out);
        }
        if self.c_context.takes(line) {
            return;
        }
        self.c_context.show_includes(&mut self.batch, out);
        if is_open && pattern!(GUTTER).is_match(text) {
            self.excerpt(line, out);
        } else if c_family::is_library_step(text) && out.hide(line.number) {
            self.batch.close();
        } else if c_family::is_compile_step(text) {
            self.batch.close();
            out.keep(line);
        } else if is_open && caret_column.is_some_and(|column| column > 4 && indent >= column) {
            self.excerpt(line, out);
        } else if pattern!(SUMMARY).is_match(text) {
            self.batch.close();
            self.batch.pass(line, out);
        } else if is_open || pattern!(HEADING).is_match(text) {
            self.undecided = Some(line.hold());
        } else {
            self.batch.pass(line, out);
        }
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.settle(out);
        self.c_context.show_includes(&mut self.batch, out);
        self.batch.write(out);
    }

    fn finish(&mut self, _failed: bool, out: &mut dyn Output) {
        self.settle(out);
        self.batch.close();
        self.flush(true, out);
    }
}

impl Located {
    fn finding(&mut self, line: Line, [path, position, message]: [&str; 3], out: &mut dyn Output) {
        self.since_finding = 0;
        let is_c = c_family::is_source(path);
        let is_error = |message: &str| message.starts_with("error") || message.starts_with("fatal");
        let owner = self.batch.open().filter(|_| message.starts_with("note:"));
        let is_same_place = owner.is_some_and(|it| it.path == path && it.position == position);
        let owner = owner.filter(|_| is_c || is_same_place);
        let (is_note, is_of_error) = (owner.is_some(), is_error(owner.map_or(message, |it| &it.message)));
        let is_surplus = self.c_context.is_surplus_note(path, message);
        self.shows_source =
            is_c && is_of_error && !is_same_place && !is_surplus && !c_family::is_library(path);
        // For an error in a header, they tell which file was being compiled.
        if is_error(message) {
            self.c_context.show_includes(&mut self.batch, out);
        }
        self.c_context.cut_includes(&mut self.batch, out);
        if is_surplus && is_note {
            self.batch.cut(line, out);
        } else if is_note && is_same_place {
            self.batch.add(Body::Note(line.with(&format!("  {message}")).hold()), out);
        } else if is_note {
            self.batch.add(Body::Note(line.hold()), out);
        } else {
            let finding = Finding::new(path, position, message, line.with(line.text.trim_ascii_start()));
            let is_repeat = self.c_context.repeats_header_warning(line.text);
            self.batch.push(Finding { is_repeat, ..finding }, out);
        }
    }

    fn excerpt(&mut self, line: Line, out: &mut dyn Output) {
        if self.shows_source && !pattern!(r"^[ |]*$").is_match(line.text) {
            self.batch.add(Body::Excerpt(line.hold()), out);
        } else {
            self.batch.cut(line, out);
        }
    }

    /// No carets came, so the undecided line is a note if it is indented.
    fn settle(&mut self, out: &mut dyn Output) {
        match self.undecided.take() {
            Some(held) if held.text.starts_with(b"  ") => self.batch.add(Body::Note(held), out),
            Some(held) => self.batch.pass(held.line(), out),
            None => {}
        }
    }
}

fn is_heading_of(heading: &[u8], path: &str) -> bool {
    pattern!(HEADING).is_match(heading)
        && if heading.starts_with(b"#") { path.ends_with(".go") } else { heading.ends_with(path.as_bytes()) }
}
