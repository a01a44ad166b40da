//! How one tool reads its arguments. `docs/reference/tool-files.md` explains the notation.

use memchr::{memchr_iter, memmem};

use super::Launch;

/// The lists are texts, so that a tool's vocabulary costs nothing until it is looked at.
#[derive(Debug)]
pub struct Syntax {
    pub operands: Operands,
    /// `-name` is one option, not four.
    pub single_dash: bool,
    pub abbreviates_options: bool,
    pub abbreviates_subcommands: bool,
    /// The tool's own options hold only before its first operand.
    pub own_options_first: bool,
    /// No subcommand is known, so its options hold everywhere.
    pub is_flat: bool,
    /// What an unknown subcommand is given to: `run` for `pnpm release`.
    pub default_subcommand: &'static str,
    pub resources: &'static str,
    /// One a line: a call, `>`, and what that amounts to.
    pub implies: &'static str,
    pub launches: &'static [Launch],
    /// The spellings of one subcommand a line, the usual one first. The first line is empty, for the tool.
    pub(super) subcommands: &'static str,
    /// The options of each of those lines, which start at `offsets`.
    pub(super) options: &'static str,
    pub(super) offsets: &'static [usize],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    /// The first may be a subcommand, a file or a script.
    Unknown,
    Subcommand,
    /// Files or targets, in any order.
    Files,
    /// Gradle's: `:project:task`, which may be abbreviated.
    Tasks,
    /// A file mode, then files.
    Mode,
}

#[derive(Clone, Copy)]
pub struct Grammar<'a> {
    /// The usual name: `make` for `gmake`, `docker` for `docker-compose`.
    pub tool: &'a str,
    /// The subcommand that the program's name stands for: `compose`.
    pub implicit: &'static str,
    pub syntax: &'static Syntax,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Value,
    AttachedValue,
    /// A value, after which no option is the tool's own: `python -c`.
    LastValue,
    /// A value under other subcommands.
    LikelyValue,
    Unknown,
}

/// What a spelling stands for.
pub struct Known {
    pub names: Vec<&'static str>,
    pub takes: Takes,
}

impl<'a> Grammar<'a> {
    /// `name` is a program's file name.
    pub fn of(name: &'a str) -> Self {
        // macOS finds `git` under the name `Git` too.
        let lower = name.to_ascii_lowercase();
        let usual = || super::names::find(&lower).map_or(name, |(_, usual)| usual);
        let (tool, implicit) = super::same_as(&lower).unwrap_or_else(|| (usual(), ""));
        Self { tool, implicit, syntax: super::known(tool).map_or(&super::UNLISTED, |tool| &tool.syntax) }
    }

    pub fn has_subcommands(&self) -> bool {
        matches!(self.syntax.operands, Operands::Unknown | Operands::Subcommand)
    }

    /// Every spelling of a subcommand, with the usual one.
    fn spellings(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.syntax.subcommands.lines().flat_map(|line| {
            let usual = line.split('|').next().unwrap_or(line);
            line.split('|').map(move |spelling| (spelling, usual))
        })
    }

    /// The usual words for a subcommand that is spelled so, if the tool has it.
    pub fn subcommand(&self, spelled: &str) -> Option<&'static str> {
        let mut lines = entries_with(self.syntax.subcommands, spelled, b"\n");
        let exact = lines.find(|(_, line)| line.split('|').any(|known| known == spelled));
        exact.and_then(|(_, line)| line.split('|').next()).or_else(|| {
            let completes = |known: &str| known.strip_prefix(spelled).is_some_and(|rest| !rest.contains(' '));
            (self.syntax.abbreviates_subcommands && !spelled.contains(' ')).then_some(())?;
            let mut meant = self.spellings().filter(|(known, _)| completes(known)).map(|(_, usual)| usual);
            meant.next().filter(|&first| meant.all(|other| other == first))
        })
    }

    /// Whether the word after this subcommand is one too.
    pub fn is_group(&self, subcommand: &str) -> bool {
        let lists = |start: char, name: &str| self.syntax.subcommands.contains(&format!("{start}{name} "));
        lists('\n', subcommand) || lists('|', subcommand) || !subcommand.contains(' ') && lists('\n', "*")
    }

    /// A quick test: `false` means that a subcommand which starts with this word is spelled as usual.
    pub fn may_start_alias(&self, word: &str) -> bool {
        self.syntax.abbreviates_subcommands || self.syntax.subcommands.contains(&format!("|{word}"))
    }

    /// The lists of options that hold after this subcommand, its own first.
    pub(super) fn scopes(&self, subcommand: &str) -> Scopes {
        let Syntax { subcommands, options, offsets, own_options_first, is_flat, .. } = *self.syntax;
        let groups = subcommand.rmatch_indices(' ').map(|(at, _)| &subcommand[..at]);
        let root = (!subcommand.is_empty() && !own_options_first).then_some("");
        let lists = [subcommand].into_iter().chain(groups).chain(root).map(|scope| {
            let found = entries_with(subcommands, scope, b"\n")
                .find(|(_, line)| line.split('|').next() == Some(scope));
            let start = if scope.is_empty() { Some(0) } else { found.map(|(start, _)| start) };
            let line = start.map(|start| memchr_iter(b'\n', &subcommands.as_bytes()[..start]).count());
            line.map_or("", |line| &options[offsets[line]..offsets[line + 1]])
        });
        Scopes { lists: lists.collect(), is_flat }
    }
}

