//! rustc's and clippy's diagnostics, each led by `path:line:column:` as with `--message-format short`.
//!
//! An error keeps its excerpt. A warning keeps its words and the code that it proposes, and leaves
//! the excerpt to `rtk recall`.

use crate::filter::{Held, Line, Output, Recogniser};
use crate::pattern;

const MOST_REMOVED: usize = 50;

#[derive(Clone, Copy, Default, PartialEq)]
enum Inside {
    #[default]
    Nothing,
    Error,
    Warning,
    /// The code under a warning's `help:`.
    Proposal,
}

#[derive(Default)]
pub struct Rustc {
    /// A heading that waits for its location.
    heading: Option<Held>,
    inside: Inside,
    /// Lines that a proposal removes. They are shown if nothing takes their place.
    removed: Vec<Held>,
}

impl Rustc {
    fn in_warning(line: Line, out: &mut dyn Output) {
        if let Some(found) = pattern!(r"^ +\|[ |_]*(?:[-^]+ +)*[-^]* ?([^ |_^+~-].*)$").captures(line.text) {
            if !found[1].starts_with(b"help: if this is intentional, prefix it") {
                out.keep(line.with(&[b" ", &found[1]].concat()));
            }
        } else if pattern!(r"^ *\d* +[-+~|]( |$)|^\.\.\.").is_match(line.text) {
            out.cut(line);
        } else {
            out.keep(line.with(&[b" ", line.text.trim_ascii_start()].concat()));
        }
    }

    /// `None` for a line that is not proposed code.
    fn in_proposal(&mut self, line: Line, out: &mut dyn Output) -> Option<()> {
        let found = pattern!(r"^ *\d+ +([-+~|])( |$)|^\.\.\.|^ +\| +[-+~][-+~ ]*$").captures(line.text)?;
        match found.get(1).map(|sign| sign.as_bytes()) {
            Some(b"-") if self.removed.len() < MOST_REMOVED => self.removed.push(line.hold()),
            Some(b"+" | b"~") => {
                self.removed.drain(..).for_each(|held| out.cut(held.line()));
                out.keep(line);
            }
            _ => {
                self.flush(true, out);
                out.keep(line);
            }
        }
        Some(())
    }

    fn in_diagnostic(&mut self, line: Line, out: &mut dyn Output) {
        let boilerplate = pattern!(
            r"^ +\| *\^*$|^ += (note: `#\[(warn|deny)\(.*\)\]` .*(on by default|implied by .*)$|help: to override `-D |note: `-D .* implied by `-D warnings`$)"
        );
        if boilerplate.is_match(line.text) {
        } else if let Some(found) =
            pattern!(r"^ += help: for further information visit \S+#(\w+)$").captures(line.text)
        {
            out.keep(line.with(&[b" clippy::", &found[1]].concat()));
        } else if self.inside != Inside::Error {
            if !line.text.starts_with(b" ") {
                self.inside =
                    if line.text.starts_with(b"help: ") { Inside::Proposal } else { Inside::Warning };
            }
            Self::in_warning(line, out);
        } else {
            out.keep(line);
        }
    }
}

impl Recogniser for Rustc {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        if self.inside == Inside::Proposal {
            if self.in_proposal(line, out).is_some() {
                return;
            }
            self.flush(true, out);
        }
        if let Some(heading) = self.heading.take() {
            if let Some(place) = line.text.trim_ascii_start().strip_prefix(b"--> ") {
                self.inside =
                    if heading.text.starts_with(b"warning") { Inside::Warning } else { Inside::Error };
                return out.keep(heading.line().with(&[place, b": ", &heading.text].concat()));
            }
            out.keep(heading.line());
        }
        if [&b"error: "[..], b"error[", b"warning: ", b"warning["]
            .iter()
            .any(|start| line.text.starts_with(start))
        {
            (self.heading, self.inside) = (Some(line.hold()), Inside::Nothing);
        } else if self.inside == Inside::Nothing {
            out.keep(line);
        } else if line.text.is_empty() {
            self.inside = Inside::Nothing;
        } else if pattern!(r"^( *\d* +[-+~|=]( |$)| *(-->|:::) |\.\.\.|help: |note: )").is_match(line.text) {
            self.in_diagnostic(line, out);
        } else {
            out.keep(line);
        }
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.heading.take().into_iter().chain(self.removed.drain(..)).for_each(|held| out.keep(held.line()));
    }
}
