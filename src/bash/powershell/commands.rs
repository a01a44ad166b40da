//! One command: its name, arguments and redirections, and the script that it runs.

use super::cmd;
use super::reader::{Read, Reader, Value, ends_word, is_name, is_newline};
use super::strings::is_quote;
use crate::bash::{MAX_NESTING, Simple, Sink, Word, cmdlets, scripts, wrappers};

/// The pipe that a command reads.
pub struct Input {
    pub pipe: usize,
    pub value: Value,
    /// The pipeline starts with files, not with text.
    pub lists_files: bool,
}

#[derive(PartialEq)]
pub enum Redirection {
    Output,
    Errors,
    Merge,
    WritesFile,
}

pub fn lists_files(command: &Simple) -> bool {
    command.words.first().is_some_and(|name| ["get-childitem", "get-item"].contains(&&*name.text))
        && !command.words.iter().any(|word| word.text == "-Name")
}

/// `echo` for the model's own words, and `write-output` for what may be a file's text.
pub fn printer(args: &[Word]) -> &'static str {
    let is_own = |word: &Word| {
        word.literal
            || !word
                .raw
                .to_lowercase()
                .replace("$lastexitcode", "")
                .replace("$?", "")
                .contains(['$', '(', '[', '@'])
    };
    if args.iter().all(is_own) { "echo" } else { "write-output" }
}

