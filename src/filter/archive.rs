//! Where cut output can be recalled from, as far as a filter needs to know.

/// Raw lines `first` to `last`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: u64,
    pub last: u64,
}

impl Span {
    pub fn line(number: u64) -> Self {
        Self { first: number, last: number }
    }

    pub fn length(self) -> u64 {
        self.last - self.first + 1
    }

    pub fn contains(self, number: u64) -> bool {
        (self.first..=self.last).contains(&number)
    }

    /// The least span that covers both.
    pub fn with(self, other: Option<Span>) -> Self {
        other.map_or(self, |other| Self {
            first: self.first.min(other.first),
            last: self.last.max(other.last),
        })
    }
}

pub trait Archive {
    /// Takes the next raw bytes. False if they could not be stored.
    fn append(&mut self, _raw: &[u8]) -> bool {
        true
    }

    /// The name to recall by. Asking for it keeps the entry. `None`: nothing may be cut.
    fn id(&mut self) -> Option<&str>;

    fn note_cut(&mut self, _lines: Span) {}

    /// Keeps a failure that would otherwise be past the entry's size limit.
    fn preserve(&mut self, _number: u64, _text: &[u8]) {}

    /// The lines that the size limit has pushed out so far.
    fn overflow(&self) -> Option<Span> {
        None
    }

    /// No mark names the entry after all.
    fn discard(&mut self) {}

    /// No more bytes will come.
    fn close(&mut self) {}
}

/// With it, nothing is cut.
pub struct NoArchive;

impl Archive for NoArchive {
    fn id(&mut self) -> Option<&str> {
        None
    }
}

/// Lets cuts happen and stores nothing: for estimates and tests.
pub struct Imagined;

impl Archive for Imagined {
    fn id(&mut self) -> Option<&str> {
        Some("00000000")
    }
}
