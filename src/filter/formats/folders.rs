//! Counts beside paths, as `wc` and `git diff --stat` print them: a folder that repeats is named once.

use crate::filter::layout::indent;
use crate::filter::{Held, Line, Output, Recogniser};

#[derive(Default)]
pub struct Folders {
    folder: Vec<u8>,
    /// The folder's first line, whole and without the folder, until a second one earns it a heading.
    first: Option<(Held, Vec<u8>)>,
    /// The number before the first line's path, if another came before it.
    last_count: Option<Vec<u8>>,
    /// A patch has begun, whose lines may look like anything.
    is_off: bool,
}

impl Recogniser for Folders {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        self.is_off |= line.text.starts_with(b"diff --");
        let shape = crate::pattern!(r"^ *((?:\d+ +)*)([^ ]+/)([^ /]+(?: \| .*)?)$");
        let parts = shape.captures(line.text).filter(|_| !self.is_off).map(|found| found.extract().1);
        let Some([counts, folder, rest]) =
            parts.filter(|[counts, _, rest]| counts.is_empty() == rest.contains(&b' '))
        else {
            self.flush(true, out);
            return out.keep(line);
        };
        let indent = &line.text[..indent(line.text)];
        let short = [indent, b"  ", counts, rest].concat();
        // In `12 2023 photos/a.jpg` and `15 2023 photos/b.jpg`, the year is part of the folder's name.
        let last_count = counts.split(|&byte| byte == b' ').filter(|it| !it.is_empty()).skip(1).last();
        let may_be_name =
            last_count.is_some() && self.first.is_some() && last_count == self.last_count.as_deref();
        if folder != self.folder || may_be_name {
            self.last_count = last_count.map(<[u8]>::to_vec);
            self.flush(true, out);
            (self.folder, self.first) = (folder.to_vec(), Some((line.hold(), short)));
            return;
        }
        if let Some((first, short)) = self.first.take() {
            out.keep(first.line().with(&[indent, folder].concat()));
            out.keep(first.line().with(&short));
        }
        out.keep(line.with(&short));
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.first.take().inspect(|(first, _)| out.keep(first.line()));
        self.folder.clear();
    }
}
