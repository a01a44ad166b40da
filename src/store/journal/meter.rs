//! The size of some output in bytes and estimated tokens, taken as it streams by.
//!
//! Bytes alone mislead: padding and rules of `=` are long and cheap, paths and hashes short and dear.
//! So the estimate counts the pieces at which a tokenizer splits text. No vocabulary is involved.

/// No agent shows more than this, so the rest of an output only adds to its length.
const SAMPLE: u64 = 64 * 1024;
/// Costs are in sixteenths of a token.
const TOKEN: u64 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Class {
    Lower,
    Upper,
    Digit,
    Blank,
    #[default]
    Newline,
    Symbol,
    NonAscii,
}

impl Class {
    /// `None` for a byte that continues a character.
    fn of(byte: u8) -> Option<Self> {
        Some(match byte {
            b'a'..=b'z' => Class::Lower,
            b'A'..=b'Z' => Class::Upper,
            b'0'..=b'9' => Class::Digit,
            b' ' | b'\t' => Class::Blank,
            b'\n' | b'\r' => Class::Newline,
            0x80..=0xbf => return None,
            0xc0.. => Class::NonAscii,
            _ => Class::Symbol,
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Meter {
    bytes: u64,
    cost: u64,
    newlines: u64,
    class: Class,
    /// How many characters of `class` came before the last one.
    run: u32,
    last: u8,
}

impl Meter {
    pub fn of(bytes: &[u8]) -> Self {
        let mut meter = Self::default();
        meter.feed(bytes);
        meter
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        let room = SAMPLE.saturating_sub(self.bytes) as usize;
        bytes.iter().take(room).for_each(|&byte| self.step(byte));
        self.bytes += bytes.len() as u64;
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn tokens(&self) -> u64 {
        self.tokens_in(self.bytes)
    }

    /// The estimated tokens in `bytes` bytes of this output.
    pub fn tokens_in(&self, bytes: u64) -> u64 {
        (self.cost * bytes).div_ceil(self.sampled().max(1) * TOKEN)
    }

    /// About how many bytes `lines` lines of this output take.
    pub fn bytes_in(&self, lines: u64) -> u64 {
        (self.sampled() * lines).checked_div(self.newlines).unwrap_or(u64::MAX)
    }

    fn sampled(&self) -> u64 {
        self.bytes.min(SAMPLE)
    }

    fn step(&mut self, byte: u8) {
        use Class::*;
        let Some(class) = Class::of(byte) else { return };
        let run = if class == self.class { self.run + 1 } else { 0 };
        self.cost += match (self.class, class) {
            (Upper, Upper) => 3,
            (Lower, Lower) if run >= 6 => 4,
            (Lower | Upper, Lower) => 0,
            // A lone symbol mostly joins the word after it: `/src`, `.py`.
            (Symbol, Lower | Upper) if self.run == 0 => 4,
            // A blank joins a word but not a number, and numbers go in threes.
            (Blank, Digit) => 2 * TOKEN,
            (Digit, Digit) if run % 3 != 0 => 0,
            (_, Blank) if run != 1 => 0,
            (Symbol | Newline, Newline) => 0,
            (Symbol, Symbol) if byte == self.last => 1,
            (Symbol, Symbol) => 5,
            (NonAscii, NonAscii) => 10,
            _ => TOKEN,
        };
        self.newlines += u64::from(byte == b'\n');
        (self.class, self.run, self.last) = (class, run, byte);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(text: &str) -> u64 {
        Meter::of(text.as_bytes()).tokens_in(text.len() as u64)
    }

    #[test]
    fn words_numbers_and_line_ends_are_pieces() {
        assert_eq!(tokens(""), 0);
        assert_eq!(tokens("the test has passed\n"), 5);
        assert_eq!(tokens("1234567"), 3);
    }

    #[test]
    fn padding_costs_less_than_a_hash_of_the_same_length() {
        assert!(tokens(&"=".repeat(40)) <= 4);
        assert!(tokens("3f786850e387550fdab836ed7e6dc881de23001b") >= 15);
    }

    #[test]
    fn reads_may_be_split_anywhere() {
        let text = "Größe: 1234 in src/main.rs\n".repeat(4000);
        let mut split = Meter::default();
        text.as_bytes().chunks(7).for_each(|chunk| split.feed(chunk));
        assert_eq!(split, Meter::of(text.as_bytes()));
        assert_eq!(split.bytes(), text.len() as u64);
    }
}
