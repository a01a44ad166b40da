//! Matches as OpenCode's grep tool sets them out: `PATH:`, then `  Line 4: TEXT` and a blank line for each.

use super::lines;
use crate::pattern;

/// The same matches as `PATH:4:TEXT`. `None` if any line is of another shape.
pub fn as_grep_prints(text: &[u8]) -> Option<Vec<u8>> {
    let (mut plain, mut path) = (Vec::new(), None);
    let mut rest = lines(text).into_iter().filter(|line| *line != b"\n").peekable();
    while let Some(line) = rest.next() {
        if let Some(found) = pattern!(r"^  Line (\d+): ").captures(line) {
            plain.extend([path?, &found[1], b":", &line[found[0].len()..]].concat());
        } else if path.is_none() && line.starts_with(b"Found ") {
            plain.extend(line);
        } else {
            rest.peek().filter(|next| next.starts_with(b"  Line "))?;
            path = Some(line.strip_suffix(b"\n").filter(|line| line.ends_with(b":"))?);
        }
    }
    path.map(|_| plain)
}
