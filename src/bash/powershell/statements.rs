//! Statements, keywords and pipelines.

use super::reader::{Read, Reader, Value, ends_word, is_name, is_newline};
use super::{commands, strings};
use crate::bash::{Simple, Sink, Word};

/// `$a = "$a$a"` doubles a value each time.
const LONGEST_VALUE: usize = 4096;

impl Reader<'_> {
    /// Reads through `closer`. The value is that of the only statement.
    pub fn statements(&mut self, closer: Option<char>) -> Read<Value> {
        let (mut value, mut count) = (None, 0);
        loop {
            self.blank_lines();
            if self.peek() == closer {
                self.advance();
                return Ok(value.filter(|_| count == 1));
            }
            if !self.eat(";") {
                (value, count) = (self.statement()?, count + 1);
            }
        }
    }

    pub fn statement(&mut self) -> Read<Value> {
        if self.eat(":") {
            self.take_while(is_name);
            self.blank_lines();
        }
        let (start, first) = (self.at, self.script.commands.len());
        let keyword = self.take_while(|c| c.is_ascii_alphabetic()).to_ascii_lowercase();
        let is_whole = self.peek().is_none_or(|c| ends_word(c) || c == '[' || c == '#');
        if is_whole && self.compound(&keyword)? {
            if ["while", "for", "foreach", "do", "switch", "function", "filter"].contains(&&*keyword) {
                self.script.commands[first..].iter_mut().for_each(|command| command.repeats = true);
            }
            return Ok(None);
        }
        self.at = start;
        let mut value = self.pipeline()?;
        while self.eat("&&") || self.eat("||") {
            self.blank_lines();
            value = self.pipeline().and(Ok(None))?;
        }
        if self.eat("&") {
            self.send(first, Sink::Captured);
        }
        Ok(value)
    }

    /// Reads what follows a keyword. False if the word is a command's name after all.
    fn compound(&mut self, keyword: &str) -> Read<bool> {
        match keyword {
            "if" | "while" | "for" | "foreach" if self.opens('(') => {
                self.condition(keyword == "foreach")?;
                self.block()?;
                while keyword == "if" && self.clause("elseif") {
                    self.condition(false)?;
                    self.block()?;
                }
                if keyword == "if" && self.clause("else") {
                    self.block()?;
                }
            }
            "if" | "while" | "for" => return self.fail("`(` is missing"),
            "do" => {
                self.block()?;
                if !self.clause("while") && !self.clause("until") {
                    return self.fail("`while` is missing");
                }
                self.condition(false)?;
            }
            "try" | "trap" => loop {
                while self.opens('[') || self.opens(',') {
                    if self.advance() == Some('[') {
                        self.list(']')?;
                    }
                }
                self.block()?;
                if !self.clause("catch") && !self.clause("finally") {
                    break;
                }
            },
            "begin" | "process" | "end" | "clean" | "dynamicparam" if self.opens('{') => self.block()?,
            "data" => {
                self.take_while(|c| is_name(c) || " -,".contains(c));
                self.block()?;
            }
            "using" => {
                self.take_while(|c| !is_newline(c) && c != ';');
            }
            "param" if self.opens('(') => self.parameters()?,
            "function" | "filter" => {
                self.blank_lines();
                let name = self.take_while(|c| !ends_word(c)).to_lowercase();
                self.script.functions.extend(name.rsplit(':').next().map(String::from));
                if self.opens('(') {
                    self.parameters()?;
                }
                // Whoever calls a function may pipe it.
                self.captured(Self::block)?;
            }
            "switch" => self.switch()?,
            "class" | "enum" => {
                self.take_while(|c| c != '{');
                self.expect("{")?;
                self.list('}')?;
            }
            "return" | "throw" | "exit" | "break" | "continue" => {
                self.blanks();
                if !self.at_end_of_command() {
                    self.nested(Self::statement)?;
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn opens(&mut self, bracket: char) -> bool {
        self.comes_next(|rest| rest.starts_with(bracket))
    }

    /// Takes a keyword that continues the statement.
    fn clause(&mut self, keyword: &str) -> bool {
        let is_there = self.comes_next(|rest| {
            rest.split_at_checked(keyword.len()).is_some_and(|(word, after)| {
                word.eq_ignore_ascii_case(keyword) && !after.starts_with(|c| is_name(c) || c == '-')
            })
        });
        self.at += if is_there { keyword.len() } else { 0 };
        is_there
    }

    fn condition(&mut self, has_variable: bool) -> Read<()> {
        self.blank_lines();
        self.expect("(")?;
        if has_variable {
            self.blank_lines();
            self.expect("$")?;
            let name = self.variable_name()?;
            self.variables.remove(&name);
            if !self.clause("in") {
                return self.fail("`in` is missing");
            }
        }
        self.captured(|reader| reader.statements(Some(')'))).map(drop)
    }

    fn parameters(&mut self) -> Read<()> {
        self.expect("(")?;
        self.list(')')
    }

    pub fn block(&mut self) -> Read<()> {
        self.blank_lines();
        self.expect("{")?;
        self.nested(|reader| reader.statements(Some('}'))).map(drop)
    }

    fn switch(&mut self) -> Read<()> {
        while !self.opens('{') {
            self.blank_lines();
            self.argument()?;
        }
        self.expect("{")?;
        loop {
            self.blank_lines();
            if self.eat("}") {
                return Ok(());
            }
            if !self.eat(";") {
                self.captured(Self::argument)?;
                self.block()?;
            }
        }
    }

    fn pipeline(&mut self) -> Read<Value> {
        let mut first = self.script.commands.len();
        let mut value =
            if self.starts_expression() { self.value_or_assignment()? } else { self.command(None)? };
        let lists_files = self.script.commands[first..].last().is_some_and(commands::lists_files);
        while self.comes_next(|rest| rest.starts_with('|') && !rest.starts_with("||")) {
            self.advance();
            self.blank_lines();
            self.pipes += 1;
            let pipe = self.pipes;
            self.send(first, Sink::Pipe(pipe));
            first = self.script.commands.len();
            value = self.command(Some(commands::Input { pipe, value, lists_files }))?;
        }
        self.blanks();
        Ok(value)
    }

    fn value_or_assignment(&mut self) -> Read<Value> {
        let start = self.at;
        let value = self.expression()?;
        let raw = self.text[start..self.at].trim_end();
        if self.eat("=") {
            self.blank_lines();
            let start = self.at;
            let value = self.captured(Self::statement)?;
            self.assign(raw, value, start);
            return Ok(None);
        }
        let first = self.script.commands.len();
        if !self.is_captured && !raw.is_empty() && !raw.ends_with("++") && !raw.ends_with("--") {
            let text = value.as_ref().map_or_else(|| raw.into(), |items| items.join("\n"));
            let literal = value.is_some() && raw.starts_with(strings::is_quote) && !raw.contains('$');
            let word = Word { text, raw: raw.into(), span: start..start + raw.len(), literal };
            let name =
                Word { text: commands::printer(std::slice::from_ref(&word)).into(), ..Word::default() };
            self.script.commands.push(Simple { words: vec![name, word], ..Simple::default() });
        }
        let mut redirections = Vec::new();
        while self.redirection(&mut redirections)? {}
        self.redirect(first, &redirections);
        Ok(value)
    }

    /// `target` may have a type before it, and the `+` of `+=` after it. The value is spelled from `start` on.
    fn assign(&mut self, target: &str, value: Value, start: usize) {
        let Some((_, name)) = target.split_once('$') else { return };
        let adds = name.ends_with('+');
        let name = name.trim_matches(['{', '}', '+', ' ']);
        let key = strings::key(name);
        if let Some(variable) = key.strip_prefix("env:") {
            let spelled = || self.text[start..self.at].trim().to_uppercase().replace("$ENV:", "$");
            let text = value.as_ref().map_or_else(spelled, |items| items.join(" "));
            let variable = variable.to_uppercase();
            let text =
                format!("{variable}={}{text}", if adds { format!("${variable}") } else { String::new() });
            let assignments = vec![Word { text, literal: true, ..Word::default() }];
            self.script.commands.push(Simple { assignments, ..Simple::default() });
        }
        let before = self.variables.remove(&key);
        let value = if adds { before.zip(value).map(|(one, other)| [one, other].concat()) } else { value };
        let is_small =
            |items: &Vec<String>| items.iter().map(|it| it.len() + 1).sum::<usize>() < LONGEST_VALUE;
        self.variables.extend(value.filter(is_small).map(|value| (key, value)));
    }
}
