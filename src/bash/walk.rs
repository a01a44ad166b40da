//! Collects the simple commands of a syntax tree, and where the output of each goes.

use std::ops::Range;

use rable::{Node, NodeKind};

use super::word::{Quoting, scan};
use super::{Dialect, MAX_NESTING, Script, Simple, Sink, Unparsed, Word, scripts, wrappers};
use crate::catalog::Passage;

pub fn script(text: &str, depth: usize) -> Result<Script, Unparsed> {
    let mut walk = Walk {
        script: Script::default(),
        too_deep: false,
        is_misread: false,
        output_is_moved: false,
        pipes: 0,
    };
    let top = Around {
        to_model: true,
        stdin: None,
        sinks: [Sink::Model; 2],
        nested: false,
        repeats: false,
        runner: None,
        depth,
    };
    walk.text(text, Some(0), top).map_err(unparsed)?;
    if walk.is_misread {
        return Err(Unparsed::Syntax("a here-document's last line ends in a blank".into()));
    }
    if walk.too_deep { Err(Unparsed::TooDeep) } else { Ok(walk.script) }
}

fn unparsed(error: rable::RableError) -> Unparsed {
    let cause = error.to_string();
    if cause.contains("depth exceeded") { Unparsed::TooDeep } else { Unparsed::Syntax(cause) }
}

struct Walk {
    script: Script,
    too_deep: bool,
    is_misread: bool,
    /// `exec >file` has been seen.
    output_is_moved: bool,
    pipes: usize,
}

/// What a node inherits from the ones around it.
#[derive(Clone, Copy)]
struct Around {
    to_model: bool,
    stdin: Option<usize>,
    /// Of stdout and stderr.
    sinks: [Sink; 2],
    nested: bool,
    repeats: bool,
    runner: Option<usize>,
    depth: usize,
}

impl Around {
    fn captured(self) -> Self {
        self.writing_to(Sink::Captured)
    }

    fn writing_to(self, stdout: Sink) -> Self {
        Self { to_model: false, sinks: [stdout, self.sinks[1]], ..self }
    }
}

/// A text that was parsed by itself.
struct Source<'a> {
    text: &'a str,
    /// Where it starts in the whole text, if it appears there byte for byte.
    start: Option<usize>,
    /// The byte at which each character starts, since the parser counts characters. Empty for ASCII.
    bytes: Vec<usize>,
}

impl Source<'_> {
    /// Where a word is in the whole text, unless the parser's span is wrong.
    fn locate(&self, node: &Node, raw: &str) -> Option<Range<usize>> {
        let at = if self.bytes.is_empty() { node.span.start } else { *self.bytes.get(node.span.start)? };
        let is_there = !node.span.is_empty() && self.text.get(at..)?.starts_with(raw);
        self.start.filter(|_| is_there).map(|start| start + at..start + at + raw.len())
    }
}

impl Walk {
    fn text(&mut self, text: &str, start: Option<usize>, around: Around) -> rable::Result<()> {
        let bytes =
            if text.is_ascii() { Vec::new() } else { text.char_indices().map(|(at, _)| at).collect() };
        let source = Source { text, start, bytes };
        rable::parse(text, true)?.iter().for_each(|node| self.node(node, &source, around));
        Ok(())
    }

    fn inner_text(&mut self, text: &str, start: Option<usize>, around: Around) {
        let around = Around { nested: true, depth: around.depth + 1, ..around };
        self.too_deep |= around.depth > MAX_NESTING;
        let first = self.script.commands.len();
        if !self.too_deep
            && let Err(error) = self.text(text, start, around)
        {
            (self.script.opaque, self.script.unread) = (true, Some(unparsed(error)));
        }
        self.script.subshells.push(first..self.script.commands.len());
    }

