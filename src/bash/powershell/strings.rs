//! Quoted strings, here-strings, bare words and the variables in them.

use super::reader::{Read, Reader, ends_word, is_name, is_newline};

/// No further variable is put into a string of this length.
const LONGEST: usize = 8192;

pub struct Text {
    /// What is not known stays as it is written.
    pub text: String,
    pub is_known: bool,
    pub expands: bool,
}

impl Text {
    fn new() -> Self {
        Self { text: String::new(), is_known: true, expands: false }
    }
}

fn is_single(c: char) -> bool {
    matches!(c, '\'' | '\u{2018}'..='\u{201b}')
}

fn is_double(c: char) -> bool {
    matches!(c, '"' | '\u{201c}'..='\u{201e}')
}

pub fn is_quote(c: char) -> bool {
    is_single(c) || is_double(c)
}

/// One spelling for all of a variable's.
pub fn key(name: &str) -> String {
    let name = name.to_lowercase();
    ["script:", "global:", "local:"].iter().find_map(|scope| name.strip_prefix(scope)).unwrap_or(&name).into()
}

impl Reader<'_> {
    /// A string, if one is next.
    pub fn string(&mut self) -> Read<Option<Text>> {
        let is_here = self.peek() == Some('@');
        let Some(quote) = self.rest().chars().nth(is_here.into()).filter(|&c| is_quote(c)) else {
            return Ok(None);
        };
        self.at += usize::from(is_here) + quote.len_utf8();
        let mut text = Text::new();
        if is_here {
            self.here_string(quote, &mut text)?
        } else {
            self.quoted(quote, &mut text)?
        }
        Ok(Some(text))
    }

    fn quoted(&mut self, quote: char, text: &mut Text) -> Read<()> {
        let closes = if is_double(quote) { is_double } else { is_single };
        loop {
            match self.advance() {
                None => return self.fail("a string has no end"),
                Some(c) if closes(c) && self.peek().is_some_and(closes) => text.text.extend(self.advance()),
                Some(c) if closes(c) => return Ok(()),
                Some(c) if is_double(quote) => self.expand(c, text)?,
                Some(c) => text.text.push(c),
            }
        }
    }

    fn here_string(&mut self, quote: char, text: &mut Text) -> Read<()> {
        let closes = if is_double(quote) { is_double } else { is_single };
        self.take_while(|c| c.is_whitespace() && !is_newline(c));
        if !self.peek().is_some_and(is_newline) {
            return self.fail("text follows the start of a here-string");
        }
        loop {
            let is_end = self.rest().strip_prefix(closes).is_some_and(|rest| rest.starts_with('@'));
            if is_end && self.text[..self.at].ends_with(is_newline) {
                self.advance();
                text.text = text.text.trim_matches(is_newline).into();
                return self.expect("@");
            }
            match self.advance() {
                None => return self.fail("a here-string has no end"),
                Some(c) if is_double(quote) => self.expand(c, text)?,
                Some(c) => text.text.push(c),
            }
        }
    }

    /// A word that starts with no quote, though it may hold some.
    pub fn bare_word(&mut self) -> Read<Text> {
        let mut text = Text::new();
        while let Some(c) = self.peek().filter(|&c| !ends_word(c)) {
            self.advance();
            if is_quote(c) { self.quoted(c, &mut text)? } else { self.expand(c, &mut text)? }
        }
        Ok(text)
    }

    /// Adds `c`, which has been read, or what it starts.
    fn expand(&mut self, c: char, text: &mut Text) -> Read<()> {
        let start = self.at - c.len_utf8();
        let value = match (c, self.peek()) {
            ('`', Some(escaped)) => {
                self.advance();
                let control = "0abefnrtv".find(escaped).map(|at| b"\0\x07\x08\x1b\x0c\n\r\t\x0b"[at]);
                text.text.push(control.map_or(escaped, char::from));
                return Ok(());
            }
            ('$', Some('(')) => {
                self.advance();
                self.captured(|reader| reader.statements(Some(')')))?
            }
            ('$', Some(next)) if is_name(next) || "{?$^".contains(next) => {
                let name = self.variable_name()?;
                self.variables.get(&name).cloned()
            }
            _ => {
                text.text.push(c);
                return Ok(());
            }
        };
        let value = value.filter(|_| text.text.len() < LONGEST);
        (text.is_known, text.expands) = (text.is_known && value.is_some(), true);
        text.text += &value.map_or_else(|| self.text[start..self.at].into(), |items| items.join(" "));
        Ok(())
    }

    /// What follows a `$`.
    pub fn variable_name(&mut self) -> Read<String> {
        let start = self.at;
        if self.eat("{") {
            let name = self.take_while(|c| c != '}');
            return self.expect("}").map(|()| key(name));
        }
        if !["?", "$", "^"].iter().any(|special| self.eat(special)) {
            self.take_while(is_name);
            if self.rest().strip_prefix(':').is_some_and(|rest| rest.starts_with(is_name)) {
                self.advance();
                self.take_while(is_name);
            }
        }
        if self.at == start { self.unexpected() } else { Ok(key(&self.text[start..self.at])) }
    }
}
