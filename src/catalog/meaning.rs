//! Arguments as the tool understands them: operands in order, and a set of options.

use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub struct Meaning {
    pub operands: Vec<Operand>,
    pub flags: Vec<Flag>,
    /// How many of the sure operands name the subcommand.
    pub depth: usize,
    /// A `--` ends the options.
    pub has_separator: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Operand {
    /// For a subcommand, its usual spelling.
    pub text: String,
    /// The arguments that spell it; none for an implied one.
    pub args: Vec<usize>,
    /// The option before it, where rtk does not know whether that takes a value.
    pub after_unknown: Option<String>,
    /// That option takes one under other subcommands.
    pub is_likely_value: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Flag {
    /// One name for all its synonyms.
    pub name: String,
    /// A rule with no subcommand cannot know the synonyms, and is matched against this.
    pub spelled: String,
    pub value: Option<String>,
    /// What its value is if it takes one, where rtk does not know.
    pub possible_value: Option<String>,
    pub may_be_abbreviated: bool,
    /// The arguments that spell it; none for an implied one.
    pub args: Range<usize>,
    /// Its letter, where other options share its argument.
    pub letter: Option<char>,
}

impl Operand {
    pub fn implied(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn is_sure(&self) -> bool {
        self.after_unknown.is_none()
    }
}

impl Flag {
    pub fn implied(name: &str) -> Self {
        Self { name: name.into(), spelled: name.into(), ..Self::default() }
    }
}

impl Meaning {
    pub fn sure_operands(&self) -> impl Iterator<Item = &Operand> {
        self.operands.iter().filter(|operand| operand.is_sure())
    }

    pub fn subcommand(&self) -> Option<&Operand> {
        self.sure_operands().next()
    }

    /// The operands after these words, if the sure ones begin with them.
    pub fn after<'w>(&self, words: impl IntoIterator<Item = &'w str>) -> Option<&[Operand]> {
        words.into_iter().try_fold(&self.operands[..], |rest, word| {
            let at = rest.iter().position(Operand::is_sure)?;
            (rest[at].text == word).then(|| &rest[at + 1..])
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.flags.iter().any(|flag| flag.name == name)
    }

    pub fn asks_for_help(&self) -> bool {
        self.flags.iter().any(|flag| ["--help", "-help", "--version"].contains(&flag.name.as_str()))
    }

    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.flags.iter().filter(move |flag| flag.name == name).filter_map(|flag| flag.value.as_deref())
    }
}