    fn node(&mut self, node: &Node, source: &Source, around: Around) {
        self.too_deep |= around.depth > MAX_NESTING;
        if self.too_deep {
            return;
        }
        self.script.has_hidden_effects |= matches!(
            node.kind,
            NodeKind::For { .. }
                | NodeKind::Select { .. }
                | NodeKind::ForArith { .. }
                | NodeKind::Coproc { .. }
                | NodeKind::ArithmeticCommand { .. }
                | NodeKind::ConditionalExpr { .. }
        );
        let mut inside = Around { depth: around.depth + 1, ..around };
        let (children, redirects): (Vec<&Node>, &[Node]) = match &node.kind {
            NodeKind::Command { assignments, words, redirects } => {
                return self.simple(assignments, words, redirects, source, around);
            }
            NodeKind::List { .. } => return self.list(node, source, around),
            NodeKind::Pipeline { commands, .. } => {
                let mut around = around;
                for (index, command) in commands.iter().enumerate() {
                    self.pipes += 1;
                    let (pipe, is_last) = (self.pipes, index + 1 == commands.len());
                    self.node(
                        command,
                        source,
                        if is_last { around } else { around.writing_to(Sink::Pipe(pipe)) },
                    );
                    around.stdin = Some(pipe);
                }
                return;
            }
            NodeKind::Word { value, .. } | NodeKind::CondTerm { value, .. } => {
                return drop(self.word(node, value, source, around));
            }
            NodeKind::If { condition, then_body, else_body, redirects } => {
                ([condition, then_body].into_iter().chain(else_body).map(AsRef::as_ref).collect(), redirects)
            }
            NodeKind::While { condition, body, redirects }
            | NodeKind::Until { condition, body, redirects } => {
                inside.repeats = true;
                (vec![condition, body], redirects)
            }
            NodeKind::For { words, body, redirects, .. }
            | NodeKind::Select { words, body, redirects, .. } => {
                inside.repeats = true;
                (words.iter().flatten().chain([&**body]).collect(), redirects)
            }
            NodeKind::ForArith { init, cond, incr, body, redirects } => {
                self.body(&format!("{init};{cond};{incr}"), around);
                inside.repeats = true;
                (vec![body], redirects)
            }
            NodeKind::Case { word, patterns, redirects } => {
                let arms = patterns.iter().flat_map(|arm| arm.patterns.iter().chain(&arm.body));
                ([&**word].into_iter().chain(arms).collect(), redirects)
            }
            NodeKind::Subshell { body, redirects }
            | NodeKind::BraceGroup { body, redirects }
            | NodeKind::ConditionalExpr { body, redirects } => (vec![body], redirects),
            NodeKind::ArithmeticCommand { raw_content, redirects, .. } => {
                self.body(raw_content, around);
                (Vec::new(), redirects)
            }
            // Whoever calls a function may pipe it.
            NodeKind::Function { name, body } => {
                self.script.functions.push(name.clone());
                inside = Around { repeats: true, ..inside.captured() };
                (vec![body], &[])
            }
            NodeKind::Coproc { command, .. } => {
                inside = inside.captured();
                (vec![command], &[])
            }
            NodeKind::Negation { pipeline: inner }
            | NodeKind::Time { pipeline: inner, .. }
            | NodeKind::CondNot { operand: inner }
            | NodeKind::CondParen { inner }
            | NodeKind::UnaryTest { operand: inner, .. } => (vec![inner], &[]),
            NodeKind::BinaryTest { left, right, .. }
            | NodeKind::CondAnd { left, right }
            | NodeKind::CondOr { left, right } => (vec![left, right], &[]),
            NodeKind::Empty | NodeKind::Comment { .. } | NodeKind::Redirect { .. } => return,
            _ => return self.script.opaque = true,
        };
        let output = self.redirects(redirects, source, around);
        self.script.writes_file |= output.writes_file;
        inside.to_model &= !output.is_moved;
        if !redirects.is_empty() {
            inside.sinks = output.sinks;
        }
        let first = self.script.commands.len();
        children.into_iter().for_each(|child| self.node(child, source, inside));
        if matches!(node.kind, NodeKind::Subshell { .. }) {
            self.script.subshells.push(first..self.script.commands.len());
        }
    }

    /// `a; b; c` is a tree as deep as it is long, but that is no nesting.
    fn list(&mut self, list: &Node, source: &Source, around: Around) {
        let mut pending = vec![list];
        while let Some(node) = pending.pop() {
            match &node.kind {
                NodeKind::List { items } => pending.extend(items.iter().rev().map(|item| &item.command)),
                _ => self.node(node, source, around),
            }
        }
    }

