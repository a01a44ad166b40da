//! The part of a tool's file that says how the tool reads its arguments.

use serde::Deserialize;
use toml::{Table, Value};

use crate::catalog::slice;

/// The spellings and the options of one subcommand.
type Scope<'a> = (Vec<&'a str>, Vec<&'a str>);

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Syntax {
    operands: Operands,
    single_dash_options: bool,
    exact_options: bool,
    own_options_first: bool,
    abbreviated_subcommands: bool,
    default_subcommand: String,
    resources: String,
    pub launches: Vec<Launch>,
    implies: Table,
    options: Table,
    from_help: Table,
}

#[derive(Deserialize, Default, Debug)]
#[serde(rename_all = "lowercase")]
enum Operands {
    #[default]
    Unknown,
    Subcommand,
    Files,
    Tasks,
    Mode,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Launch {
    after: String,
    runs: Runs,
    passage: Passage,
    pub filtered: bool,
    skip: usize,
    assignments: bool,
    adds_arguments: bool,
    sealed_by: String,
    unless: String,
}

#[derive(Deserialize, Default, Debug)]
#[serde(rename_all = "kebab-case")]
enum Runs {
    #[default]
    Command,
    Action,
    Itself,
    Script,
    ScriptWord,
}

#[derive(Deserialize, Default, Debug)]
#[serde(rename_all = "lowercase")]
enum Passage {
    Transparent,
    Plain,
    #[default]
    Sealed,
    Rtk,
}

impl Syntax {
    /// `has_commands` says that the tool's filters name subcommands.
    pub fn code(&self, has_commands: bool) -> Result<String, String> {
        let Self { operands, single_dash_options, own_options_first, abbreviated_subcommands, .. } = self;
        let Self { default_subcommand, .. } = self;
        let (mut subcommands, mut options, mut offsets) = (String::new(), String::new(), vec![0]);
        for (spellings, entries) in self.scopes()? {
            subcommands += &format!("{}\n", spellings.join("|"));
            options += &entries.join(" ");
            offsets.push(options.len());
        }
        let mut implies = String::new();
        for (call, meant) in &self.implies {
            for meant in meant.as_array().map_or(std::slice::from_ref(meant), Vec::as_slice) {
                implies += &format!("{call}>{}\n", text(call, meant)?);
            }
        }
        let abbreviates = !single_dash_options && !self.exact_options;
        let is_flat = !has_commands && offsets.len() == 2;
        let resources = Vec::from_iter(self.resources.split_whitespace()).join(" ");
        let launches = slice(self.launches.iter().map(Launch::code));
        Ok(format!(
            "Syntax {{ operands: Operands::{operands:?}, single_dash: {single_dash_options}, \
             abbreviates_options: {abbreviates}, abbreviates_subcommands: {abbreviated_subcommands}, \
             own_options_first: {own_options_first}, is_flat: {is_flat}, resources: {resources:?}, \
             default_subcommand: {default_subcommand:?}, implies: {implies:?}, launches: {launches}, \
             subcommands: {subcommands:?}, options: {options:?}, offsets: &{offsets:?} }}"
        ))
    }

    /// Keys that share a spelling are one subcommand.
    fn scopes(&self) -> Result<Vec<Scope<'_>>, String> {
        let mut scopes = vec![(vec![""], Vec::new())];
        for (key, options) in self.options.iter().chain(&self.from_help) {
            let (mut spellings, mut entries) = (Vec::new(), Vec::new());
            let is_same = |scope: &mut (Vec<&str>, _)| key.split('|').any(|it| scope.0.contains(&it));
            for (known, listed) in scopes.extract_if(.., is_same) {
                spellings.extend(known);
                entries.extend(listed);
            }
            spellings.extend(Vec::from_iter(key.split('|').filter(|it| !spellings.contains(it))));
            entries.extend(text(key, options)?.split_whitespace());
            if let Some(entry) = entries.iter().find(|entry| !entry.starts_with(['-', '+'])) {
                return Err(format!("`{entry}` under `{key}` is no option"));
            }
            scopes.push((spellings, entries));
        }
        scopes.sort();
        Ok(scopes)
    }
}

fn text<'a>(key: &str, value: &'a Value) -> Result<&'a str, String> {
    value.as_str().ok_or(format!("`{key}` takes a text"))
}

impl Launch {
    fn code(&self) -> String {
        let Self { after, runs, passage, filtered, skip, assignments, adds_arguments, sealed_by, unless } =
            self;
        format!(
            "Launch {{ after: {after:?}, runs: Runs::{runs:?}, passage: Passage::{passage:?}, \
             filtered: {filtered}, skip: {skip}, assignments: {assignments}, adds_arguments: {adds_arguments}, \
             sealed_by: {sealed_by:?}, unless: {unless:?} }}"
        )
    }
}
