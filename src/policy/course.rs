//! What the earlier commands of a text mean for a later one: its folder, that folder's rules, git's branch.

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

use super::matching::absolute;
use crate::bash::{Simple, wrappers};
use crate::call::tool_of;
use crate::config::Config;

pub struct Course<'a> {
    /// For the next command.
    pub config: Cow<'a, Config>,
    subshells: Vec<Range<usize>>,
    next: usize,
    /// For each `cd` in a subshell, where that ends and the folder to go back to.
    returns: Vec<(usize, (PathBuf, bool))>,
    /// The folders that `popd` and `cd -` lead to.
    left: Vec<(PathBuf, bool)>,
}

impl<'a> Course<'a> {
    pub fn new(config: &'a Config, subshells: Vec<Range<usize>>) -> Self {
        Self { config: Cow::Borrowed(config), subshells, next: 0, returns: Vec::new(), left: Vec::new() }
    }

    /// Takes each command of the script in turn, once it has been judged.
    pub fn follow(&mut self, command: &Simple) {
        let words = command.texts();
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
