//! Expressions, which matter for the commands inside them and for the strings that they come to.

use super::reader::{Read, Reader, Value, is_name, is_newline};
use super::strings::is_quote;
use crate::bash::cmdlets::is_dash;

/// Methods that run a string.
const RUN_TEXT: [&str; 5] =
    ["scriptblock]::create", "process]::start", ".invokescript", ".newscriptblock", ".addscript"];

impl Reader<'_> {
    pub fn starts_expression(&self) -> bool {
        let rest = self.rest();
        let word = &rest[..rest.find(|c| !is_name(c)).unwrap_or(rest.len())];
        let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_number = unit.len() < word.len()
            && (word.starts_with("0x")
                || ["", "kb", "mb", "gb", "tb", "l", "d"].iter().any(|it| unit.eq_ignore_ascii_case(it)));
        is_number || rest.starts_with(|c| "$([{@!,+".contains(c) || is_quote(c) || is_dash(c))
    }

    /// Stops before the `=` of an assignment.
    pub fn expression(&mut self) -> Read<Value> {
        let (mut value, mut wants_operand, mut joins) = (Some(Vec::<String>::new()), true, false);
        // `[CmdletBinding()] param(...)`
        let mut has_only_types = true;
        loop {
            let before = self.at;
            if wants_operand {
                self.blank_lines()
            } else {
                self.blanks()
            }
            let Some(c) = self.peek() else { break };
            let is_member = wants_operand && self.text[..before].ends_with(['.', ':']);
            let is_parameters = || self.rest().get(..5).is_some_and(|it| it.eq_ignore_ascii_case("param"));
            if is_newline(c)
                || ";|&)}]=".contains(c)
                || self.at_redirection()
                || has_only_types && !wants_operand && is_parameters()
            {
                break;
            }
            has_only_types &= c == '[';
            if c.is_ascii_digit() || is_name(c) && is_member {
                let word = self.member()?;
                let is_path = ["source", "path"].iter().any(|it| word.eq_ignore_ascii_case(it));
                value = match value {
                    Some(items) if items.is_empty() && !is_member => Some(vec![word]),
                    value => value.filter(|_| is_path),
                };
                wants_operand = false;
            } else if let Some(operand) = self.operand()? {
                value = value.zip(operand).map(|(mut items, more)| {
                    match (&mut items[..], &more[..]) {
                        ([only], [end]) if joins => only.push_str(end),
                        _ => items.extend(more),
                    }
                    items
                });
                (wants_operand, joins) = (false, false);
            } else if self.eat("++") || self.eat("--") {
                value = None;
            } else if is_dash(c) || "+*/%!,.:?".contains(c) {
                self.advance();
                if is_dash(c) {
                    self.take_while(char::is_alphabetic);
                }
                (wants_operand, joins) = (true, c == '+');
                value = value.filter(|_| "+,.".contains(c));
            } else {
                return self.unexpected();
            }
        }
        if wants_operand && self.peek() != Some('=') { self.unexpected() } else { Ok(value) }
    }

    /// A name, and its arguments if it is a method's.
    pub fn member(&mut self) -> Read<String> {
        let name = self.take_while(is_name).to_owned();
        let before = &self.text.as_bytes()[..self.at];
        let ends_in = |end: &&str| {
            before[before.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end.as_bytes())
        };
        if RUN_TEXT.iter().any(ends_in) {
            self.doubt();
        }
        if self.eat("(") {
            self.list(')')?;
        }
        Ok(name)
    }

    /// A string, a variable or something in brackets, if one is next.
    pub fn operand(&mut self) -> Read<Option<Value>> {
        Ok(Some(if self.eat("(") || self.eat("$(") || self.eat("@(") {
            self.captured(|reader| reader.statements(Some(')')))?
        } else if self.eat("@{") {
            self.captured(Self::table).and(Ok(None))?
        } else if self.eat("[") {
            self.list(']').and(Ok(None))?
        } else if self.peek() == Some('{') {
            self.captured(Self::block).and(Ok(None))?
        } else if let Some(string) = self.string()? {
            string.is_known.then(|| vec![string.text])
        } else if self.eat("$") || self.eat("@") {
            let name = self.variable_name()?;
            self.variables.get(&name).cloned()
        } else {
            return Ok(None);
        }))
    }

    /// A method's arguments, a type, parameters or a class's members: no bare word in them is a command.
    pub fn list(&mut self, closer: char) -> Read<()> {
        self.nested(|reader| {
            loop {
                reader.blank_lines();
                match reader.peek() {
                    Some(c) if c == closer => return reader.expect(c.encode_utf8(&mut [0; 4])),
                    None | Some(')' | '}' | ']' | '|' | '&' | '<') => return reader.unexpected(),
                    Some(c) if is_name(c) => {
                        reader.member()?;
                        if closer != ')' && reader.comes_next(|rest| rest.starts_with('(')) {
                            reader.advance();
                            reader.list(')')?;
                        }
                    }
                    Some(c) if reader.operand()?.is_none() => {
                        reader.advance();
                        reader.take_while(|letter| is_dash(c) && letter.is_alphabetic());
                    }
                    Some(_) => {}
                }
            }
        })
    }

    fn table(&mut self) -> Read<()> {
        loop {
            self.blank_lines();
            if self.eat("}") {
                return Ok(());
            }
            if self.eat(";") {
                continue;
            }
            if self.starts_expression() {
                self.expression()?;
            } else {
                self.take_while(|c| is_name(c) || "-.".contains(c));
                self.blanks();
            }
            self.expect("=")?;
            self.blank_lines();
            self.statement()?;
        }
    }
}
