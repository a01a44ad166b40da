//! How one tool reads its arguments.

use crate::catalog::tables::{self, lists};
use crate::catalog::{self, Tool};

pub struct Grammar {
    pub tool: String,
    pub has_subcommands: bool,
    pub single_dash: bool,
    pub abbreviates: bool,
    listed: Option<&'static Tool>,
    /// Subcommand and options.
    options: Vec<(&'static str, &'static str)>,
    /// Other spellings and the subcommand.
    aliases: Vec<(&'static str, &'static str)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Value,
    AttachedValue,
    Unknown,
}

/// What an option's spelling stands for.
pub struct Known {
    pub names: Vec<&'static str>,
    pub takes: Takes,
}

impl Grammar {
    pub fn of(tool: &str) -> Self {
        let rows = |table: &[(&str, &'static str, &'static str)]| {
            table.iter().filter(|row| row.0 == tool).map(|row| (row.1, row.2)).collect()
        };
        let listed = catalog::tool(tool);
        let single_dash =
            lists(tables::SINGLE_DASH, tool) || listed.is_some_and(|tool| tool.single_dash_options);
        Self {
            tool: tool.to_owned(),
            has_subcommands: !lists(tables::WITHOUT_SUBCOMMANDS, tool),
            single_dash,
            abbreviates: !single_dash && !lists(tables::WITHOUT_ABBREVIATIONS, tool),
            listed,
            options: rows(tables::OPTIONS),
            aliases: rows(tables::ALIASES),
        }
    }

    /// Git's own options come only before the subcommand, and all that take a value are listed.
    pub fn is_git(&self) -> bool {
        self.tool == "git"
    }

    pub fn is_python(&self) -> bool {
        self.tool == "python"
    }

    /// How many operands, counting `first`, name the subcommand.
    pub fn depth(&self, first: &str) -> usize {
        let is_group =
            |&(tool, groups): &(&str, &str)| tool == self.tool && (groups == "*" || lists(groups, first));
        if self.has_subcommands { 1 + usize::from(tables::GROUPS.iter().any(is_group)) } else { 0 }
    }

    /// The usual spelling of a subcommand, if `spelled` is another.
    pub fn unalias(&self, spelled: &str) -> Option<&'static str> {
        self.aliases
            .iter()
            .find(|(others, _)| others.split('|').any(|other| other == spelled))
            .map(|row| row.1)
    }

    pub fn starts_alias(&self, word: &str) -> bool {
        let mut spellings = self.aliases.iter().flat_map(|(others, _)| others.split('|'));
        spellings.any(|spelling| spelling.split(' ').next() == Some(word))
    }

    pub fn is_subcommand(&self, word: &str) -> bool {
        lists(tables::COMMON_SUBCOMMANDS, word)
            || self.starts_alias(word)
            || self.listed.iter().flat_map(|tool| tool.commands).any(|command| command.when.contains(&word))
            || self.options.iter().chain(&self.aliases).any(|row| row.0 == word || row.1 == word)
    }

    pub fn option(&self, subcommand: Option<&str>, spelled: &str) -> Option<Known> {
        let entry = self.entries(subcommand).find(|entry| spellings(entry).any(|known| known == spelled));
        entry.map(known).or_else(|| self.in_catalog(subcommand, spelled))
    }

    fn in_catalog(&self, subcommand: Option<&str>, spelled: &str) -> Option<Known> {
        let tool = self.listed?;
        let applies = |scope: &str| scope == "*" || scope.split(' ').next() == subcommand;
        let group =
            tool.synonyms.iter().find(|group| applies(group.command) && group.flags.contains(&spelled));
        let options =
            tool.value_options.iter().map(|option| option.rsplit_once(' ').unwrap_or(("*", option)));
        let listed_value =
            options.filter(|(scope, option)| applies(scope) && *option == spelled).map(|it| it.1).next();
        // A letter may mean something else after another subcommand, and must not swallow an option there.
        let is_sure = subcommand.is_none() || !self.has_subcommands || spelled.starts_with("--");
        let takes = if listed_value.is_some() && is_sure { Takes::Value } else { Takes::Unknown };
        let longest = group.and_then(|group| group.flags.iter().max_by_key(|flag| flag.len()));
        let name = longest.copied().or(listed_value)?;
        let own = self.entries(subcommand).find(|entry| spellings(entry).any(|known| known == name));
        Some(own.map_or(Known { names: vec![name], takes }, known))
    }

    /// Every option that `prefix` may abbreviate.
    pub fn completions(&self, subcommand: Option<&str>, prefix: &str) -> Vec<Known> {
        let completes =
            |entry: &&str| self.abbreviates && spellings(entry).any(|known| known.starts_with(prefix));
        self.entries(subcommand).filter(completes).map(known).collect()
    }

    fn entries(&self, subcommand: Option<&str>) -> impl Iterator<Item = &'static str> {
        let applies = move |scope: &str| match subcommand {
            Some(subcommand) => scope == subcommand || scope.is_empty() && !self.is_git(),
            None => scope.is_empty(),
        };
        self.options.iter().filter(move |row| applies(row.0)).flat_map(|row| row.1.split_ascii_whitespace())
    }
}

fn spellings(entry: &str) -> impl Iterator<Item = &str> {
    entry.split('>').next().unwrap_or(entry).trim_end_matches(['=', '?']).split('|')
}

fn known(entry: &'static str) -> Known {
    let takes = match entry.as_bytes().last() {
        Some(b'=') => Takes::Value,
        Some(b'?') => Takes::AttachedValue,
        _ => Takes::Nothing,
    };
    let names = match entry.split_once('>') {
        Some((_, meant)) => meant.split('+').collect(),
        None => spellings(entry).last().into_iter().collect(),
    };
    Known { names, takes }
}
