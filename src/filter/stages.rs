//! Leads each piece of output through the recognisers, or past them.

use super::document::Documents;
use super::recogniser::Chain;
use super::sink::Sink;
use super::splitter::Piece;
use super::{Line, Output, Recogniser};

pub struct Stages {
    pub recognisers: Vec<Box<dyn Recogniser>>,
    /// Their lines go past the recognisers.
    pub documents: Option<Documents>,
    pub sink: Sink,
}

impl Stages {
    pub fn chain(&mut self) -> Chain<'_> {
        Chain { stages: &mut self.recognisers, end: &mut self.sink }
    }

    fn is_document(&mut self, line: Line, ends_line: bool) -> bool {
        self.documents.as_mut().is_some_and(|documents| documents.claims(line, ends_line))
    }

    pub fn route(&mut self, piece: Piece) {
        let (line, ends_line) = match piece {
            Piece::Whole(line) if !self.is_document(line, true) => return self.chain().keep(line),
            Piece::Whole(line) => (line, true),
            Piece::Part { part, ends_line } => {
                self.is_document(part, ends_line);
                (part, ends_line)
            }
            Piece::Redrawn(line) => return self.chain().cut_as("redrawn", line),
            Piece::Shown(line) => {
                let mut chain = Chain { stages: &mut self.recognisers, end: &mut Unheard };
                chain.keep(line);
                return chain.flush(true);
            }
        };
        self.chain().flush(true);
        self.sink.write(line, ends_line);
    }
}

/// For recognisers that catch up on a line that has been shown.
struct Unheard;

impl Output for Unheard {
    fn keep(&mut self, _line: Line) {}

    fn hide(&mut self, _number: u64) -> bool {
        false
    }

    fn section(&mut self, _name: Line) {}
}
