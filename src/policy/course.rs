//! What the earlier commands of a text mean for a later one: its folder and that folder's rules, its
//! variables, and git's branch.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use super::matching::absolute;
use crate::bash::{Simple, Word, wrappers};
use crate::call::tool_of;
use crate::config::Config;

/// `a=$a$a` doubles a value each time.
const LONGEST_VALUE: usize = 4096;

pub struct Course<'a> {
    /// For the next command.
    pub config: Cow<'a, Config>,
    subshells: Vec<Range<usize>>,
    next: usize,
    /// For each `cd` in a subshell, where that ends and the folder to go back to.
    returns: Vec<(usize, (PathBuf, bool))>,
    /// The folders that `popd` and `cd -` lead to.
    left: Vec<(PathBuf, bool)>,
    variables: HashMap<String, String>,
}

impl<'a> Course<'a> {
    pub fn new(config: &'a Config, subshells: Vec<Range<usize>>) -> Self {
        let (returns, left, variables) = Default::default();
        Self { config: Cow::Borrowed(config), subshells, next: 0, returns, left, variables }
    }

    /// The command's words, with the values that the text itself has given to its variables.
    pub fn words(&self, command: &Simple) -> Vec<String> {
        let expand = |word: &Word| match self.expand(&word.text, word.literal) {
            text if text == word.text || word.raw.contains(['"', '\'', '(']) => vec![text],
            text => text.split_whitespace().map(String::from).collect(),
        };
        command.words.iter().flat_map(expand).collect()
    }

    fn expand(&self, text: &str, is_literal: bool) -> String {
        if is_literal {
            return text.into();
        }
        // `$(which git)` runs git.
        let script =
            text.strip_prefix("$(").or(text.strip_prefix('`')).map(|it| it.trim_end_matches([')', '`']));
        let asked = Vec::from_iter(script.unwrap_or_default().split_whitespace());
        if let ["which", name] | ["command", "-v", name] | ["type", "-p" | "-P", name] = asked[..] {
            return name.into();
        }
        let mut parts = text.split('$');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |done, part| {
            let plain =
                || part.split_at(part.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(part.len()));
            let (name, rest) = part.strip_prefix('{').and_then(|it| it.split_once('}')).unwrap_or_else(plain);
            match self.variables.get(name).filter(|_| done.len() < LONGEST_VALUE) {
                Some(value) => done + value + rest,
                None => done + "$" + part,
            }
        })
    }

    /// Takes each command of the script in turn, once it has been judged.
    pub fn follow(&mut self, command: &Simple) {
        let words = self.words(command);
        let assigned = match words.first().map(String::as_str) {
            None => &command.assignments[..],
            Some("export" | "local" | "declare" | "readonly") => &command.words[1..],
            Some(_) => &[],
        };
        for (word, (name, value)) in
            assigned.iter().filter_map(|word| Some((word, word.text.split_once('=')?)))
        {
            let value = self.expand(value, word.literal);
            self.variables
                .insert(name.into(), if value.len() < LONGEST_VALUE { value } else { format!("${name}") });
        }
        let call = &words[wrappers::behind(&words).start..];
        match (call.first().map(|program| tool_of(program)), call.last().map(String::as_str)) {
            (Some("popd"), _) | (Some("cd"), Some("-")) => {
                let back = self.left.pop().unwrap_or((self.config.folder.clone(), true));
                self.enter(back);
            }
            (Some("cd" | "pushd"), Some(last)) => {
                let last = if call.len() == 1 { "~" } else { last };
                let (here, there) = (self.config.folder.clone(), absolute(last, &self.config.folder));
                let is_guess = self.config.folder_is_guess && !last.starts_with(['/', '~']);
                // A folder that the text itself makes has no rules yet.
                let left = self.enter(if there.is_dir() { (there, is_guess) } else { (here, true) });
                self.left.push(left);
            }
            (Some("git" | "gh"), _) if !self.config.folder_is_guess => {
                let folder = self.config.folder.clone();
                self.config.to_mut().earlier.push((folder, call.to_vec()));
            }
            _ => {}
        }
        self.next += 1;
        while let Some((_, folder)) = self.returns.pop_if(|(end, _)| *end <= self.next) {
            let config = self.config.to_mut();
            (config.folder, config.folder_is_guess) = folder;
        }
    }

    /// Gives the folder that was left.
    fn enter(&mut self, folder: (PathBuf, bool)) -> (PathBuf, bool) {
        let config = self.config.to_mut();
        let left = (config.folder.clone(), config.folder_is_guess);
        config.add_projects(&folder.0);
        (config.folder, config.folder_is_guess) = folder;
        let subshell = self.subshells.iter().find(|commands| commands.contains(&self.next));
        self.returns.extend(subshell.map(|commands| (commands.end, left.clone())));
        left
    }
}