#[derive(Default)]
pub(super) struct Scopes {
    lists: Vec<&'static str>,
    is_flat: bool,
}

impl Scopes {
    pub fn option(&self, spelled: &str) -> Option<Known> {
        let mut known = self.lists.iter().find_map(|list| look_up(list, spelled))?;
        // A letter may mean something else after an unlisted subcommand, and must not swallow a word there.
        if known.takes == Takes::Value && spelled.len() == 2 && self.lists[0].is_empty() && !self.is_flat {
            known.takes = Takes::LikelyValue;
        }
        Some(known)
    }

    /// Every option that `prefix` may abbreviate. It is sure to take a value if all of them do.
    pub fn completions(&self, prefix: &str) -> Known {
        let (mut names, mut is_sure) = (Vec::new(), true);
        for entry in self.lists.iter().flat_map(|list| list.split_ascii_whitespace()) {
            if let Some(rest) = spellings(entry).find_map(|spelling| spelling.strip_prefix(prefix)) {
                let known = known(entry);
                // `--test` is more likely an option of its own than the start of `--test-reporter`.
                is_sure &= known.takes == Takes::Value && !rest.starts_with('-');
                names.extend(known.names);
            }
        }
        Known { takes: if is_sure && !names.is_empty() { Takes::Value } else { Takes::Unknown }, names }
    }
}

/// Finds a spelling in a list of options or resources.
pub fn look_up(list: &'static str, spelled: &str) -> Option<Known> {
    let mut entries = entries_with(list, spelled, b" \n").map(|(_, entry)| entry);
    entries.find(|entry| spellings(entry).any(|known| known == spelled)).map(known)
}

/// The entries that have `word` in them, each with its place. Splitting the whole list would be most of a hook's time.
fn entries_with(list: &'static str, word: &str, ends: &[u8]) -> impl Iterator<Item = (usize, &'static str)> {
    let (bytes, is_end) = (list.as_bytes(), |byte: &u8| ends.contains(byte));
    memmem::find_iter(bytes, word).take_while(|_| !word.is_empty()).map(move |at| {
        let start = bytes[..at].iter().rposition(is_end).map_or(0, |end| end + 1);
        let end = bytes[at..].iter().position(is_end).map_or(bytes.len(), |length| at + length);
        (start, &list[start..end])
    })
}

fn spellings(entry: &str) -> impl Iterator<Item = &str> {
    entry.split('>').next().unwrap_or(entry).trim_end_matches(['=', '?', '!']).split('|')
}

fn known(entry: &'static str) -> Known {
    let takes = match entry.as_bytes().last() {
        Some(b'=') => Takes::Value,
        Some(b'?') => Takes::AttachedValue,
        Some(b'!') => Takes::LastValue,
        _ => Takes::Nothing,
    };
    let long = spellings(entry).find(|spelling| spelling.starts_with("--"));
    let names = match entry.split_once('>') {
        Some((_, meant)) => meant.trim_end_matches('=').split('+').collect(),
        None => long.or(spellings(entry).next()).into_iter().collect(),
    };
    Known { names, takes }
}
