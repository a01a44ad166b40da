//! Reads the tool definitions and writes them as Rust. `docs/reference/tool-files.md` describes the format.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde::Deserialize;

use crate::syntax::Syntax;

type Words = Vec<String>;

#[derive(Deserialize, Default)]
#[serde(default)]
struct Tool {
    names: Words,
    aliases: Words,
    same_as: BTreeMap<String, String>,
    family: String,
    description: String,
    versioned: bool,
    shell: Option<Shell>,
    prints_name: bool,
    makes_pipes: bool,
    never_linked: bool,
    hashed: bool,
    records_tools: bool,
    project_folder: String,
    other_package: Words,
    raw_flags: Words,
    roles: BTreeMap<Role, Words>,
    commands: Vec<Command>,
    recognisers: BTreeMap<String, Recogniser>,
    /// The other keys, which must make a `Syntax`.
    #[serde(flatten)]
    syntax: toml::Table,
}

#[derive(Deserialize, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
enum Role {
    Copies,
    Tees,
    Window,
    Numbers,
    Edits,
    Picks,
    File,
    Formats,
    Echo,
    Quiet,
    Contains,
    Remote,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Shell {
    Posix,
    Other,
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

#[derive(Deserialize, Default, Debug, PartialEq)]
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
    let (mut tools, mut names, mut recognisers) = (Vec::new(), BTreeSet::new(), BTreeMap::new());
    let mut roles = Vec::new();
    let mut lists = BTreeMap::<_, Words>::new();
    for file in files {
        let blame = |cause: String| format!("{}: {cause}", file.display());
        let text = fs::read_to_string(&file).map_err(|cause| blame(cause.to_string()))?;
        let tool: Tool = toml::from_str(&text).map_err(|cause| blame(cause.to_string()))?;
        if tool.names.is_empty() {
            return Err(blame("`names` is required".into()));
        }
        for (list, lines) in tool.lists() {
            lists.entry(list).or_default().extend(lines);
        }
        for (role, forms) in &tool.roles {
            roles.extend(forms.iter().map(|form| format!("({form:?}, Role::{role:?})")));
        }
        for (usual, name) in tool.names.iter().enumerate().chain(tool.aliases.iter().map(|name| (0, name))) {
            if !names.insert(name.clone()) {
                return Err(blame(format!("another file has the name `{name}`")));
            }
            lists.entry("NAMES").or_default().push(format!("{name} {} {}", tools.len(), tool.names[usual]));
        }
        for (name, recogniser) in &tool.recognisers {
            if recognisers.insert(name.clone(), recogniser.code(name).map_err(blame)?).is_some() {
                return Err(blame(format!("another file has the recogniser `{name}`")));
            }
        }
        tools.push(tool.code(&file.file_stem().unwrap_or_default().to_string_lossy()).map_err(blame)?);
    }
    lists.values_mut().for_each(|lines| lines.sort());
    let lists = lists
        .iter()
        .map(|(list, lines)| format!("pub static {list}: &str = {:?};\n", format!("\n{}", lines.join("\n"))));
    Ok(format!(
        "static ROLES: &[(&str, Role)] = {};\nstatic TOOLS: &[Tool] = {};\n\
         static DEFINITIONS: &[Definition] = {};\nstatic UNLISTED: Syntax = {};\nmod lists {{\n{}}}\n",
        slice(roles),
        slice(tools),
        slice(recognisers.into_values()),
        Syntax::default().code(false)?,
        String::from_iter(lists),
    ))
}

pub fn slice(items: impl IntoIterator<Item = String>) -> String {
    format!("&[{}]", Vec::from_iter(items).join(",\n"))
}

impl Tool {
    /// What it adds to each of the short lists that `catalog/names.rs` reads.
    fn lists(&self) -> [(&'static str, Words); 8] {
        let names = |has: bool| self.names.iter().chain(&self.aliases).filter(|_| has).cloned().collect();
        [
            ("SAME_AS", self.same_as.iter().map(|(name, call)| format!("{name} {call}")).collect()),
            ("SHELL", names(self.shell.is_some())),
            ("POSIX_SHELL", names(self.shell == Some(Shell::Posix))),
            ("PRINTS_NAME", names(self.prints_name)),
            ("MAKES_PIPES", names(self.makes_pipes)),
            ("NEVER_LINKED", names(self.never_linked)),
            ("HASHED", names(self.hashed)),
            ("RECORDS_TOOLS", names(self.records_tools)),
        ]
    }

    fn code(&self, id: &str) -> Result<String, String> {
        let Self {
            names,
            aliases,
            family,
            description,
            versioned,
            project_folder,
            other_package,
            raw_flags,
            ..
        } = self;
        let syntax: Syntax = self.syntax.clone().try_into().map_err(|cause| format!("{cause}"))?;
        let is_filtered = self.commands.iter().any(|command| command.kind != Kind::Raw)
            || syntax.launches.iter().any(|launch| launch.filtered);
        if is_filtered && (family.is_empty() || description.is_empty()) {
            return Err("a tool with a filter needs `family` and `description`".into());
        }
        let syntax = syntax.code(self.commands.iter().any(|command| !command.when.is_empty()))?;
        let commands = slice(self.commands.iter().map(Command::code));
        Ok(format!(
            "Tool {{ id: {id:?}, names: &{names:?}, aliases: &{aliases:?}, family: {family:?}, \
             description: {description:?}, versioned: {versioned}, is_filtered: {is_filtered}, \
             project_folder: {project_folder:?}, syntax: {syntax}, raw_flags: &{raw_flags:?}, \
             other_package: &{other_package:?}, commands: {commands} }}"
        ))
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
