//! What rtk would have done with one recorded command. In doubt, it claims no saving.

use std::path::Path;

use super::transcript::Exchange;
use crate::bash::{self, Simple, wrappers};
use crate::catalog::{self, Kind, Treatment};
use crate::compact::{self, Filter, Site};
use crate::filter::{self, Recipe};
use crate::stats::Totals;
use crate::store::journal::{Meter, cut, printable};
use crate::{Call, Exit, config};

/// They print nothing, or only a line of the model's own between other commands' output.
const QUIET: &[&str] = &[
    "cd", "pushd", "popd", "export", "unset", "set", "source", ".", "true", ":", "sleep", "mkdir", "touch",
    "echo", "test", "[",
];
const NAME_CHARS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    NoFilter,
    Raw,
    Piped,
    Mixed,
    Unparsed,
}

impl Reason {
    pub fn text(self) -> &'static str {
        match self {
            Reason::NoFilter => "no filter",
            Reason::Raw => "left raw on purpose",
            Reason::Piped => "a program read it first",
            Reason::Mixed => "several outputs in one, which cannot be replayed apart",
            Reason::Unparsed => "not understood as bash",
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    Covered(String),
    Uncovered(String, Reason),
    ThroughRtk,
    Bypassed(String),
}

pub fn replay(exchange: &Exchange, agent: &str, folder: &Path) -> (Outcome, Totals) {
    let (raw, failed) = (exchange.output.as_bytes(), exchange.status != 0);
    let baseline = match &exchange.seen {
        Some(seen) => Meter::of(seen.as_bytes()).tokens_in(seen.len() as u64),
        None => cut::tokens_seen(&Meter::of(raw), agent, failed),
    };
    let mut totals = Totals { commands: 1, baseline, shown: baseline, ..Totals::default() };
    let (label, recipe) = match choose(exchange) {
        Ok(chosen) => chosen,
        Err(outcome) => return (outcome, totals),
    };
    let compact = filter::compact(
        Recipe { limits: Some(config::get().limits.in_force()), ..recipe.run_in(folder) },
        raw,
        Exit::Code(exchange.status.into()),
    );
    if compact != raw {
        totals.shown = cut::tokens_seen(&Meter::of(&compact), agent, failed);
    }
    (Outcome::Covered(label), totals)
}

fn choose(exchange: &Exchange) -> Result<(String, Recipe), Outcome> {
    let script = bash::parse(&exchange.command)
        .map_err(|_| Outcome::Uncovered("(script)".into(), Reason::Unparsed))?;
    // `bash -c` prints what its script does, whose commands are listed too.
    let runs_script = |at: usize| script.commands.iter().any(|command| command.runner == Some(at));
    let commands = script.commands.iter().enumerate().filter(|(at, _)| !runs_script(*at));
    let steps: Vec<Step> = commands.filter_map(|(_, command)| Step::of(command)).collect();
    if let Some(step) = steps.iter().find(|step| step.bypasses) {
        return Err(Outcome::Bypassed(name(&step.call)));
    }
    if steps.iter().any(|step| step.has_rtk) || has_recall_mark(&exchange.output) {
        return Err(Outcome::ThroughRtk);
    }
    let speaks = |step: &&Step| !QUIET.iter().any(|quiet| step.call.program == *quiet);
    let heard: Vec<&Step> = steps.iter().filter(speaks).filter(|step| step.to_model).collect();
    let feeder = steps.iter().filter(speaks).find(|step| step.feeds_pipe);
    match (&heard[..], feeder) {
        ([], _) => {
            let step = steps.iter().find(speaks).or(steps.first());
            Err(Outcome::Uncovered(step.map_or("(script)".into(), |step| name(&step.call)), Reason::Raw))
        }
        ([step], _) => alone(&step.call, exchange.by_script).map_err(|reason| match feeder {
            Some(feeder) => {
                Outcome::Uncovered(format!("{} | {}", name(&feeder.call), name(&step.call)), Reason::Piped)
            }
            None => Outcome::Uncovered(name(&step.call), reason),
        }),
        ([first, ..], _) => {
            let label = format!("{}; ...", name(&first.call));
            together(&heard, exchange.by_script)
                .map(|recipe| (label.clone(), recipe))
                .ok_or(Outcome::Uncovered(label, Reason::Mixed))
        }
    }
}

fn has_recall_mark(output: &str) -> bool {
    output.lines().any(|line| line.starts_with('[') && line.ends_with(']') && line.contains(": rtk recall "))
}

fn alone(call: &Call, by_script: bool) -> Result<(String, Recipe), Reason> {
    match compact::choose(call, &site(by_script)) {
        Ok(choice) => Ok((choice.label.clone(), choice.recipe(true))),
        Err(compact::Reason::NoFilter) => Err(Reason::NoFilter),
        Err(_) => Err(Reason::Raw),
    }
}

fn site(by_script: bool) -> Site<'static> {
    Site { script_may_parse: by_script, ..Site::plain(config::get()) }
}

