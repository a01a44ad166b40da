//! The formats whose lines can be told from another command's, where both stand in one result.

use crate::filter::pattern;

pub struct Block {
    /// How the names of its recognisers begin.
    recogniser: &'static str,
    first: &'static str,
    /// Too many lines do no harm, since a recogniser keeps those that it does not know.
    further: &'static str,
}

static BLOCKS: [Block; 6] = [
    Block {
        recogniser: "diff",
        first: r"^diff \S|^ \S.* \| +(\d+|Bin)\b",
        further: r"^([-+ @\\]|$|(diff|index|new|old|deleted|rename|copy|similarity|dissimilarity|Binary) )",
    },
    Block {
        recogniser: "git-log",
        first: r"^commit [0-9a-f]{40}",
        further: r"^([-+ @\\]|$|(commit|Merge:|Author:|Date:|diff|index|new|old|deleted|rename|copy|similarity|Binary) )",
    },
    Block {
        recogniser: "git-status",
        first: r"^(On branch|HEAD detached) ",
        further: r"^(\t|  \(|$|Your branch |and have |Changes |Untracked files|Unmerged paths|No commits|no changes|nothing )",
    },
    Block {
        recogniser: "ls-long",
        first: r"^(total \d|[-dl][-r][-w][-xsS][-r][-w])",
        further: r"^[-dlcbps][-r][-w][-xsS]",
    },
    Block { recogniser: "matches", first: MATCH, further: MATCH },
    Block { recogniser: "paths", first: PATH, further: PATH },
];
const MATCH: &str = r"^(([A-Z]:)?[^\s:]+[:-])?\d[\d,]*[:-]|^--$";
const PATH: &str = r"^([A-Z]:)?[^\s:]*[/\\][^\s:]+$";

impl Block {
    pub fn of(recognisers: &[&str]) -> Option<&'static Self> {
        BLOCKS.iter().find(|block| recognisers.iter().any(|name| name.starts_with(block.recogniser)))
    }

    /// Its recognisers only lay out what a search found.
    pub fn keeps_every_line(&self) -> bool {
        [MATCH, PATH].contains(&self.first)
    }

    /// How many of `lines` it takes, if the first begins it.
    pub fn length(&self, lines: &[&[u8]]) -> Option<usize> {
        let [first, further] = [self.first, self.further].map(pattern::shared);
        let mut texts =
            lines.iter().map(|line| line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line));
        first.is_match(texts.next()?).then(|| 1 + texts.take_while(|text| further.is_match(text)).count())
    }
}
