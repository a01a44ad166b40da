//! `rtk json`: the start of every array, object and string, in memory that does not grow with the file.
//!
//! serde checks the text first. The second pass then copies tokens as they are written, so that no
//! number is rounded and no key is lost to a later one of the same name.

use std::io::{self, BufRead, BufReader, Bytes, Read, Write};
use std::iter::Peekable;
use std::path::Path;

use serde::de::IgnoredAny;

use super::input;
use crate::text::table::counted;
use crate::{Context, Error, Result};

const BUDGET: usize = 10_000;
const STRING_BYTES: usize = 200;
/// An array shows items until they have taken this much, and a nested object likewise.
const ARRAY_BYTES: usize = 400;
const OBJECT_BYTES: usize = 2_000;
pub const MAX_DEPTH: u8 = 100;

#[derive(Clone, Copy)]
pub struct View {
    pub depth: u8,
    /// Types in place of values, and one item of each array.
    pub keys_only: bool,
}

struct Sketch {
    text: Vec<u8>,
    cut: bool,
}

pub fn show(path: &Path, view: View, out: &mut impl Write) -> Result<()> {
    let (mut source, failed) = (input::open_rereadable(path)?, input::cannot_read(path));
    let values = check(&mut source)
        .and_then(|count| if count > 0 { Ok(count) } else { Err(io::Error::other("it is empty")) });
    let values = values.map_err(|cause| {
        Error::new(format!("{failed} as JSON: {cause}")).hint("`rtk read` shows any file")
    })?;
    let mut sketch = source.rewind().and_then(|()| sketch(&mut source, values, view)).context(&failed)?;
    source.rewind().context(&failed)?;
    if sketch.cut {
        match input::way_back(path, "rtk json", &mut *source).context(&failed)? {
            Some(command) => writeln!(sketch.text, "[all of it: {command}]")?,
            None if view.keys_only => {}
            None => return io::copy(&mut source, out).map(drop).context(failed),
        }
    }
    Ok(out.write_all(&sketch.text)?)
}

fn without_bom(source: impl Read) -> io::Result<impl BufRead> {
    let mut reader = BufReader::with_capacity(64 << 10, source);
    if reader.fill_buf()?.starts_with(b"\xef\xbb\xbf") {
        reader.consume(3);
    }
    Ok(reader)
}

/// Counts the values: JSON Lines has many.
fn check(source: impl Read) -> io::Result<u64> {
    let mut values = serde_json::Deserializer::from_reader(without_bom(source)?).into_iter::<IgnoredAny>();
    values.try_fold(0, |count, value| value.map(|_| count + 1).map_err(io::Error::other))
}

/// `source` has passed `check`, which found `values` in it.
fn sketch(source: impl Read, values: u64, view: View) -> io::Result<Sketch> {
    let bytes = without_bom(source)?.bytes().peekable();
    let mut writer = Writer { bytes, view, sketch: Sketch { text: Vec::new(), cut: false } };
    for shown in 0..values {
        if shown > 0 && (view.keys_only || writer.sketch.text.len() > OBJECT_BYTES) {
            writer.mark(&format!("... +{} more values\n", values - shown));
            break;
        }
        writer.value(0)?;
        writer.put(b"\n");
    }
    Ok(writer.sketch)
}

struct Writer<R: BufRead> {
    bytes: Peekable<Bytes<R>>,
    view: View,
    sketch: Sketch,
}

impl<R: BufRead> Writer<R> {
    fn put(&mut self, bytes: &[u8]) {
        self.sketch.text.extend(bytes);
    }

    fn mark(&mut self, text: &str) {
        self.sketch.cut = true;
        self.put(text.as_bytes());
    }

