//! A name for what a tool call is like: `go test | tail`, `git status; git diff`, `(read tool)`.
//! It holds no argument, so a report can be shared.

use crate::bash::{self, Script, Simple, Sink, wrappers};
use crate::catalog::{self, Grammar, Meaning, Role};
use crate::compact::{self, Reason, Request, Site};
use crate::store::journal::printable;
use crate::{Call, config};

const NAME_CHARS: usize = 40;
const MOST_PIPELINES: usize = 2;

#[derive(Default)]
pub struct Shape {
    pub name: String,
    /// Why the tool that printed it has no filter, where there is one such tool.
    pub unfiltered: Option<Reason>,
    pub has_rtk: bool,
}

pub fn of(request: &Request) -> Shape {
    let named = |name: &str| Shape { name: name.into(), ..Shape::default() };
    if let Some(name) = request.tool.built_in_label() {
        return named(name);
    }
    let Some(script) = bash::parse(&request.input).ok().filter(|it| !it.commands.is_empty()) else {
        return named("(script)");
    };
    // `bash -c` prints what its script does, whose commands are listed too.
    let runs_script = |at: usize| script.commands.iter().any(|command| command.runner == Some(at));
    let commands = script.commands.iter().enumerate().filter(|(at, _)| !runs_script(*at)).map(|(_, it)| it);
    let mut heard = Vec::from_iter(commands.clone().filter(|it| it.stdout == Sink::Model && speaks(it)));
    if heard.is_empty() {
        heard.extend(commands.clone().find(|it| speaks(it)).or(commands.clone().next_back()));
    }
    let mut names: Vec<String> = Vec::new();
    for last in &heard {
        let first = producer(&script, last).map_or(String::new(), |first| name(first) + " | ");
        names.extend(Some(first + &name(last)).filter(|name| !names.contains(name)));
    }
    if names.len() > MOST_PIPELINES {
        names.splice(MOST_PIPELINES.., ["...".into()]);
    }
    let only = heard.first().filter(|_| names.len() == 1).map(|last| producer(&script, last).unwrap_or(last));
    Shape {
        name: names.join("; "),
        unfiltered: only.and_then(|command| unfiltered(command, request)),
        has_rtk: script.commands.iter().any(|command| wrappers::behind(&command.texts()).has_rtk),
    }
}

/// Behind wrappers such as `timeout`, as far as the first tool that the catalog knows.
fn call_of(command: &Simple) -> Option<Call> {
    let words = command.texts();
    Call::from_words(&words[wrappers::behind(&words).start..])
}

fn speaks(command: &Simple) -> bool {
    call_of(command).is_some_and(|call| {
        !matches!(catalog::role(&call).0, Role::Quiet | Role::Echo)
            && !bash::is_builtin(&call.program.to_string_lossy())
    })
}

/// The first stage of the pipeline that `last` ends.
fn producer<'a>(script: &'a Script, last: &'a Simple) -> Option<&'a Simple> {
    let feeder =
        |stage: &&Simple| script.commands.iter().find(|it| Some(it.stdout) == stage.stdin.map(Sink::Pipe));
    std::iter::successors(Some(last), feeder).take(script.commands.len()).skip(1).last()
}

fn name(command: &Simple) -> String {
    let Some(call) = call_of(command) else { return "(script)".into() };
    let label = catalog::plan(&call).map(|plan| plan.label).filter(|label| label.contains(' '));
    let label = label.unwrap_or_else(|| with_subcommand(&call));
    printable(&label).chars().take(NAME_CHARS).collect()
}

/// Only a subcommand that the catalog lists, since any other word may be an argument.
fn with_subcommand(call: &Call) -> String {
    let tool = call.tool().to_string_lossy();
    let grammar = Grammar::of(&tool);
    let meaning = Meaning::of(grammar, &call.texts()[1..]);
    let words = Vec::from_iter(meaning.sure_operands().take(meaning.depth).map(|it| it.text.as_str()));
    let listed = (1..=words.len()).rev().find_map(|count| grammar.subcommand(&words[..count].join(" ")));
    listed.map_or_else(|| tool.to_string(), |subcommand| format!("{} {subcommand}", grammar.tool))
}

fn unfiltered(command: &Simple, request: &Request) -> Option<Reason> {
    let call = call_of(command).filter(|call| catalog::role(call).0 == Role::Other)?;
    compact::choose(&call, &Site { script_may_parse: request.script, ..Site::plain(config::get()) }).err()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_names_tools_and_never_an_argument() {
        for (input, expected) in [
            ("cd shop && FOO=1 timeout 5 git -C x status 2>&1", "git status"),
            ("bash -c 'git status'", "git status"),
            ("go test ./... 2>&1 | grep -v ok | tail -5", "go test | tail"),
            ("git diff > p", "git diff"),
            ("cat a; echo ---; cat b", "cat"),
            ("git diff; cat notes; ls", "git diff; cat; ..."),
            ("TOKEN=hunter2 ./bin/deploy --key hunter2", "deploy"),
            ("gh api repos/shop/hunter2", "gh api"),
            ("git hunter2", "git"),
            ("./export; cat a", "export; cat"),
            ("if then", "(script)"),
        ] {
            assert_eq!(of(&Request { input: input.into(), ..Request::default() }).name, expected, "{input}");
        }
    }
}
