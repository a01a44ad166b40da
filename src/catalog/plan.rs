//! Decides from a call's words how its output is to be compacted, if at all.

use super::args::Arguments;
use super::{Command, Kind, Tool};
use crate::Call;

/// Machine formats, help, and modes that never end.
const ALWAYS_RAW: &[&str] =
    &["--help", "--version", "--json", "--porcelain", "--format", "--null", "--watch", "--interactive"];

const ALWAYS_VERBOSE: &[&str] = &["--verbose", "--debug", "--reporter=verbose"];

/// Options that many tools take, with a value that sends a report to stdout or makes it a machine's.
const MACHINE_OUTPUT: &[&str] = &[
    "-o=-",
    "--out*=-",
    "--report*=-",
    "--junit*=-",
    "--log*=-",
    "--output=json*",
    "--output-format=json*",
    "--message-format=json*",
    "--reporter=json*",
    "--reporter=junit",
    "--reporter=xunit",
    "--reporter=tap*",
];

/// An argument that ends in one of these mixes a file into the output: `--junitxml=/dev/stdout`.
const OWN_OUTPUT: &[&str] = &[
    "/dev/stdout",
    "/dev/stderr",
    "/dev/fd/1",
    "/dev/fd/2",
    "/proc/self/fd/1",
    "/proc/self/fd/2",
    "php://stdout",
];

/// `uv run python -m pytest` has two.
const MOST_LAUNCHERS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Treatment {
    /// The tool and subcommand in the catalog's words, so never a user's argument: `git status`.
    pub label: String,
    pub kind: Kind,
    pub recognisers: Vec<&'static str>,
    /// Other recognisers join in when their cues appear.
    pub runs_others: bool,
    /// A log that the model asked to read, which gets the budget of content.
    pub long: bool,
    /// It may open an editor or ask, so it runs raw when stdin is a terminal.
    pub interactive: bool,
    /// A flag asked for detail, which is then no noise.
    pub verbose: bool,
    /// The text is only a part of the output, such as its last lines.
    pub fragment: bool,
    /// The patterns that a search looks for.
    pub sought: Vec<String>,
}

impl Treatment {
    /// For the log of a program that the catalog does not know.
    pub fn by_content(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            kind: Kind::Log,
            recognisers: vec![],
            runs_others: true,
            long: false,
            interactive: false,
            verbose: false,
            fragment: false,
            sought: vec![],
        }
    }
}

enum Verdict {
    Compact(Treatment),
    Raw,
    Unknown,
}

/// `None` means that the call runs raw.
pub fn plan(call: &Call) -> Option<Treatment> {
    match judge(call, MOST_LAUNCHERS) {
        Verdict::Compact(plan) => Some(plan),
        Verdict::Raw | Verdict::Unknown => None,
    }
}

/// Whether the call asks for a machine format, a file's content, help or a mode that never ends.
pub fn must_run_raw(call: &Call) -> bool {
    match judge(call, MOST_LAUNCHERS) {
        Verdict::Raw => true,
        Verdict::Compact(_) => false,
        Verdict::Unknown => call.args.iter().any(|word| {
            let name = word.as_encoded_bytes().split(|&byte| byte == b'=').next();
            ALWAYS_RAW.iter().any(|flag| name == Some(flag.as_bytes()))
        }),
    }
}

/// The call that a launcher makes: `pytest -q` for `python -m pytest -q`.
fn launched(call: &Call) -> Option<Call> {
    let words = call.texts();
    let inner = super::launched(&words[0], &words[1..]).into_iter().next().filter(|it| it.launch.filtered)?;
    Some(Call { program: inner.first.into(), args: call.args[inner.args.start + 1..].to_vec() })
}

fn judge(call: &Call, launchers_left: usize) -> Verdict {
    if call
        .args
        .iter()
        .any(|word| OWN_OUTPUT.iter().any(|path| word.as_encoded_bytes().ends_with(path.as_bytes())))
    {
        return Verdict::Raw;
    }
    let Some(tool) = call.tool().to_str().and_then(super::known) else { return Verdict::Unknown };
    let Some(inner) = launched(call).filter(|_| launchers_left > 0) else {
        return judge_own(tool, &Arguments::read(tool, &call.args));
    };
    let own_words = &call.args[..call.args.len() - inner.args.len()];
    match (judge_own(tool, &Arguments::read(tool, own_words)), judge(&inner, launchers_left - 1)) {
        (Verdict::Raw, _) | (_, Verdict::Raw) => Verdict::Raw,
        (Verdict::Compact(outer), Verdict::Compact(mut plan)) if plan.kind != Kind::Content => {
            plan.recognisers.splice(..0, outer.recognisers);
            plan.verbose |= outer.verbose;
            Verdict::Compact(plan)
        }
        (_, Verdict::Compact(plan)) => Verdict::Compact(plan),
        (_, Verdict::Unknown) => judge_own(tool, &Arguments::read(tool, &call.args)),
    }
}

fn judge_own(tool: &Tool, arguments: &Arguments) -> Verdict {
    let found = tool.commands.iter().find_map(|command| {
        let words = match command.when {
            [] => "",
            // The empty subcommand stands for a call with no operand.
            when => when.iter().find(|words| {
                if words.is_empty() { arguments.operands.is_empty() } else { arguments.starts_with(words) }
            })?,
        };
        (command.with_flags.is_empty() || arguments.has_any(command.with_flags)).then_some((command, words))
    });
    // A command that `--watch` selects has recognisers made for it.
    let selecting = found.map_or(&[][..], |(command, _)| command.with_flags);
    let raw_flags = [ALWAYS_RAW, MACHINE_OUTPUT, tool.raw_flags].into_iter().flatten();
    if raw_flags.filter(|flag| !selecting.contains(flag)).any(|flag| arguments.has_any(&[flag])) {
        return Verdict::Raw;
    }
    let Some((command, words)) = found else { return Verdict::Unknown };
    let raw_operand = arguments.operands.iter().any(|it| command.raw_operands.iter().any(|t| it.contains(t)));
    if command.kind == Kind::Raw || raw_operand || arguments.has_any(command.raw_flags) {
        return Verdict::Raw;
    }
    let mut sought = arguments.values_of(command.pattern_flags);
    if sought.is_empty() && !command.pattern_flags.is_empty() {
        sought.extend(arguments.operands.get(words.split_whitespace().count()).map(String::as_str));
    }
    Verdict::Compact(Treatment {
        label: format!("{} {words}", tool.names[0]).trim_end().to_owned(),
        kind: command.kind,
        recognisers: command.recognisers.to_vec(),
        runs_others: command.runs_others,
        long: command.long,
        fragment: false,
        interactive: command.interactive,
        sought: sought.into_iter().map(String::from).collect(),
        verbose: asks_for_detail(command, arguments),
    })
}

/// A command that such a flag selects has recognisers made for it.
fn asks_for_detail(command: &Command, arguments: &Arguments) -> bool {
    let mut flags =
        ALWAYS_VERBOSE.iter().chain(command.verbose_flags).filter(|it| !command.with_flags.contains(it));
    flags.any(|flag| arguments.has_any(&[flag]) || arguments.operands.iter().any(|it| it == flag))
}
