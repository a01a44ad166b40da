//! The commands of a text whose output reaches the model, and what a pipeline has left of each.

use std::path::Path;

use super::{Choice, Filter, Reason, Request, Site, Streams, choose};
use crate::bash::{self, Script, Simple, Sink, wrappers};
use crate::call::tool_of;
use crate::catalog::{self, Role, Treatment};
use crate::{Call, pattern};

/// `ssh host 'docker exec web pytest'` has two.
const MOST_HOPS: usize = 3;
/// A text with more is left as it is.
const MOST_VOICES: usize = 256;
/// A search for one of these is a way to read a file.
const ANY_LINE: [&str; 4] = ["", "^", ".", ".*"];

#[derive(Clone)]
pub enum Source {
    /// A line of the model's own, which tells where it is among the others' output.
    Label(String),
    /// A file's text, or what may be one.
    File {
        is_numbered: bool,
    },
    /// The user or the model has asked for it as it is.
    Raw,
    /// rtk printed it.
    Compact,
    Filtered(Choice),
    /// A tool that has no filter, whose log may still be known by its content.
    Unknown,
    /// A machine's format, or what a program has made of another's output.
    Data,
}

/// What is left of a command's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Whole,
    /// Its first or last lines, or those of a while.
    Window,
    /// The lines or fields that the model asked for.
    Picked,
}

#[derive(Clone)]
pub struct Voice {
    pub source: Source,
    pub extent: Extent,
    /// The catalog's label or the program's name, so never an argument.
    pub name: String,
    /// It is in a loop.
    pub repeats: bool,
    /// It names a JSON file, and may print that as it is.
    pub may_copy_json: bool,
}

pub struct Voices {
    pub voices: Vec<Voice>,
    /// The status is that of the only voice.
    pub has_own_status: bool,
    /// A path from the working folder may mean another file to the model.
    pub changes_folder: bool,
}

pub fn of(request: &Request, folder: Option<&Path>, site: &Site) -> Result<Voices, Reason> {
    let script = request.dialect().parse(&request.input).map_err(|_| Reason::Unparsed)?;
    if script.commands.len() > MOST_VOICES {
        return Err(Reason::Unparsed);
    }
    if script.commands.iter().any(turns_rtk_off) {
        return Err(Reason::Off);
    }
    let voices = Listener { script: &script, site, hops: 0 }.heard_at(Sink::Model);
    let is_quiet = |command: &Simple| command.words.first().is_none_or(|word| bash::is_builtin(&word.text));
    let mut loud =
        script.commands.iter().enumerate().filter(|(at, it)| !is_quiet(it) && !runs_script(&script, *at));
    let mut changes =
        script.commands.iter().filter(|it| it.words.first().is_some_and(|word| word.text == "cd"));
    let stays = |command: &Simple| command.words.get(1).is_some_and(|to| folder == Some(Path::new(&to.text)));
    Ok(Voices {
        voices,
        has_own_status: loud.next().is_some_and(|(at, _)| at + 1 == script.commands.len()),
        changes_folder: !changes.all(stays),
    })
}

fn turns_rtk_off(command: &Simple) -> bool {
    let words = command.texts();
    let asks_for_raw = |call: wrappers::Wrapped| {
        tool_of(&call.program) == "rtk"
            && call
                .args(&words)
                .iter()
                .take(2)
                .any(|word| ["bypass", "proxy", "recall", "--no-compact"].contains(&&**word))
            || tool_of(&call.program) == "rtk" && call.args(&words).first().is_some_and(|word| word == "run")
    };
    command.assignments.iter().map(|word| &word.text).chain(&words).any(|word| wrappers::disables_rtk(word))
        || wrappers::chain(&words).any(asks_for_raw)
}

/// `bash -c` prints what its script does, whose commands are listed too.
fn runs_script(script: &Script, at: usize) -> bool {
    script.commands.iter().any(|command| command.runner == Some(at))
}

struct Listener<'a> {
    script: &'a Script,
    site: &'a Site<'a>,
    hops: usize,
}

