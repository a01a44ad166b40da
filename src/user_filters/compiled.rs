//! A filter with its patterns compiled, and the steps that look at one line or at the whole text.

use std::borrow::Cow;

use regex::bytes::Regex;
use toml::Spanned;

use super::file::{Fields, Filter};
use super::names;
use crate::config::Problem;
use crate::text::colour::without_colour;

pub struct Compiled {
    pub fields: Fields,
    replace: Vec<Regex>,
    /// Each with its `unless`.
    match_output: Vec<(Regex, Option<Regex>)>,
    strip: Vec<Regex>,
    keep: Vec<Regex>,
}

impl Filter {
    fn problem(&self, offset: usize, cause: &str) -> Problem {
        Problem { place: self.place.source.at(offset), cause: format!("`filters.{}`: {cause}", self.name) }
    }

    fn regex(&self, pattern: &Spanned<String>) -> Result<Regex, Problem> {
        Regex::new(pattern.get_ref()).map_err(|error| {
            // The crate draws the pattern over several lines, and ends with the cause.
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            self.problem(pattern.span().start, &format!("bad pattern: {cause}"))
        })
    }

    pub(super) fn applies_to(&self, command_line: &[u8]) -> Result<bool, Problem> {
        let pattern = &self.fields.match_command;
        Ok(names::may_match(pattern.get_ref(), command_line) && self.regex(pattern)?.is_match(command_line))
    }

    pub fn programs(&self) -> Vec<String> {
        names::programs(self.fields.match_command.get_ref())
    }

    pub(super) fn compile(&self) -> Result<Compiled, Problem> {
        let fields = &self.fields;
        if let (Some(_), Some(keep)) =
            (fields.strip_lines_matching.first(), fields.keep_lines_matching.first())
        {
            let cause = "give `strip_lines_matching` or `keep_lines_matching`, not both";
            return Err(self.problem(keep.span().start, cause));
        }
        let all = |patterns: &[_]| patterns.iter().map(|it| self.regex(it)).collect::<Result<_, _>>();
        let match_output = fields.match_output.iter().map(|rule| {
            Ok((self.regex(&rule.pattern)?, rule.unless.as_ref().map(|it| self.regex(it)).transpose()?))
        });
        Ok(Compiled {
            replace: fields.replace.iter().map(|rule| self.regex(&rule.pattern)).collect::<Result<_, _>>()?,
            match_output: match_output.collect::<Result<_, Problem>>()?,
            strip: all(&fields.strip_lines_matching)?,
            keep: all(&fields.keep_lines_matching)?,
            fields: fields.clone(),
        })
    }
}

impl Compiled {
    /// `strip_ansi` and `replace`.
    pub fn edited(&self, line: &[u8]) -> Vec<u8> {
        let mut line = if self.fields.strip_ansi { without_colour(line).into_owned() } else { line.to_vec() };
        for (regex, rule) in self.replace.iter().zip(&self.fields.replace) {
            if let Cow::Owned(replaced) = regex.replace_all(&line, rule.replacement.as_bytes()) {
                line = replaced;
            }
        }
        line
    }

    /// The message of the first `match_output` rule that fits.
    pub fn message(&self, text: &[u8]) -> Option<&str> {
        let fits = |(pattern, unless): &(Regex, Option<Regex>)| {
            pattern.is_match(text) && !unless.as_ref().is_some_and(|unless| unless.is_match(text))
        };
        self.match_output.iter().position(fits).map(|at| self.fields.match_output[at].message.as_str())
    }

    pub fn selects(&self, line: &[u8]) -> bool {
        let any = |patterns: &[Regex]| patterns.iter().any(|pattern| pattern.is_match(line));
        !any(&self.strip) && (self.keep.is_empty() || any(&self.keep))
    }

    /// `truncate_lines_at`. `None` for a line that is short enough.
    pub fn truncated(&self, line: &[u8]) -> Option<Vec<u8>> {
        let most = self.fields.truncate_lines_at?;
        let start_of = |character| {
            (0..line.len()).filter(|&at| crate::text::utf8::starts_character(line[at])).nth(character)
        };
        let end = start_of(most).and(start_of(most.saturating_sub(3)))?;
        Some([&line[..end], b"..."].concat())
    }
}
