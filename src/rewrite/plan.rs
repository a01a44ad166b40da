//! The steps of a whole text, and the text with their prefixes.

use std::time::Instant;

use super::functions::Sourced;
use super::step::{Scene, Step, Why};
use crate::bash::wrappers::replaces_path;
use crate::bash::{self, Dialect, Simple, Unparsed};
use crate::call::quote;
use crate::config::{self, Config};
use crate::policy::{self, Course, Verdict, pass, person};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub struct Rewrite {
    text: String,
    dialect: Dialect,
    pub steps: Vec<Step>,
    /// Nothing runs or is written besides the steps as they read: no substitution, nothing uninspected.
    pub script_is_plain: bool,
    /// The shell word that runs rtk.
    pub rtk: String,
}

pub fn plan(text: &str, config: &Config) -> Result<Rewrite, Unparsed> {
    plan_in(Dialect::Bash, text, config)
}

pub fn plan_in(dialect: Dialect, text: &str, config: &Config) -> Result<Rewrite, Unparsed> {
    let start = Instant::now();
    let script = dialect.parse(text)?;
    let mut course = Course::new(config, script.subshells);
    let mut redefined = script.functions;
    let (is_disabled, mut lost_rtk, mut lost_config) = (config::disabled(), false, false);
    let (mut steps, mut sourced) = (Vec::<Step>::new(), Sourced::default());
    for command in script.commands {
        if steps.len() > 200 && start.elapsed() > bash::DEADLINE {
            return Err(Unparsed::TooSlow);
        }
        let scene = Scene {
            config: &course.config,
            redefined: &redefined,
            sourced: &sourced,
            is_disabled,
            lost_rtk,
            is_clear: !script.opaque,
        };
        let mut step = Step::new(command, scene);
        if runs_through_rtk(&step.command, &steps) {
            step.prefix = None;
        }
        let words = course.words(&step.command);
        if words != step.command.texts() {
            let verdict = policy::judge(&words, &course.config, policy::Scripts::Read).verdict;
            if verdict.strength() > step.verdict.strength() {
                step.guard_whole_text(verdict);
            }
        }
        lost_rtk |= loses_path(&step.command);
        lost_config |= hides_config(&step.command);
        let skips_function =
            step.prefix.is_some() && sourced.may_define(&step.call[0]) && !step.verdict.refuses();
        if (lost_config || skips_function) && step.verdict.objects() {
            // An rtk at this place would miss the rule or skip a function, so it goes in front of the whole text.
            step.guard_whole_text(Verdict::Pass);
        }
        if step.call.first().is_some_and(|program| program == "alias") {
            redefined.extend(step.call[1..].iter().flat_map(|name| name.split('=').next()).map(Into::into));
        }
        sourced.follow(
            &step.command,
            text,
            (!course.config.folder_is_guess).then_some(&course.config.folder),
        );
        course.follow(&step.command);
        steps.push(step);
    }
    if let (Some(cause), Some(last)) = (script.unread, steps.last_mut())
        && let verdict @ Verdict::Unchecked(_) = policy::judge_unread(text, cause, &course.config)
    {
        last.guard_whole_text(verdict);
    }
    // PowerShell can do anything in an expression, with no command.
    let script_is_plain = dialect == Dialect::Bash
        && !script.opaque
        && !script.substitutes
        && !script.writes_file
        && !script.has_hidden_effects
        && redefined.is_empty();
    Ok(Rewrite { text: text.into(), dialect, steps, script_is_plain, rtk: "rtk".into() })
}

/// Whether the command is in the script of one that rtk checks as a whole.
fn runs_through_rtk(command: &Simple, steps: &[Step]) -> bool {
    command.runner.map(|index| &steps[index]).is_some_and(|runner| {
        runner.has_rtk
            || runner.prefix.is_some() && runner.verdict.objects()
            || runs_through_rtk(&runner.command, steps)
    })
}

fn hides_config(command: &Simple) -> bool {
    const FOLDERS: [&str; 3] = ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];
    let mut words = command.assignments.iter().chain(&command.words).map(|word| word.text.as_str());
    let unsets = words.clone().any(|word| ["unset", "-u", "--unset"].contains(&word));
    words.any(|word| match word.split_once('=') {
        Some((name, _)) => FOLDERS.contains(&name) || replaces_path(word),
        None => unsets && (FOLDERS.contains(&word) || word == "PATH"),
    })
}