impl Listener<'_> {
    fn heard_at(&self, sink: Sink) -> Vec<Voice> {
        let commands =
            self.script.commands.iter().enumerate().filter(|(at, _)| !runs_script(self.script, *at));
        let heard = commands.flat_map(|(_, command)| match command {
            _ if command.stdout == sink => self.of_stdout(command),
            Simple { stdout: Sink::File, stderr, .. } if *stderr == sink => self.of_stderr(command),
            _ => Vec::new(),
        });
        heard.take(MOST_VOICES).collect()
    }

    fn of_stderr(&self, command: &Simple) -> Vec<Voice> {
        let words = command.texts();
        let site = Site { streams: Streams { stdout: false, stderr: true }, ..*self.site };
        let chosen = calls(&words).find_map(|call| choose(&call, &site).ok());
        Vec::from_iter(chosen.map(|choice| voice(command, choice.label.clone(), Source::Filtered(choice))))
    }

    fn of_stdout(&self, command: &Simple) -> Vec<Voice> {
        let words = command.texts();
        let Some(call) = calls(&words).last() else { return Vec::new() };
        let name = call.tool().to_string_lossy().into_owned();
        let (role, operands) = catalog::role(&call);
        let is_builtin = !call.has_path() && bash::is_builtin(&name);
        // In `bun run test`, the last word names a script and not the shell's builtin.
        let is_silent = role == Role::Quiet || is_builtin;
        if is_silent && calls(&words).any(|call| catalog::plan(&call).is_some()) {
            return vec![self.of_tool(command, &words, name)];
        }
        let gets_arguments = wrappers::chain(&words).any(|inner| inner.adds_arguments);
        let fed = command.stdin.filter(|_| !gets_arguments).map(|pipe| self.heard_at(Sink::Pipe(pipe)));
        let source = match (role, fed) {
            _ if self.script.functions.contains(&name) => return self.of_function(command, name),
            (Role::Quiet, _) => return Vec::new(),
            (Role::Echo, _) => self.of_echo(command, &name),
            (Role::Remote | Role::Contains, _) => return self.of_remote(command, &call, role, &operands),
            (Role::File, _) => Source::File { is_numbered: false },
            (Role::Other, _) if is_builtin || ["[", ":"].contains(&&*name) => return Vec::new(),
            (Role::Copies | Role::Window, Some(_)) if operands.iter().any(|&at| call.args[at] != "-") => {
                Source::File { is_numbered: false }
            }
            (Role::Other, None) | (Role::Picks, None) => return vec![self.of_tool(command, &words, name)],
            (Role::Other, Some(_)) if catalog::plan(&call).is_some() => {
                return vec![self.of_tool(command, &words, name)];
            }
            (_, Some(fed)) if !fed.is_empty() => {
                let is_range = |&at: &usize| {
                    pattern!(r"^([\d,+$]+[pq][; ]*)+$").is_match(call.args[at].as_encoded_bytes())
                };
                let role = if role == Role::Edits && matches!(&operands[..], [at] if is_range(at)) {
                    Role::Window
                } else {
                    role
                };
                return fed.into_iter().map(|voice| voice.through(role)).collect();
            }
            (Role::Formats | Role::Other | Role::Picks, _) => Source::Data,
            (Role::Numbers, _) => Source::File { is_numbered: true },
            (Role::Copies | Role::Tees | Role::Window | Role::Edits, _) => {
                Source::File { is_numbered: false }
            }
        };
        let heard = voice(command, name, source);
        vec![if role == Role::Formats { heard.through(role) } else { heard }]
    }

    fn of_tool(&self, command: &Simple, words: &[String], name: String) -> Voice {
        let mut source = Source::Unknown;
        for call in calls(words) {
            source = match choose(&call, self.site) {
                _ if call.tool() == "rtk" => Source::Compact,
                Ok(Choice { filter: Filter::Catalog(search), .. })
                    if search.sought.iter().any(|it| ANY_LINE.contains(&&**it)) =>
                {
                    Source::File { is_numbered: false }
                }
                Ok(choice) => return voice(command, choice.label.clone(), Source::Filtered(choice)),
                Err(Reason::NoFilter) => continue,
                Err(Reason::AlwaysRaw | Reason::Interactive) => Source::Data,
                Err(_) => Source::Raw,
            };
            break;
        }
        // A search without numbers prints a file's lines bare, and `wsl cat x` is a launcher that rtk does not know.
        let searches = calls(words).last().is_some_and(|call| catalog::role(&call).0 == Role::Picks);
        if matches!(source, Source::Unknown | Source::Data) && (searches || names_a_reader(&words[1..])) {
            source = Source::File { is_numbered: false };
        }
        voice(command, name, source)
    }

    /// Its commands may print anything.
    fn of_function(&self, command: &Simple, name: String) -> Vec<Voice> {
        vec![voice(
            command,
            name,
            if self.captures_file() { Source::File { is_numbered: false } } else { Source::Data },
        )]
    }

    fn of_echo(&self, command: &Simple, name: &str) -> Source {
        let args = &command.words[1..];
        let is_plain = |word: &bash::Word| word.literal && !word.text.contains(['\n', '\\']);
        let text = Vec::from_iter(args.iter().map(|word| word.text.as_str())).join(" ");
        let has_option =
            ["-n", "-e", "-E"].iter().any(|option| args.first().is_some_and(|it| it.text == *option));
        if name == "echo" && args.iter().all(is_plain) && !has_option && !command.repeats {
            Source::Label(text)
        } else if args.iter().any(|word| !word.literal) && self.captures_file() {
            Source::File { is_numbered: false }
        } else {
            Source::Data
        }
    }

    fn captures_file(&self) -> bool {
        self.script.has_hidden_effects
            && self.script.commands.iter().any(|it| it.words.first().is_some_and(|it| it.text == "read"))
            || self
                .script
                .commands
                .iter()
                .filter(|it| it.stdout == Sink::Captured)
                .any(|it| it.stdin.is_none() && (it.words.is_empty() || names_a_reader(&it.texts()[..1])))
    }

    /// The operands are the machine or the container, and then the command.
    fn of_remote(&self, command: &Simple, call: &Call, role: Role, operands: &[usize]) -> Vec<Voice> {
        let words = &call.texts()[1..];
        let inner = operands.get(1).map_or(&[][..], |&at| &words[at..]);
        let text = match role {
            Role::Remote => inner.join(" "),
            _ => Call::from_words(inner).map_or_else(String::new, |call| call.to_string()),
        };
        let script = bash::parse(&text).ok().filter(|_| self.hops < MOST_HOPS && !text.is_empty());
        let heard = script
            .map(|script| Listener { script: &script, hops: self.hops + 1, ..*self }.heard_at(Sink::Model));
        let is_understood =
            |heard: &Vec<Voice>| !heard.iter().any(|voice| matches!(voice.source, Source::Unknown));
        heard.filter(|heard| is_understood(heard) || !names_a_reader(words)).unwrap_or_else(|| {
            vec![voice(command, call.tool().to_string_lossy().into(), Source::File { is_numbered: false })]
        })
    }
}

