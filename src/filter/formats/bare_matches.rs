//! `path:text` from a search without line numbers. Under a file's name each line keeps its colon, which
//! tells it from any other line.

use super::matches::drive_length;
use crate::filter::{Held, Line, Output, Recogniser};

#[derive(Default)]
pub struct BareMatches {
    path: Vec<u8>,
    /// The file's first line, until a second earns it a heading.
    first: Option<Held>,
}

/// The line may also be a single file's text, so only a plain path with a folder and an extension counts,
/// and not one that a position or a message follows.
pub fn path_of(text: &[u8]) -> Option<&[u8]> {
    let drive = drive_length(text);
    let shape = crate::pattern!(r#"^([^\s:"'`=(<]*[/\\][^\s:"'`=/\\]*\.[A-Za-z]\w*):(?:$|[^\d ]|  )"#);
    Some(&text[..drive + shape.captures(&text[drive..])?[1].len()])
}

impl Recogniser for BareMatches {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let is_own = !self.path.is_empty()
            && line.text.strip_prefix(&self.path[..]).is_some_and(|it| it.starts_with(b":"));
        if is_own {
            if let Some(first) = self.first.take() {
                out.keep(first.line().with(&self.path));
                out.keep(first.line().with(&first.text[self.path.len()..]));
            }
            return out.keep(line.with(&line.text[self.path.len()..]));
        }
        self.flush(true, out);
        let Some(path) = path_of(line.text) else { return out.keep(line) };
        out.section(line.with(path));
        (self.path, self.first) = (path.to_vec(), Some(line.hold()));
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.first.take().inspect(|first| out.keep(first.line()));
        self.path.clear();
    }
}