    fn simple(
        &mut self,
        assignments: &[Node],
        words: &[Node],
        redirects: &[Node],
        source: &Source,
        around: Around,
    ) {
        let mut editable = true;
        let [assignments, words] = [assignments, words].map(|nodes| {
            let read = |node: &Node| {
                let NodeKind::Word { value, .. } = &node.kind else { return None };
                Some(self.word(node, value, source, around))
            };
            let words: Vec<Word> = nodes.iter().filter_map(read).collect();
            editable &= words.len() == nodes.len() && words.first().is_none_or(|word| !word.span.is_empty());
            words
        });
        let output = self.redirects(redirects, source, around);
        self.output_is_moved |= output.is_moved && matches!(&words[..], [word] if word.text == "exec");
        let to_model = around.to_model && !output.is_moved && !self.output_is_moved;
        let spans = || assignments.iter().chain(&words).map(|word| &word.span);
        let span =
            spans().next().map_or(0, |span| span.start)..spans().map(|span| span.end).max().unwrap_or(0);
        let [stdout, stderr] = if self.output_is_moved { [Sink::File; 2] } else { output.sinks };
        let Around { stdin, nested, repeats, runner, .. } = around;
        let writes_file = output.writes_file;
        let command = Simple {
            assignments,
            words,
            span,
            to_model,
            stdin,
            stdout,
            stderr,
            writes_file,
            nested,
            repeats,
            editable,
            runner,
        };
        self.script.commands.push(command.clone());
        self.inner_scripts(&command, redirects, Around { to_model, sinks: [stdout, stderr], ..around });
    }

    /// Reads the script of `bash -c`, `eval` or `sh <<EOF`, behind any wrappers.
    fn inner_scripts(&mut self, command: &Simple, redirects: &[Node], mut around: Around) {
        let runner = self.script.commands.len() - 1;
        let texts = command.texts();
        let hides_rtk =
            |word: &Word| wrappers::replaces_path(&word.text) || wrappers::disables_rtk(&word.text);
        around.to_model &= !command.assignments.iter().any(hides_rtk);
        for (depth, call) in wrappers::chain(&texts).enumerate() {
            if depth == MAX_NESTING {
                return self.too_deep = true;
            }
            around.to_model &= call.passage == Passage::Transparent;
            if let Some(script) = scripts::inner(&call.program, call.args(&texts)).into_iter().next() {
                if script.dialect != Dialect::Bash {
                    return self.foreign_text(script.dialect, &script.text, runner, around);
                }
                let parts = &command.words[call.words.start + 1..][script.args];
                let to_model = around.to_model && script.is_transparent;
                let around = Around { to_model, runner: Some(runner), ..around };
                let whole = parts.first().filter(|word| word.text == script.text);
                self.script.opaque |= parts.iter().any(|word| !word.literal);
                return self.inner_text(&script.text, whole.and_then(start_of_text), around);
            }
            for script in redirects.iter().filter_map(input_text) {
                match scripts::on_stdin(&call.program, call.args(&texts)) {
                    Some(Dialect::Bash) => {
                        self.inner_text(&script, None, Around { to_model: false, ..around })
                    }
                    Some(dialect) => self.foreign_text(dialect, &script, runner, around),
                    None => {}
                }
            }
        }
    }

    fn foreign_text(&mut self, dialect: Dialect, text: &str, runner: usize, around: Around) {
        self.script.adopt(dialect.parse_inside(text, around.depth + 1), runner, &mut self.pipes);
    }

    fn word(&mut self, node: &Node, raw: &str, source: &Source, around: Around) -> Word {
        let span = source.locate(node, raw);
        let (text, literal) =
            self.expansions(raw, span.as_ref().map(|span| span.start), Quoting::Bare, around);
        Word { text, raw: raw.into(), span: span.unwrap_or_default(), literal }
    }

    /// Text in which substitutions run, though the parser leaves it whole.
    fn body(&mut self, text: &str, around: Around) {
        let known = self.script.commands.len();
        self.expansions(text, None, Quoting::Body, around);
        self.script.opaque |= self.script.commands.len() > known;
    }

