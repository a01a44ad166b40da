//! `[permissions]` and `[[rewrite]]` as they are written. `policy` gives them their meaning.

use std::fmt;
use std::sync::Arc;

use super::source::{Place, Source};
use super::value::{Checked, Value, text};
use crate::catalog::{Grammar, Operands};
use crate::paths;

/// Comes with text that is copied from a web page.
const NO_BREAK_SPACE: char = '\u{a0}';

#[derive(Clone, Debug)]
pub struct Rule {
    /// Shell words: a tool, then what its arguments must hold.
    pub command: String,
    pub reason: Option<String>,
    pub place: Place,
}

#[derive(Clone, Debug, Default)]
pub struct Permissions {
    pub deny: Vec<Rule>,
    pub ask: Vec<Rule>,
    pub allow: Vec<Rule>,
}

#[derive(Clone, Debug)]
pub struct RewriteRule {
    pub from: Rule,
    pub to: Vec<String>,
}

impl Rule {
    pub fn new(command: &str, place: Place) -> Checked<Self> {
        if command.contains(NO_BREAK_SPACE) {
            return Self::new(&command.replace(NO_BREAK_SPACE, " "), place);
        }
        let command = without_claude_syntax(command.trim());
        let is_kind = |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic());
        if command.ends_with(')') && command.split('(').next().is_some_and(is_kind) {
            return Err(format!("has `{command}`, but of an agent's rules only Bash(...) is accepted"));
        }
        // Every call reads every rule, and most are plain words.
        if command.is_empty()
            || !command.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -".contains(&byte))
        {
            let tool = &words_of(command)?[0];
            if tool.starts_with('^') || has_regex_wildcard(command) {
                return Err(format!("has `{command}`, but a rule is no regular expression; * is any text"));
            }
            if tool.contains('=') || tool == "$" {
                return Err(format!("has `{command}`, which must start with a tool's name, not `{tool}`"));
            }
        }
        if command.starts_with('-') {
            return Err(format!("has `{command}`, which must start with a tool's name, or * for any tool"));
        }
        Ok(Self { command: command.into(), reason: None, place })
    }

    /// Reads `"git push"` or `{ command = "git push", reason = "..." }`.
    pub(super) fn read(value: &Value, source: &Arc<Source>) -> Checked<Self> {
        const FORMS: &str = "takes texts such as \"git push\", or { command = \"...\", reason = \"...\" }";
        let place = source.at(value.span().start);
        let Some(table) = value.get_ref().as_table() else {
            return Self::new(text(value).or(Err(FORMS))?, place);
        };
        let (mut command, mut reason) = (None, None);
        for (key, value) in table {
            match key.get_ref().as_ref() {
                "command" | "rule" => command = Some(text(value).or(Err(FORMS))?),
                "reason" => reason = Some(text(value).or(Err(FORMS))?.to_owned()),
                other => return Err(format!("has a rule with the unknown key `{other}`; it {FORMS}")),
            }
        }
        Ok(Self { reason, ..Self::new(command.ok_or(FORMS)?, place)? })
    }

    /// Reads an entry of `exclude_commands`: a rule, or a regular expression that starts with `^`.
    pub(super) fn exclusion(value: &Value, source: &Arc<Source>) -> Checked<Self> {
        let place = source.at(value.span().start);
        match text(value)? {
            pattern if pattern.starts_with('^') => Ok(Self { command: pattern.into(), reason: None, place }),
            command => Self::new(command, place),
        }
    }

    pub fn words(&self) -> Vec<String> {
        shlex::split(&self.command).unwrap_or_default()
    }
}

/// The rule and where it is written.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` ({})", self.command, self.place)
    }
}

