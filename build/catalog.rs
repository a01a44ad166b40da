//! Reads the tool definitions and writes them as Rust. `docs/filters.md` describes the format.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;

type Words = Vec<String>;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Tool {
    names: Words,
    family: String,
    description: String,
    versioned: bool,
    single_dash_options: bool,
    value_options: Words,
    raw_flags: Words,
    launches: Words,
    synonyms: BTreeMap<String, Vec<Words>>,
    commands: Vec<Command>,
    recognisers: BTreeMap<String, Recogniser>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Command {
    when: Words,
    with_flags: Words,
    raw_flags: Words,
    raw_operands: Words,
    verbose_flags: Words,
    pattern_flags: Words,
    interactive: bool,
    runs_others: bool,
    long: bool,
    kind: Kind,
    recognisers: Words,
}

#[derive(Deserialize, Default, Debug)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Log,
    Report,
    Content,
    Raw,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Recogniser {
    cues: Words,
    rules: Vec<Rule>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Rule {
    keep: Option<String>,
    drop: Option<String>,
    cut: Option<String>,
    edit: Option<String>,
    hold: Option<String>,
    close: Option<String>,
    heading: Option<String>,
    join: Option<String>,
    once: Option<String>,
    to: Option<String>,
    label: String,
    count: String,
    key: String,
    forget: bool,
    idle: bool,
    recall: bool,
    passes: bool,
    verbose: Option<bool>,
    /// States, separated by spaces.
    r#in: String,
    then: String,
}

pub fn generate(folder: &Path) -> Result<String, String> {
    let mut files: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|e| e.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
    files.sort();
    let (mut tools, mut names, mut recognisers) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for file in files {
        let blame = |cause: String| format!("{}: {cause}", file.display());
        let text = fs::read_to_string(&file).map_err(|cause| blame(cause.to_string()))?;
        let tool: Tool = toml::from_str(&text).map_err(|cause| blame(cause.to_string()))?;
        if tool.names.is_empty() || tool.family.is_empty() || tool.description.is_empty() {
            return Err(blame("`names`, `family` and `description` are required".into()));
        }
        for name in &tool.names {
            if names.insert(name.clone(), tools.len()).is_some() {
                return Err(blame(format!("another file has the name `{name}`")));
            }
        }
        for (name, recogniser) in &tool.recognisers {
            if recognisers.insert(name.clone(), recogniser.code(name).map_err(blame)?).is_some() {
                return Err(blame(format!("another file has the recogniser `{name}`")));
            }
        }
        tools.push(tool.code(&file.file_stem().unwrap_or_default().to_string_lossy()));
    }
    Ok(format!(
        "static TOOLS: &[Tool] = {};\nstatic NAMES: &[(&str, usize)] = &{:?};\n\
         static DEFINITIONS: &[Definition] = {};\n",
        slice(tools),
        Vec::from_iter(names),
        slice(recognisers.into_values()),
    ))
}

fn slice(items: impl IntoIterator<Item = String>) -> String {
    format!("&[{}]", Vec::from_iter(items).join(",\n"))
}

impl Tool {
    fn code(&self, id: &str) -> String {
        let Self { names, family, description, versioned, single_dash_options, .. } = self;
        let Self { value_options, raw_flags, launches, .. } = self;
        let synonyms = slice(self.synonyms.iter().flat_map(|(command, groups)| {
            groups.iter().map(move |flags| format!("Synonyms {{ command: {command:?}, flags: &{flags:?} }}"))
        }));
        let commands = slice(self.commands.iter().map(Command::code));
        format!(
            "Tool {{ id: {id:?}, names: &{names:?}, family: {family:?}, description: {description:?}, \
             versioned: {versioned}, single_dash_options: {single_dash_options}, \
             value_options: &{value_options:?}, raw_flags: &{raw_flags:?}, launches: &{launches:?}, \
             synonyms: {synonyms}, commands: {commands} }}"
        )
    }
}

impl Command {
    fn code(&self) -> String {
        let Self {
            when,
            with_flags,
            raw_flags,
            raw_operands,
            verbose_flags,
            pattern_flags,
            interactive,
            runs_others,
            long,
            kind,
            recognisers,
        } = self;
        format!(
            "Command {{ when: &{when:?}, with_flags: &{with_flags:?}, raw_flags: &{raw_flags:?}, \
             raw_operands: &{raw_operands:?}, interactive: {interactive}, runs_others: {runs_others}, \
             verbose_flags: &{verbose_flags:?}, pattern_flags: &{pattern_flags:?}, long: {long}, \
             kind: Kind::{kind:?}, recognisers: &{recognisers:?} }}"
        )
    }
}

impl Recogniser {
    fn code(&self, name: &str) -> Result<String, String> {
        let rules = self.rules.iter().enumerate().map(|(index, rule)| {
            rule.code().ok_or(format!("rule {} of `{name}` needs exactly one action", index + 1))
        });
        let rules = slice(rules.collect::<Result<Words, _>>()?);
        Ok(format!("Definition {{ name: {name:?}, cues: &{:?}, rules: {rules} }}", self.cues))
    }
}

impl Rule {
    fn code(&self) -> Option<String> {
        let Self { keep, drop, cut, edit, hold, close, heading, join, once, to, .. } = self;
        let Self { label, count, key, forget, idle, recall, passes, verbose, r#in, then, .. } = self;
        let actions = [
            ("Keep", keep),
            ("Drop", drop),
            ("Cut", cut),
            ("Keep", edit),
            ("Hold", hold),
            ("Close", close),
            ("Heading", heading),
            ("Join", join),
            ("Once", once),
        ];
        let mut given = actions.iter().filter_map(|(action, pattern)| Some((action, pattern.as_ref()?)));
        let (action, pattern) = given.next().filter(|_| given.next().is_none())?;
        let to = to.as_deref().or(edit.as_ref().map(|_| ""));
        let states = Vec::from_iter(r#in.split_whitespace());
        Some(format!(
            "Rule {{ action: Action::{action}, pattern: {pattern:?}, to: {to:?}, label: {label:?}, \
             count: {count:?}, key: {key:?}, forget: {forget}, idle: {idle}, recall: {recall}, \
             passes: {passes}, \
             verbose: {verbose:?}, states: &{states:?}, then: {then:?} }}"
        ))
    }
}