    fn next(&mut self) -> io::Result<u8> {
        self.bytes.next().unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()))
    }

    fn next_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        self.bytes.next_if(|byte| byte.as_ref().is_ok_and(|byte| wanted(*byte)))?.ok()
    }

    fn skip_separators(&mut self) {
        while self.next_if(|byte| byte.is_ascii_whitespace() || b",:".contains(&byte)).is_some() {}
    }

    fn value(&mut self, depth: u8) -> io::Result<()> {
        self.skip_separators();
        match self.next()? {
            open @ (b'[' | b'{') => self.container(open, depth)?,
            b'"' if self.view.keys_only => {
                self.string_rest(0)?;
                self.mark("string");
            }
            b'"' => self.string()?,
            first => {
                let mut word = vec![first];
                while let Some(byte) =
                    self.next_if(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
                {
                    word.extend(Some(byte).filter(|_| word.len() < STRING_BYTES));
                }
                match (self.view.keys_only, first) {
                    (true, b't' | b'f') => self.mark("bool"),
                    (true, b'-' | b'0'..=b'9') => self.mark("number"),
                    _ if word.len() == STRING_BYTES => self.mark("long number"),
                    _ => self.put(&word),
                }
            }
        }
        Ok(())
    }

    fn string(&mut self) -> io::Result<()> {
        self.put(b"\"");
        match self.string_rest(STRING_BYTES)? {
            0 => self.put(b"\""),
            more => self.mark(&format!("\"... +{more} bytes")),
        }
        Ok(())
    }

    /// Copies about `room` bytes, ending between characters, and counts the others.
    fn string_rest(&mut self, room: usize) -> io::Result<u64> {
        let (start, mut more, mut escaped) = (self.sketch.text.len(), 0, false);
        loop {
            let byte = self.next()?;
            if byte == b'"' && !escaped {
                return Ok(more);
            }
            let used = self.sketch.text.len() - start;
            let finishes_character =
                (escaped || !crate::text::utf8::starts_character(byte)) && (1..room + 4).contains(&used);
            if more == 0 && (used < room || finishes_character) {
                self.put(&[byte])
            } else {
                more += 1
            }
            escaped = byte == b'\\' && !escaped;
        }
    }

    fn container(&mut self, open: u8, depth: u8) -> io::Result<()> {
        let (is_object, close, start) = (open == b'{', open + 2, self.sketch.text.len());
        self.put(&[open]);
        for shown in 0.. {
            self.skip_separators();
            if self.next_if(|byte| byte == close).is_some() {
                break;
            }
            if shown > 0 {
                self.put(if depth == 0 && is_object { b",\n" } else { b"," });
            }
            let used = self.sketch.text.len() - start;
            // The outermost keys are the map of the document, so they outlast the budget.
            let full = match (is_object, depth) {
                (true, 0) => used > 2 * BUDGET,
                _ if self.sketch.text.len() > BUDGET => true,
                (true, _) => used > OBJECT_BYTES,
                (false, _) if self.view.keys_only => shown > 0,
                (false, 0) => used > OBJECT_BYTES,
                (false, _) => used > ARRAY_BYTES,
            };
            if full || depth >= self.view.depth {
                let more = self.skip_members()?;
                let noun = if is_object { "key" } else { "item" };
                self.mark(&format!("... +{}", counted(more, noun)));
                break;
            }
            if is_object {
                self.next()?;
                self.string()?;
                self.put(b":");
            }
            self.value(depth + 1)?;
        }
        self.put(&[close]);
        Ok(())
    }

    /// Reads past the end of the open container, and counts the members that it had left.
    fn skip_members(&mut self) -> io::Result<u64> {
        let (mut depth, mut members) = (1u64, 1);
        while depth > 0 {
            match self.next()? {
                b'"' => drop(self.string_rest(0)?),
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth -= 1,
                b',' if depth == 1 => members += 1,
                _ => {}
            }
        }
        Ok(members)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(json: &str, depth: u8, keys_only: bool) -> (String, bool) {
        let values = check(json.as_bytes()).unwrap();
        let sketch = sketch(json.as_bytes(), values, View { depth, keys_only }).unwrap();
        (String::from_utf8(sketch.text).unwrap(), sketch.cut)
    }

    #[test]
    fn a_small_document_loses_only_its_blanks() {
        let json =
            "\u{feff}{ \"id\": 123456789012345678901234567890,\r\n \"id\": [1.10, \"a\\\"], b\", {}] }";
        let expected = "{\"id\":123456789012345678901234567890,\n\"id\":[1.10,\"a\\\"], b\",{}]}\n";
        assert_eq!(shown(json, 5, false), (expected.to_owned(), false));
    }

    #[test]
    fn what_is_left_out_is_counted() {
        assert_eq!(
            shown(r#"{"a":{"b":"x,\\","c":[1,2]},"d":[]}"#, 1, false).0,
            "{\"a\":{... +2 keys},\n\"d\":[]}\n"
        );
        assert_eq!(
            shown(r#"[{"a":"éx","b":null},2,3]"#, 5, true).0,
            "[{\"a\":string,\"b\":null},... +2 items]\n"
        );
        assert_eq!(shown("1\n2\n3\n", 5, true).0, "number\n... +2 more values\n");
        let long = shown(&format!("\"x{}\"", "é".repeat(200)), 5, false).0;
        assert_eq!(long, format!("\"x{}\"... +200 bytes\n", "é".repeat(100)));
    }

    #[test]
    fn deep_and_wide_documents_give_a_short_sketch() {
        let deep = "[".repeat(100_000) + &"]".repeat(100_000);
        assert!(shown(&deep, MAX_DEPTH, false).0.len() < 300);
        let wide = format!("{{{}\"z\":0}}", "\"key\":[1,2,3],".repeat(50_000));
        assert!(shown(&wide, 5, false).0.len() < 3 * BUDGET);
    }
}