/// The command, then each that is inside the one before.
fn calls(words: &[String]) -> impl Iterator<Item = Call> {
    wrappers::chain(words).filter_map(|inner| Call::from_words(inner.call(words)))
}

fn names_a_reader(words: &[String]) -> bool {
    let mut firsts = words.iter().filter_map(|word| Call::from_words(word.split(' ').next()));
    firsts.any(|call| {
        matches!(catalog::role(&call).0, Role::Copies | Role::Window | Role::Numbers | Role::Edits)
    })
}

fn voice(command: &Simple, name: String, source: Source) -> Voice {
    let may_copy_json = command.words.iter().any(|word| word.text.contains(".json"));
    Voice { source, extent: Extent::Whole, name, repeats: command.repeats, may_copy_json }
}

impl Voice {
    pub fn treatment(&self) -> Option<&Treatment> {
        match &self.source {
            Source::Filtered(Choice { filter: Filter::Catalog(treatment), .. }) => Some(treatment),
            _ => None,
        }
    }

    pub fn is_search(&self) -> bool {
        self.treatment().is_some_and(|treatment| !treatment.sought.is_empty())
    }

    /// What a later stage of the pipeline leaves of it.
    fn through(self, stage: Role) -> Self {
        let extent = match stage {
            Role::Copies | Role::Tees | Role::Numbers => Extent::Whole,
            Role::Window => Extent::Window,
            _ => Extent::Picked,
        };
        let source = match (self.source, stage) {
            (Source::Raw, _) => Source::Raw,
            (_, Role::Numbers) => Source::File { is_numbered: true },
            // It may have fallen outside the window.
            (Source::Label(_), Role::Window | Role::Picks) => Source::Label(String::new()),
            (source, Role::Copies | Role::Tees | Role::Window) => source,
            (Source::File { .. }, Role::Edits | Role::Other) => Source::File { is_numbered: false },
            (source, Role::Picks) => source,
            _ => Source::Data,
        };
        let may_copy_json = self.may_copy_json && stage != Role::Formats;
        Self { source, extent: extent.max(self.extent), may_copy_json, ..self }
    }
}