impl RewriteRule {
    pub(super) fn read(value: &Value, source: &Arc<Source>) -> Checked<Self> {
        const FORM: &str = "needs the two keys from = \"...\" and to = \"...\"";
        let table = value.get_ref().as_table().filter(|table| table.len() == 2).ok_or(FORM)?;
        let [from, to] = ["from", "to"].map(|key| table.get(key).filter(|value| text(value).is_ok()));
        let (from, to) = from.zip(to).ok_or(FORM)?;
        let (from, to) = (Rule::read(from, source)?, words_of(&text(to)?.replace(NO_BREAK_SPACE, " "))?);
        if from.command.contains('*') {
            return Err(format!("has `{}`, but a rewrite takes no *", from.command));
        }
        if to[0].contains('=') {
            return Err(format!("has `{}` in place of a tool; put `env` in front of it", to[0]));
        }
        let is_placeholder = |word: &&String| ["$@", "$*", "$1"].contains(&word.as_str());
        if let Some(word) = to.iter().find(is_placeholder) {
            return Err(format!("has `{word}`, but a rewrite keeps the other arguments by itself"));
        }
        Ok(Self { from, to: to.into_iter().map(with_home).collect() })
    }
}

/// No shell runs a rewrite, so none would expand this.
fn with_home(word: String) -> String {
    let Some((first, rest)) = word.split_once('/') else { return word };
    paths::in_home(first).and_then(|home| Some(home.to_str()?.to_owned() + rest)).unwrap_or(word)
}

/// People copy rules from Claude's settings: `Bash(git push:*)`.
fn without_claude_syntax(command: &str) -> &str {
    let inner = command.strip_prefix("Bash(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(command);
    // After an operand, as in `rake db:*`, the star is a pattern.
    let ends_in_tool_or_option =
        |rule: &&str| rule.rsplit_once(' ').is_none_or(|(_, last)| last.starts_with('-'));
    inner.strip_suffix(":*").filter(ends_in_tool_or_option).unwrap_or(inner)
}

fn words_of(command: &str) -> Checked<Vec<String>> {
    let shown = || command.escape_debug();
    if command.contains(['\u{fffd}', '\0']) {
        return Err(format!("has `{}`, which is not UTF-8 text", shown()));
    }
    let words = shlex::split(command).ok_or_else(|| format!("has `{}`, with an unclosed quote", shown()))?;
    if words.first().is_none_or(String::is_empty) {
        return Err("has a rule that names no tool".into());
    }
    if words.iter().any(|word| word.starts_with(['–', '—'])) {
        return Err(format!("has `{command}`, with a typographic dash in place of - or --"));
    }
    if let Some(operator) = unquoted_operator(command) {
        return Err(format!(
            "has `{}`, but a rule is one plain command, in which {operator} needs quotes",
            shown()
        ));
    }
    Ok(words)
}

/// A rule with one would match nothing: `a; b`, `git (push|pull)`, `git {push,pull}`, `Read(.env)`.
fn unquoted_operator(command: &str) -> Option<char> {
    let (mut quote, mut letters) = (None, command.char_indices());
    while let Some((at, letter)) = letters.next() {
        let (before, after) = command.split_at(at);
        match (quote, letter) {
            (None | Some('"'), '\\') => drop(letters.next()),
            (None, '"' | '\'') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            (None, '|' | ';' | '<' | '>' | '(') => return Some(letter),
            // One inside a word is most likely part of a URL.
            (None, '&') if before.ends_with([' ', '&']) => return Some(letter),
            (None, '{') if after.split_once('}').is_some_and(|(list, _)| list.contains(',')) => {
                return Some(letter);
            }
            _ => {}
        }
    }
    None
}

/// `.*` is also a fair pattern for files, as in `git add .*`, so it counts only where no file can stand.
fn has_regex_wildcard(command: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_lowercase() || c == '-';
    let rest = command.trim_start_matches(is_in_name);
    let tool = &command[..command.len() - rest.len()];
    let is_in_subcommand = rest.trim_start().trim_start_matches(is_in_name).starts_with(".*");
    is_in_subcommand && Grammar::of(tool).syntax.operands == Operands::Subcommand || command.contains(" .*--")
}
