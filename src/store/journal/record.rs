//! One line of the journal. `docs/reference/journal.md` describes the format.

use std::io::Write;

/// Starts every record, as in RFC 7464, so that a torn write spoils no record but its own.
pub const START: u8 = 0x1e;
const VERSION: &str = "1";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A command that rtk ran and compacted.
    #[default]
    Call,
    /// The whole result of an agent's shell, which may hold what earlier records have counted.
    Result,
    /// The result of an agent's own tool for reading or searching.
    BuiltIn,
    Raw,
    Recall,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Call => "call",
            Kind::Result => "result",
            Kind::BuiltIn => "builtin",
            Kind::Raw => "raw",
            Kind::Recall => "recall",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record<'a> {
    /// Seconds since 1970.
    pub time: u64,
    pub kind: Kind,
    /// Empty when no agent was recognised.
    pub agent: &'a str,
    pub label: &'a str,
    pub raw_bytes: u64,
    pub shown_bytes: u64,
    /// Estimated, after the agent's own cut.
    pub raw_tokens: u64,
    pub shown_tokens: u64,
    pub millis: u64,
    pub status: u8,
    /// Eight bits of a hash of the arguments: enough to tell a re-run, too few to give one away.
    pub tag: u8,
    /// The same for calls whose output went into one answer to the model. Zero when unknown.
    pub answer: u32,
    pub project: &'a str,
}

/// A control character would break the line, or reach a terminal through `rtk gain`.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "?")
}

impl<'a> Record<'a> {
    pub fn line(&self) -> Vec<u8> {
        let Self {
            time, raw_bytes, shown_bytes, raw_tokens, shown_tokens, millis, status, tag, answer, ..
        } = self;
        let [agent, label, project] = [self.agent, self.label, self.project].map(printable);
        let kind = self.kind.name();
        let mut line = vec![START];
        let _ = writeln!(
            line,
            "{VERSION}\t{time}\t{kind}\t{agent}\t{label}\t{raw_bytes}\t{shown_bytes}\t{raw_tokens}\t\
             {shown_tokens}\t{millis}\t{status}\t{tag}\t{answer}\t{project}"
        );
        line
    }

    /// `line` has neither `START` nor its newline. Later releases may add fields at the end.
    pub fn parse(line: &'a str) -> Option<Self> {
        let mut start = 0;
        let mut ends = memchr::memchr_iter(b'\t', line.as_bytes()).chain([line.len()]);
        let mut field = || {
            let end = ends.next()?;
            line.get(std::mem::replace(&mut start, end + 1)..end)
        };
        // Sums of a million 32-bit numbers cannot overflow.
        let small = |text: &str| text.parse::<u32>().ok().map(u64::from);
        field().filter(|version| *version == VERSION)?;
        Some(Self {
            time: small(field()?)?,
            kind: match field()? {
                "call" => Kind::Call,
                "result" => Kind::Result,
                "builtin" => Kind::BuiltIn,
                "raw" => Kind::Raw,
                "recall" => Kind::Recall,
                _ => return None,
            },
            agent: field()?,
            label: field()?,
            raw_bytes: field()?.parse().ok()?,
            shown_bytes: field()?.parse().ok()?,
            raw_tokens: small(field()?)?,
            shown_tokens: small(field()?)?,
            millis: small(field()?)?,
            status: field()?.parse().ok()?,
            tag: field()?.parse().ok()?,
            answer: field()?.parse().ok()?,
            project: field()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = "1\t1766000000\tcall\tclaude\tgit status\t900\t300\t250\t90\t12\t0\t77\t5\t/src/shop";

    #[test]
    fn the_first_version_of_the_format_is_read_and_written() {
        let record = Record::parse(LINE).unwrap();
        assert_eq!((record.label, record.raw_tokens, record.project), ("git status", 250, "/src/shop"));
        assert_eq!(record.line(), format!("\x1e{LINE}\n").into_bytes());
        assert_eq!(Record::parse(&format!("{LINE}\tadded later")), Some(record));
        assert_eq!(Record::parse(&LINE.replacen('1', "2", 1)), None);
    }

    #[test]
    fn a_folder_name_cannot_add_a_field_or_a_line() {
        let line = Record { project: "/a\tb\n\x1ec", ..Record::default() }.line();
        assert!(line.ends_with(b"\t/a?b??c\n"));
    }
}
