//! Tells which lines are a JSON or XML document. Half of one is of no use, so it stays whole.

use serde::de::IgnoredAny;

use super::Line;
use crate::pattern;

/// A document counts as the output itself after this much other text, such as npm's banner or HTTP headers.
/// Later on it is part of a log.
pub const MOST_BESIDE: usize = 2000;
/// So many lines in a row without a tag show that the XML was none.
const MOST_UNTAGGED: u32 = 200;

#[derive(Default)]
pub struct Documents {
    open: Option<Open>,
    /// The line that has not ended, and whether it is claimed.
    current: Option<(u64, bool)>,
    beside: usize,
}

enum Open {
    Json { depth: u32, in_string: bool, escaped: bool },
    Xml { closing_tag: Option<Vec<u8>>, untagged: u32 },
}

impl Documents {
    /// Must see every line, or every part of it, in order.
    pub fn claims(&mut self, line: Line, ends_line: bool) -> bool {
        let is_claimed = match self.current.filter(|(number, _)| *number == line.number) {
            Some((_, is_claimed)) => {
                self.goes_on(line.text, ends_line);
                is_claimed
            }
            None => {
                self.goes_on(line.text, ends_line) || {
                    self.open = opened_by(line.text, self.beside <= MOST_BESIDE);
                    self.goes_on(line.text, ends_line)
                }
            }
        };
        self.current = (!ends_line).then_some((line.number, is_claimed));
        self.beside += if is_claimed { 0 } else { line.text.len() + 1 };
        is_claimed
    }

    fn goes_on(&mut self, text: &[u8], ends_line: bool) -> bool {
        let Some(open) = &mut self.open else { return false };
        let has_ended = open.read(text, ends_line);
        self.open.take_if(|_| has_ended != Some(false));
        has_ended.is_some()
    }
}

fn opened_by(text: &[u8], is_early: bool) -> Option<Open> {
    let is_xml = match text.first()? {
        b'{' | b'[' if is_early => {
            let mut values = serde_json::Deserializer::from_slice(text).into_iter::<IgnoredAny>();
            let is_json = values.find_map(Result::err).is_none_or(|error| error.is_eof());
            let is_logged = || text.len() < MOST_BESIDE && pattern!(LOG_RECORD).is_match(text);
            return (is_json && !is_logged()).then_some(Open::Json {
                depth: 0,
                in_string: false,
                escaped: false,
            });
        }
        b'<' if is_early && !text.starts_with(b"<html") => {
            pattern!(r#"^<\?xml |^<[\w:.-]+((\s+[\w:.-]+=("[^"]*"|'[^']*'))+\s*(>|$)|>\s*(<|$))"#)
                .is_match(text)
        }
        _ => text.starts_with(b"<?xml "),
    };
    is_xml.then_some(Open::Xml { closing_tag: None, untagged: 0 })
}

/// A logger's line, which can be cut like any other.
const LOG_RECORD: &str = r#"^\{([^{\[]*,)? ?"(@?level|lvl|severity|levelname)": ?"#;

impl Open {
    /// Whether the document ends with this text. `None`: the text is no part of it.
    fn read(&mut self, text: &[u8], ends_line: bool) -> Option<bool> {
        match self {
            Open::Json { depth, in_string, escaped } => {
                for byte in text {
                    match byte {
                        _ if *escaped => *escaped = false,
                        b'"' => *in_string = !*in_string,
                        _ if *in_string => *escaped = *byte == b'\\',
                        b'{' | b'[' => *depth += 1,
                        b'}' | b']' => *depth = depth.checked_sub(1)?,
                        _ if b" ,:0123456789.-+Etruefalsn\t\r".contains(byte) => {}
                        _ => return None,
                    }
                }
                (!ends_line || !*in_string).then_some(*depth == 0)
            }
            Open::Xml { closing_tag, untagged } => {
                *untagged = if text.contains(&b'<') { 0 } else { *untagged + 1 };
                if closing_tag.is_none()
                    && let Some(root) = pattern!(r"<(\w[\w:.-]*)([^<>]*/>)?").captures(text)
                {
                    if root.get(2).is_some() {
                        return Some(true);
                    }
                    *closing_tag = Some([b"</", &root[1], b">"].concat());
                }
                let is_closed =
                    closing_tag.as_ref().is_some_and(|tag| memchr::memmem::find(text, tag).is_some());
                (*untagged <= MOST_UNTAGGED).then_some(is_closed)
            }
        }
    }
}
