//! `Get-ChildItem`: without its table's head, colours and padding, it is set out as `ls -l` is.

use super::ls_long::{Detail, LongListing};
use crate::filter::{Line, Output, Recogniser};
use crate::text::colour::without_colour;

pub struct ChildItems(LongListing);

impl Default for ChildItems {
    fn default() -> Self {
        Self(LongListing::new(Detail::WhenFew))
    }
}

impl Recogniser for ChildItems {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let text = without_colour(line.text);
        let text = text.trim_ascii_end();
        let head = crate::pattern!(
            r"^$|^(Mode|UnixMode +User +Group) +LastWriteTime +(Length|Size) Name$|^-{4,8}( +-{4,13}){3,5}$"
        );
        if !head.is_match(text) {
            let is_folder = text.starts_with(b"    Directory: ");
            self.0.line(line.with(if is_folder { text.trim_ascii_start() } else { text }), out);
        }
    }

    fn be_fragment(&mut self) {
        self.0.be_fragment();
    }

    fn flush(&mut self, quiet: bool, out: &mut dyn Output) {
        self.0.flush(quiet, out);
    }
}