    /// Reads the substitutions in `raw`. Gives its text, and whether that is literal.
    fn expansions(
        &mut self,
        raw: &str,
        start: Option<usize>,
        quoting: Quoting,
        around: Around,
    ) -> (String, bool) {
        let scanned = scan(raw, quoting);
        self.script.opaque |= scanned.opaque || scanned.is_unclosed;
        if scanned.is_unclosed {
            self.script.unread = Some(Unparsed::Syntax("a substitution has no end".into()));
        }
        self.script.has_hidden_effects |=
            scanned.expands && ["${", "$((", "$["].iter().any(|start| raw.contains(start));
        for inner in scanned.scripts {
            self.script.substitutes = true;
            let (script, start) = (&raw[inner.bytes.clone()], start.map(|start| start + inner.bytes.start));
            if inner.in_backticks && script.contains('\\') {
                let unescaped = script.replace("\\`", "`").replace("\\$", "$").replace("\\\\", "\\");
                self.inner_text(&unescaped, None, around.captured());
            } else {
                self.inner_text(script, start, around.captured());
            }
        }
        (scanned.text, !scanned.expands)
    }

    fn redirects(&mut self, redirects: &[Node], source: &Source, around: Around) -> Output {
        let mut output = Output { is_moved: false, writes_file: false, sinks: around.sinks };
        for redirect in redirects {
            match &redirect.kind {
                NodeKind::HereDoc { delimiter, content, quoted, .. } => {
                    // The parser ends the document at `EOF ` too, and would take the rest for commands.
                    let is_false_end =
                        |line: &str| line.ends_with(char::is_whitespace) && line.trim() == delimiter;
                    self.is_misread |= source.text.split('\n').any(is_false_end);
                    if !quoted {
                        self.body(content, around);
                    }
                }
                NodeKind::Redirect { op, target, fd, varfd } => {
                    let NodeKind::Word { value, .. } = &target.kind else { continue };
                    let target = self.word(target, value, source, around).text;
                    let is_copy = op.contains(">&") && target.bytes().all(|byte| byte.is_ascii_digit());
                    let is_harmless = *fd == 2 && (is_copy && target == "1" || target == "/dev/null");
                    let writes = op.contains('>') || matches!(fd, 1 | 2);
                    self.script.has_hidden_effects |= varfd.is_some() || op == "<" && target != "/dev/null";
                    if writes {
                        output.redirect(op, *fd, is_copy.then_some(&target));
                    }
                    output.is_moved |= writes && !is_harmless;
                    output.writes_file |= writes && !is_copy && target != "/dev/null";
                    // The parser takes `ls >` and `ls > ; x` for whole commands.
                    self.script.opaque |= value.is_empty() || value.starts_with([';', '&', '|', '\n', ')']);
                }
                _ => {}
            }
        }
        output
    }
}

struct Output {
    /// Something other than the model gets it.
    is_moved: bool,
    writes_file: bool,
    sinks: [Sink; 2],
}

impl Output {
    /// `fd` is -1 where none is written. `copied` is the descriptor after `>&`.
    fn redirect(&mut self, op: &str, fd: i32, copied: Option<&String>) {
        let sink = match copied.map(String::as_str) {
            Some("1") => self.sinks[0],
            Some("2") => self.sinks[1],
            _ => Sink::File,
        };
        match fd {
            -1 if op.starts_with('&') || op == ">&" && copied.is_none() => self.sinks = [sink; 2],
            -1 | 1 => self.sinks[0] = sink,
            2 => self.sinks[1] = sink,
            _ => {}
        }
    }
}

/// Where a quoted word's text starts, if it stands between its quotes unchanged.
fn start_of_text(word: &Word) -> Option<usize> {
    let is_quoted =
        word.raw.starts_with(['\'', '"']) && word.raw.get(1..word.raw.len() - 1) == Some(&word.text);
    (is_quoted && word.literal && !word.span.is_empty()).then_some(word.span.start + 1)
}

/// What a here-document or here-string feeds a command.
fn input_text(redirect: &Node) -> Option<String> {
    match &redirect.kind {
        NodeKind::HereDoc { content, .. } => Some(content.clone()),
        NodeKind::Redirect { op, target, .. } if op == "<<<" => match &target.kind {
            NodeKind::Word { value, .. } => Some(scan(value, Quoting::Bare).text),
            _ => None,
        },
        _ => None,
    }
}