impl Reader<'_> {
    pub fn at_end_of_command(&self) -> bool {
        self.peek().is_none_or(|c| is_newline(c) || ";|&)}".contains(c))
    }

    pub fn command(&mut self, input: Option<Input>) -> Read<Value> {
        let first = self.script.commands.len();
        let is_dotted = self.rest().strip_prefix('.').is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_whitespace() || "$({".contains(c) || is_quote(c))
        });
        if is_dotted || self.peek() == Some('&') {
            self.advance();
            self.blanks();
        }
        let is_block = self.peek() == Some('{');
        // A script that is read into this shell may define any function.
        self.script.opaque |= is_dotted && !is_block;
        let (mut words, mut redirections, mut editable) = (self.argument()?, Vec::new(), true);
        while {
            self.blanks();
            !self.at_end_of_command()
        } {
            if self.eat(",") {
                self.blank_lines();
            } else if self.eat("--%") {
                words.extend(cmd::words(self.take_while(|c| !is_newline(c) && c != '|')));
                editable = false;
            } else if !self.redirection(&mut redirections)? {
                words.extend(self.argument()?);
            }
        }
        let value = if is_block || words.is_empty() { None } else { self.add(words, editable, first, input) };
        self.redirect(first, &redirections);
        Ok(value)
    }

    /// The commands from `first` on are in its arguments.
    fn add(&mut self, mut words: Vec<Word>, editable: bool, first: usize, input: Option<Input>) -> Value {
        let alias = self.aliases.get(&words[0].text.to_lowercase());
        let editable = editable && alias.is_none() && words[0].literal && cmdlets::is_program(&words[0].text);
        if let Some(meant) = alias {
            words[0].text.clone_from(meant);
        }
        cmdlets::spell_as_usual(&mut words);
        let operands = || words[1..].iter().filter(|word| !word.raw.starts_with('-'));
        let texts = || Vec::from_iter(operands().map(|word| word.text.clone()));
        let mut value = None;
        match &*words[0].text {
            "foreach-object" | "invoke-command" => {}
            "get-command" => value = Some(texts()),
            "write-output" | "write-host" => {
                value = operands().all(|word| !word.text.contains('$')).then(texts);
                words[0].text = printer(&words[1..]).into();
            }
            "set-alias" | "new-alias" => {
                if let [name, meant, ..] = &texts()[..] {
                    self.aliases.insert(name.to_lowercase(), meant.clone());
                }
            }
            _ => self.send(first, Sink::Captured),
        }
        for inner in &mut self.script.commands[first..] {
            (inner.nested, inner.repeats, inner.to_model) = (true, inner.repeats || input.is_some(), false);
        }
        // Files that come down the pipe are what it searches, as if they were named.
        let stdin = input.as_ref().filter(|it| !it.lists_files || words[0].text != "select-string");
        let span = words[0].span.start..words.iter().map(|word| word.span.end).max().unwrap_or_default();
        let stdin = stdin.map(|input| input.pipe);
        self.script.commands.push(Simple {
            words,
            span,
            stdin,
            editable,
            to_model: true,
            ..Simple::default()
        });
        self.inner_script(input.map(|input| input.value));
        value
    }

    /// Reads the script that the last command runs. `fed` is what a pipe brings it.
    pub fn inner_script(&mut self, fed: Option<Value>) {
        let runner = self.script.commands.len() - 1;
        let words = self.script.commands[runner].texts();
        let found = wrappers::chain(&words).take(MAX_NESTING).find_map(|call| {
            let (program, args) = (&call.program, call.args(&words));
            let given =
                scripts::inner(program, args).into_iter().next().map(|it| (it.dialect, Some(it.text)));
            given.or_else(|| {
                Some((scripts::on_stdin(program, args)?, fed.as_ref()?.as_ref().map(|it| it.join("\n"))))
            })
        });
        let Some((dialect, text)) = found else { return };
        let Some(text) = text else { return self.doubt() };
        if words[0] == "invoke-expression" && text.starts_with(['$', '(']) && !text.contains('=') {
            self.doubt();
        }
        self.script.adopt(dialect.parse_inside(&text, self.depth + 1), runner, &mut self.pipes);
    }

    /// A list whose items are known gives a word for each.
    pub fn argument(&mut self) -> Read<Vec<Word>> {
        let (start, rest) = (self.at, self.rest());
        let (mut value, mut literal) = (None, false);
        if rest.starts_with('{') {
            self.block()?;
        } else if let Some(string) = self.string()? {
            (value, literal) = (Some(vec![string.text]), !string.expands);
        } else if self.starts_operand() {
            value = self.operand()?.flatten();
        } else if self.peek().is_none_or(|c| ends_word(c) || c == '<') {
            return self.unexpected();
        } else {
            let word = self.bare_word()?;
            (value, literal) = (Some(vec![word.text]), !word.expands);
        }
        loop {
            let name = self.rest().strip_prefix('.').or(self.rest().strip_prefix("::"));
            if let Some(name) = name.filter(|name| name.starts_with(is_name)) {
                self.at = self.text.len() - name.len();
                let name = self.member()?.to_lowercase();
                (value, literal) = (value.filter(|_| name == "source" || name == "path"), false);
            } else if !literal && self.eat("[") {
                value = self.list(']').and(Ok(None))?;
            } else {
                break;
            }
        }
        let raw = &self.text[start..self.at];
        let word = |text| Word { text, raw: raw.into(), span: start..self.at, literal };
        Ok(value.unwrap_or_else(|| vec![raw.into()]).into_iter().map(word).collect())
    }

    /// `$folder\file` and `@scope/package` are bare words.
    fn starts_operand(&self) -> bool {
        let rest = self.rest();
        let is_variable = rest.strip_prefix(['$', '@']).is_some_and(|name| {
            let after = name.trim_start_matches(|c| is_name(c) || c == ':');
            after.len() < name.len() && after.chars().next().is_none_or(|c| ends_word(c) || ".[".contains(c))
        });
        is_variable || ["(", "$(", "@(", "@{"].iter().any(|start| rest.starts_with(start))
    }

    pub fn at_redirection(&self) -> bool {
        matches!(self.rest().as_bytes(), [b'>', ..] | [b'1'..=b'6' | b'*', b'>', ..])
    }

    /// Reads one, if one is next.
    pub fn redirection(&mut self, found: &mut Vec<Redirection>) -> Read<bool> {
        self.blanks();
        if !self.at_redirection() {
            return Ok(false);
        }
        let stream = self.take_while(|c| c != '>');
        self.take_while(|c| c == '>');
        let has_errors = stream == "2" || stream == "*";
        if self.eat("&1") {
            found.extend(has_errors.then_some(Redirection::Merge));
            return Ok(true);
        }
        self.blanks();
        let is_dropped = self.argument()?.iter().all(|target| target.raw.eq_ignore_ascii_case("$null"));
        found.extend(["", "1", "*"].contains(&stream).then_some(Redirection::Output));
        found.extend(has_errors.then_some(Redirection::Errors));
        found.extend((!is_dropped).then_some(Redirection::WritesFile));
        Ok(true)
    }

    /// Applies them to the commands from `first` on. Their order does not matter, as it does in bash.
    pub fn redirect(&mut self, first: usize, redirections: &[Redirection]) {
        let has = |wanted| redirections.contains(&wanted);
        let printing = self.script.commands.iter_mut().enumerate().skip(first);
        for (at, command) in printing.filter(|(_, command)| command.stdout == Sink::Model) {
            command.writes_file |= has(Redirection::WritesFile);
            command.to_model &= !command.writes_file;
            if has(Redirection::Errors) {
                command.stderr = Sink::File;
            }
            self.merged.extend(has(Redirection::Merge).then_some(at));
        }
        if has(Redirection::Output) {
            self.send(first, Sink::File);
        }
    }
}
