//! The pipes that commands write to.
//!
//! Each command gets its own, so that a background job's later output is not taken for another command's.

use std::borrow::Cow;
use std::fs::File;
use std::io::ErrorKind;

use encoding_rs::{Decoder, Encoding};

use crate::sys::streams::{Stream, Watch};

pub const CHUNK: usize = 64 << 10;
/// How much of an output the history keeps.
pub const KEPT_CHARACTERS: usize = 8000;

pub struct Pipe {
    reader: File,
    decoder: Option<Decoder>,
    pub has_ended: bool,
}

impl Pipe {
    pub fn new(reader: File, encoding: Option<&'static Encoding>) -> Self {
        Self { reader, decoder: encoding.map(Encoding::new_decoder_without_bom_handling), has_ended: false }
    }

    pub fn fd(&self) -> Stream {
        (&self.reader).into()
    }

    /// What is there to read now, as it was written and as text.
    pub fn read<'a>(&mut self, buffer: &'a mut [u8]) -> (&'a [u8], Cow<'a, [u8]>) {
        let count = self.fd().try_read(buffer).or_else(|error| match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::Interrupted => Err(()),
            _ => Ok(0),
        });
        self.has_ended = count == Ok(0);
        let bytes = &buffer[..count.unwrap_or(0)];
        let Some(decoder) = &mut self.decoder else { return (bytes, bytes.into()) };
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let _ = decoder.decode_to_string(bytes, &mut text, self.has_ended);
        (bytes, text.into_bytes().into())
    }
}

/// The pipes that earlier commands' jobs still hold. They are always read, so that no job blocks.
#[derive(Default)]
pub struct Background {
    pub pipes: Vec<Pipe>,
    /// What no one has been shown yet.
    pub unseen: Tail,
}

impl Background {
    pub fn watches(&self) -> impl Iterator<Item = Watch> {
        self.pipes.iter().map(|pipe| Watch::readable(pipe.fd()))
    }

    /// Reads once from each pipe whose watch woke.
    pub fn read(&mut self, watches: &[Watch], buffer: &mut [u8]) -> Vec<u8> {
        let mut text = Vec::new();
        for (pipe, _) in self.pipes.iter_mut().zip(watches).filter(|(_, watch)| watch.woke()) {
            text.extend(&*pipe.read(buffer).1);
        }
        self.pipes.retain(|pipe| !pipe.has_ended);
        text
    }
}

/// The end of an output. It is held as bytes, since a read can stop inside a character.
#[derive(Clone, Debug, Default)]
pub struct Tail {
    bytes: Vec<u8>,
}

impl Tail {
    pub fn push(&mut self, bytes: &[u8]) {
        // One more than is kept, in the longest characters.
        let enough = (KEPT_CHARACTERS + 1) * 4;
        self.bytes.extend(&bytes[bytes.len().saturating_sub(enough)..]);
        self.bytes.drain(..self.bytes.len().saturating_sub(enough));
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// The last characters, and whether there were more.
pub fn kept_end(bytes: &[u8]) -> (String, bool) {
    let text = String::from_utf8_lossy(bytes);
    let start = text.char_indices().nth_back(KEPT_CHARACTERS - 1).map_or(0, |(index, _)| index);
    (text[start..].into(), start > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tail_keeps_whole_characters_however_they_arrive() {
        for (count, is_cut) in [(KEPT_CHARACTERS, false), (KEPT_CHARACTERS + 1, true), (30_000, true)] {
            let mut tail = Tail::default();
            "😀".repeat(count).as_bytes().chunks(1001).for_each(|chunk| tail.push(chunk));
            assert_eq!(kept_end(tail.bytes()), ("😀".repeat(KEPT_CHARACTERS), is_cut));
        }
    }
}
