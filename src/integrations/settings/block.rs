//! rtk's part of a text file: the lines between two markers.

use std::ops::Range;

use super::Edited;
use crate::files::Fault;

#[derive(Clone, Copy)]
pub struct Markers {
    pub begin: &'static str,
    pub end: &'static str,
}

impl Markers {
    /// For shell, `.env` and other files whose comments start with `#`.
    pub const HASH: Self = Self { begin: "# >>> rtk >>>", end: "# <<< rtk <<<" };
    pub const MARKDOWN: Self =
        Self { begin: "<!-- rtk-instructions v2 -->", end: "<!-- /rtk-instructions -->" };

    /// What stands between the markers.
    pub fn body(self, text: &str) -> Option<&str> {
        let block = &text[self.find(text).ok()?.into_iter().next()?];
        Some(&block[block.find('\n')? + 1..block.rfind(self.end)?])
    }

    /// Replaces the block where it stands, or appends it after a blank line.
    pub fn set(self, text: &str, body: &str) -> Edited<String> {
        let block = format!("{}\n{}\n{}\n", self.begin, body.trim_end_matches('\n'), self.end);
        let Some(first) = self.find(text)?.into_iter().next() else {
            let gap = match text {
                "" => "",
                _ if text.ends_with('\n') => "\n",
                _ => "\n\n",
            };
            return Ok(format!("{text}{gap}{block}"));
        };
        Ok(format!("{}{block}{}", &text[..first.start], self.remove(&text[first.end..])?))
    }

    pub fn remove(self, text: &str) -> Edited<String> {
        let mut text = text.to_owned();
        for mut block in self.find(&text)?.into_iter().rev() {
            if text[..block.start].ends_with("\n\n") {
                block.start -= 1;
            }
            text.replace_range(block, "");
        }
        Ok(text)
    }

    /// A marker without its partner is refused: the text near it may be the user's.
    fn find(self, text: &str) -> Edited<Vec<Range<usize>>> {
        let unpaired = |at, found, missing| {
            Err(Fault::at_byte(text.as_bytes(), at, format!("`{found}` has no matching `{missing}`")))
        };
        let (mut blocks, mut open, mut offset) = (Vec::new(), None, 0);
        for line in text.split_inclusive('\n') {
            match open {
                None if line.trim() == self.begin => open = Some(offset),
                None if line.trim() == self.end => return unpaired(offset, self.end, self.begin),
                Some(_) if line.trim() == self.begin => break,
                Some(start) if line.trim() == self.end => {
                    blocks.push(start..offset + line.len());
                    open = None;
                }
                _ => {}
            }
            offset += line.len();
        }
        open.map_or(Ok(blocks), |start| unpaired(start, self.begin, self.end))
    }
}