/// Logs can be replayed as one, since each recogniser keeps the lines that it does not know.
fn together(steps: &[&Step], by_script: bool) -> Option<Recipe> {
    let mut all = Treatment { runs_others: false, ..Treatment::by_content("") };
    for step in steps {
        let plan = match compact::choose(&step.call, &site(by_script)).ok()?.filter {
            Filter::Catalog(plan) if plan.kind != Kind::Content => plan,
            _ => return None,
        };
        all.runs_others |= plan.runs_others;
        all.recognisers.retain(|name| !plan.recognisers.contains(name));
        all.recognisers.extend(plan.recognisers);
    }
    Some(Recipe::from(&all))
}

/// The catalog's label or the program's name, so that a report can be shared without its arguments.
fn name(call: &Call) -> String {
    let label =
        catalog::plan(call).map_or_else(|| call.tool().to_string_lossy().into_owned(), |plan| plan.label);
    printable(&label).chars().take(NAME_CHARS).collect()
}

struct Step {
    call: Call,
    to_model: bool,
    feeds_pipe: bool,
    has_rtk: bool,
    bypasses: bool,
}

impl Step {
    /// Looks behind wrappers such as `timeout`, as far as the first tool that the catalog knows.
    fn of(command: &Simple) -> Option<Self> {
        let words = command.texts();
        let wrappers::Behind { start, has_rtk, bypasses, .. } = wrappers::behind(&words);
        Some(Self {
            call: Call::from_words(&words[start..])?,
            to_model: command.to_model,
            feeds_pipe: !command.to_model && !command.writes_file && !command.nested,
            has_rtk,
            bypasses: bypasses || command.assignments.iter().any(|word| wrappers::disables_rtk(&word.text)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_output_that_the_model_read_is_replayed() {
        let uncovered = |name: &str, reason| Outcome::Uncovered(name.into(), reason);
        for (command, expected) in [
            ("cd shop && FOO=1 timeout 5 git -C x status 2>&1", Outcome::Covered("git status".into())),
            ("bash -c 'git status'", Outcome::Covered("git status".into())),
            ("git diff | head -5", uncovered("git diff | head", Reason::Piped)),
            ("git diff > p", uncovered("git diff", Reason::Raw)),
            ("git status --porcelain", uncovered("git", Reason::Raw)),
            ("git diff; cat notes", uncovered("git diff; ...", Reason::Mixed)),
            ("TOKEN=hunter2 ./bin/deploy --key hunter2", uncovered("deploy", Reason::NoFilter)),
            ("if then", uncovered("(script)", Reason::Unparsed)),
            ("rtk git status", Outcome::ThroughRtk),
            ("RTK_DISABLED=1 git diff", Outcome::Bypassed("git diff".into())),
            ("rtk bypass git diff", Outcome::Bypassed("git diff".into())),
        ] {
            assert_eq!(
                replay(
                    &Exchange { command: command.into(), ..Exchange::default() },
                    "claude",
                    Path::new("/")
                )
                .0,
                expected,
                "{command}"
            );
        }
    }
}
