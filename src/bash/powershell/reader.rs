//! The place in the text, and what has been found so far.

use std::collections::HashMap;

use crate::bash::{MAX_NESTING, Script, Sink, Unparsed};

pub type Read<T> = Result<T, Unparsed>;
/// The strings that something comes to, where the text alone tells.
pub type Value = Option<Vec<String>>;

pub struct Reader<'a> {
    pub text: &'a str,
    pub at: usize,
    pub depth: usize,
    pub script: Script,
    pub pipes: usize,
    /// The commands under a `2>&1`.
    pub merged: Vec<usize>,
    /// A value here is not printed.
    pub is_captured: bool,
    /// By their names in lower case.
    pub variables: HashMap<String, Vec<String>>,
    pub aliases: HashMap<String, String>,
}

pub fn is_newline(c: char) -> bool {
    c == '\n' || c == '\r'
}

pub fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether a word without quotes ends before this.
pub fn ends_word(c: char) -> bool {
    c.is_whitespace() || ";|&(){},".contains(c)
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, depth: usize) -> Self {
        let (script, merged, variables, aliases) = Default::default();
        let at = text.len() - text.trim_start_matches('\u{feff}').len();
        Self { text, at, depth, script, pipes: 0, merged, is_captured: false, variables, aliases }
    }

    pub fn finish(mut self) -> Script {
        for at in self.merged {
            self.script.commands[at].stderr = self.script.commands[at].stdout;
        }
        self.script
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn advance(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.at += c.len_utf8())
    }

    pub fn eat(&mut self, start: &str) -> bool {
        let is_there = self.rest().starts_with(start);
        self.at += if is_there { start.len() } else { 0 };
        is_there
    }

    pub fn take_while(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !is_part(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    pub fn expect(&mut self, start: &str) -> Read<()> {
        if self.eat(start) { Ok(()) } else { self.fail(&format!("`{start}` is missing")) }
    }

    pub fn fail<T>(&self, cause: &str) -> Read<T> {
        let line = 1 + self.text[..self.at].matches('\n').count();
        Err(Unparsed::PowerShell(format!("{cause} in line {line}")))
    }

    pub fn unexpected<T>(&self) -> Read<T> {
        self.fail(&self.peek().map_or("it ends too early".into(), |c| format!("`{c}` is unexpected")))
    }

    /// Skips spaces, comments and a backtick at a line's end.
    pub fn blanks(&mut self) {
        loop {
            self.take_while(|c| c.is_whitespace() && !is_newline(c));
            let rest = self.rest();
            if let Some(length) = rest.strip_prefix("<#").and_then(|comment| comment.find("#>")) {
                self.at += length + "<##>".len();
            } else if self.eat("#") {
                self.take_while(|c| !is_newline(c));
            } else if !["`\r\n", "`\n", "`\r", "` ", "`\t"].iter().any(|escape| self.eat(escape)) {
                return;
            }
        }
    }

    pub fn blank_lines(&mut self) {
        self.blanks();
        while !self.take_while(is_newline).is_empty() {
            self.blanks();
        }
    }

    /// Moves on to what follows, perhaps on a later line, if that is wanted.
    pub fn comes_next(&mut self, is_wanted: impl Fn(&str) -> bool) -> bool {
        let at = self.at;
        self.blank_lines();
        let is_there = is_wanted(self.rest());
        self.at = if is_there { self.at } else { at };
        is_there
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth >= MAX_NESTING {
            return Err(Unparsed::TooDeep);
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// For a part whose output becomes a value.
    pub fn captured<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let (first, was_captured) = (self.script.commands.len(), self.is_captured);
        self.is_captured = true;
        let result = self.nested(read);
        self.is_captured = was_captured;
        self.script.commands[first..].iter_mut().for_each(|command| command.nested = true);
        self.script.substitutes |= self.script.commands.len() > first;
        self.send(first, Sink::Captured);
        result
    }

    /// Leads what the commands from `first` on would print to `sink`.
    pub fn send(&mut self, first: usize, sink: Sink) {
        for command in self.script.commands[first..].iter_mut().filter(|it| it.stdout == Sink::Model) {
            (command.stdout, command.to_model) = (sink, false);
        }
    }

    /// The text runs a script that only running it would tell.
    pub fn doubt(&mut self) {
        self.script.opaque = true;
        self.script.unread.get_or_insert(Unparsed::Computed);
    }
}