fn loses_path(command: &Simple) -> bool {
    let mut words = command.words.iter().map(|word| word.text.as_str());
    match words.next() {
        None => command.assignments.iter().any(|word| replaces_path(&word.text)),
        Some("export" | "declare" | "typeset" | "local" | "readonly") => words.any(replaces_path),
        Some("unset") => words.any(|name| name == "PATH"),
        Some(_) => false,
    }
}

impl Rewrite {
    /// The strongest verdict of rtk's own rules.
    pub fn verdict(&self) -> &Verdict {
        const PASS: &Verdict = &Verdict::Pass;
        self.steps
            .iter()
            .rev()
            .map(|step| &step.verdict)
            .max_by_key(|verdict| verdict.strength())
            .unwrap_or(PASS)
    }

    /// The text with the prefixes of the steps that `keep` accepts, or `None` if that changes nothing.
    pub fn render(&self, keep: impl Fn(&Step) -> bool) -> Option<String> {
        self.render_with(keep, |_| Ok(None)).ok().filter(|text| *text != self.text)
    }

    /// The text to run once the host has prompted for rtk's ask rules: each such step carries a pass.
    pub fn render_prompted(&self, keep: impl Fn(&Step) -> bool) -> Result<String> {
        person::refuse_tool_shell("approve")?;
        self.render_with(keep, |step| match &step.verdict {
            Verdict::Ask(rule) => {
                pass::issue(&rule.command, step.command.repeats || step.is_repeated).map(Some)
            }
            _ => Ok(None),
        })
    }

    fn render_with(
        &self,
        keep: impl Fn(&Step) -> bool,
        pass_for: impl Fn(&Step) -> Result<Option<String>>,
    ) -> Result<String> {
        let assignment =
            |step| Ok::<_, Error>(pass_for(step)?.map(|name| format!("{}={name} ", pass::VARIABLE)));
        // A path with quotes of its own cannot go inside another word's quotes.
        let fits = |step: &Step| {
            step.command.editable && (step.command.runner.is_none() || !self.rtk.contains(['\'', '"', '\\']))
        };
        let kept = |step: &Step| step.prefix.as_ref().filter(|_| keep(step)).cloned();
        let misfit = |step: &&Step| {
            step.verdict.objects() && kept(step).is_some_and(|prefix| prefix.why == Why::Rule) && !fits(step)
        };
        let mut insertions = Vec::new();
        if !self.steps.iter().any(|step| misfit(&step)) {
            for step in self.steps.iter().filter(|step| fits(step)) {
                let (command, prefix) = (&step.command, kept(step));
                // The last assignment wins, so this one goes after any that was typed.
                let start = command.words.first().map_or(command.span.start, |word| word.span.start);
                insertions.extend(assignment(step)?.map(|assignment| (start, assignment)));
                insertions
                    .extend(prefix.map(|prefix| (prefix.at, prefix.words.replacen("rtk", &self.rtk, 1))));
            }
            let text = splice(&self.text, &mut insertions);
            if insertions.is_empty() || self.reads_the_same(&text, &insertions) {
                return Ok(text);
            }
        }
        // No word can be inserted where it is needed, so rtk checks the text as a whole.
        let asked = self.steps.iter().filter(|step| step.verdict.objects() && kept(step).is_some());
        let Some(step) = asked.max_by_key(|step| step.verdict.strength()) else {
            return Ok(self.text.clone());
        };
        // No second PowerShell is sure to be there, or to get the text's quotes unchanged.
        if self.dialect == Dialect::PowerShell {
            return Ok(super::refusal(self.dialect, &step.verdict.message().unwrap_or_default()));
        }
        Ok(format!(
            "{}{} bypass bash -c {}",
            assignment(step)?.unwrap_or_default(),
            self.rtk,
            quote(&self.text)
        ))
    }

    /// Parses the result: it must have the same commands, and each inserted word must be a word of one.
    fn reads_the_same(&self, text: &str, insertions: &[(usize, String)]) -> bool {
        let count = |command: &Simple| command.assignments.len() + command.words.len();
        let added: usize =
            insertions.iter().flat_map(|(_, words)| shlex::split(words)).map(|words| words.len()).sum();
        let before: usize = self.steps.iter().map(|step| count(&step.command)).sum();
        self.dialect.parse(text).is_ok_and(|script| {
            script.commands.len() == self.steps.len()
                && script.commands.iter().map(count).sum::<usize>() == before + added
        })
    }
}

fn splice(text: &str, insertions: &mut [(usize, String)]) -> String {
    insertions.sort_by_key(|(at, _)| *at);
    let (mut result, mut copied) = (String::new(), 0);
    for (at, words) in insertions.iter() {
        result.extend([&text[copied..*at], words]);
        copied = *at;
    }
    result + &text[copied..]
}
