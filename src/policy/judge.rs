//! Applies the permission rules to a call or a text, and to the calls inside it.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Instant;

use super::course::Course;
use super::git::alias::{self, Expansion};
use super::git::{Git, push};
use super::matching::{Subject, names_tool};
use super::verdict::{Judgement, Verdict};
use crate::bash::{self, Dialect, Unparsed, scripts, wrappers};
use crate::call::tool_of;
use crate::config::{Config, Rule};

/// No text of fewer calls is refused because the machine is slow.
const CALLS_WITHOUT_DEADLINE: usize = 200;

/// Whether the commands of `sh -c SCRIPT` count as part of the call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scripts {
    Read,
    /// They will meet the links one by one.
    Skip,
}

pub fn judge(words: &[String], config: &Config, scripts: Scripts) -> Judgement {
    let mut judge = Judge::new(scripts);
    judge.call(words, config, 0);
    judge.found
}

/// Judges all of a bash text.
pub fn judge_text(text: &str, config: &Config) -> Judgement {
    judge_in(Dialect::Bash, text, config)
}

pub fn judge_in(dialect: Dialect, text: &str, config: &Config) -> Judgement {
    let mut judge = Judge::new(Scripts::Read);
    judge.script(dialect, text, &[], config, 0);
    judge.found
}

/// The verdict on a text that holds a script which does not parse. That may be in another shell's
/// language, so it is refused only if it has the name of a guarded tool.
pub fn judge_unread(text: &str, cause: Unparsed, config: &Config) -> Verdict {
    let unquoted = text.replace(['"', '\'', '\\'], "");
    // To PowerShell, a backslash parts folders and a backtick escapes.
    let both = format!("{unquoted} {}", text.replace(['"', '\'', '`'], ""));
    let typed: HashSet<_> = both.split(|c: char| !c.is_alphanumeric() && !"-_.+".contains(c)).collect();
    let others = typed.iter().flat_map(|&word| bash::spellings(&[word.into()])).flatten();
    let words = Vec::from_iter(others.chain(typed.iter().map(|&word| word.into())));
    let is_named = || guards(config).any(|rule| words.iter().any(|word| names_tool(rule, word)));
    if matches!(cause, Unparsed::TooLong | Unparsed::TooDeep | Unparsed::TooSlow) || is_named() {
        Verdict::unchecked(cause, config)
    } else {
        Verdict::Pass
    }
}

/// Whether words that the shell has yet to expand could make a rule catch this call.
pub fn is_near_a_rule(words: &[String], config: &Config) -> bool {
    guards(config)
        .any(|rule| names_tool(rule, &words[0]) && Subject::new(words, &config.folder).is_near(rule))
        || wrappers::inner(words)
            .iter()
            .any(|inner| guards(config).any(|rule| names_tool(rule, &inner.program)))
}

fn guards(config: &Config) -> impl Iterator<Item = &Rule> {
    config.permissions.deny.iter().chain(&config.permissions.ask)
}

/// `git -C elsewhere` works on another project, whose rules hold too.
fn with_rules_of_repository<'a>(words: &[String], config: &'a Config) -> Cow<'a, Config> {
    let git = words.iter().any(|word| word == "-C").then(|| Git::of(words, &config.folder)).flatten();
    let mut config = Cow::Borrowed(config);
    if let Some(folder) =
        git.map(|git| git.folder()).filter(|it| it.is_dir() && config.has_other_projects_at(it))
    {
        config.to_mut().add_projects(&folder);
    }
    config
}

struct Judge {
    scripts: Scripts,
    start: Instant,
    /// Calls, each with its folder and the number of earlier ones that bear on it.
    seen: HashSet<(Vec<String>, PathBuf, usize)>,
    found: Judgement,
}

impl Judge {
    fn new(scripts: Scripts) -> Self {
        Self { scripts, start: Instant::now(), seen: HashSet::new(), found: Judgement::default() }
    }

    fn call(&mut self, words: &[String], config: &Config, depth: usize) {
        let config = &*with_rules_of_repository(words, config);
        if words.is_empty() || guards(config).next().is_none() || self.found.verdict.refuses() {
            return;
        }
        if depth > 0 && !self.seen.insert((words.to_vec(), config.folder.clone(), config.earlier.len())) {
            return;
        }
        let is_late = self.seen.len() > CALLS_WITHOUT_DEADLINE && self.start.elapsed() > bash::DEADLINE;
        if is_late || depth > 2 * bash::MAX_NESTING {
            let cause = if is_late { Unparsed::TooSlow } else { Unparsed::TooDeep };
            return self.found.verdict.raise(Verdict::Unchecked(cause));
        }
        self.apply_rules(words, config, depth);
        for spelling in bash::spellings(words) {
            self.call(&spelling, config, depth);
        }
        for inner in wrappers::inner(words) {
            self.call(&inner.call(words), config, depth + 1);
        }
        if let Some(length) = config.hooks.transparent_prefix(words) {
            self.call(&words[length..], config, depth + 1);
        }
        for script in super::package::scripts(words, &config.folder) {
            self.script(Dialect::Bash, &script, &[], config, depth + 1);
        }
        // What git starts finds git's own folder first on PATH, not the links.
        if self.scripts == Scripts::Read || tool_of(&words[0]) == "git" {
            for script in scripts::inner(&words[0], &words[1..]) {
                self.script(
                    script.dialect,
                    &script.text,
                    words.get(script.args.end + 2..).unwrap_or_default(),
                    config,
                    depth + 1,
                );
            }
        }
    }

    fn apply_rules(&mut self, words: &[String], config: &Config, depth: usize) {
        let permissions = &config.permissions;
        let [deny, ask] = [&permissions.deny, &permissions.ask]
            .map(|rules| Vec::from_iter(rules.iter().filter(|rule| names_tool(rule, &words[0]))));
        if deny.is_empty() && ask.is_empty() {
            return;
        }
        let mut subject = Subject::new(words, &config.folder);
        if subject.only_asks_for_help() {
            return;
        }
        let is_open = subject.may_be_git_alias() || words.iter().any(|word| word == "push");
        if is_open && !deny.iter().any(|rule| subject.is_caught_by(rule)) {
            self.ask_git(&mut subject, words, config, depth);
        }
        if let Some(rule) = deny.into_iter().find(|rule| subject.is_caught_by(rule)) {
            return self.found.verdict.raise(Verdict::Deny(rule.clone()));
        }
        for rule in ask.into_iter().filter(|rule| subject.is_caught_by(rule)) {
            let lifts = |allow: &&Rule| names_tool(allow, &words[0]) && subject.is_exempt(allow, rule);
            if let Some(allow) = permissions.allow.iter().find(lifts) {
                self.found.lifted = Some((allow.clone(), rule.clone()));
                continue;
            }
            self.found.asks_inside |= depth > 0;
            self.found.asks.push(rule.clone());
            self.found.verdict.raise(Verdict::Ask(rule.clone()));
        }
    }

    fn ask_git(&mut self, subject: &mut Subject, words: &[String], config: &Config, depth: usize) {
        let steps = alias::expansions(words, &config.folder);
        for step in &steps {
            match step {
                Expansion::Git(expanded) => subject.add_spelling(expanded),
                Expansion::Shell { script, args } => {
                    self.script(Dialect::Bash, script, args, config, depth + 1)
                }
            }
        }
        let is_open =
            |rule: &Rule| names_tool(rule, &words[0]) && subject.is_near(rule) && !subject.is_caught_by(rule);
        if guards(config).chain(&config.permissions.allow).any(is_open)
            && let Some(push) = push::spelled_out(alias::last(words, &steps), config)
        {
            subject.add_spelling(&push);
        }
    }

    /// `args` stand in for `$@` and `$1`.
    fn script(&mut self, dialect: Dialect, text: &str, args: &[String], config: &Config, depth: usize) {
        let script = match dialect.parse(text) {
            Ok(script) => script,
            Err(cause) if depth == 0 && dialect == Dialect::Bash => {
                return self.found.verdict.raise(Verdict::unchecked(cause, config));
            }
            Err(cause) => return self.found.verdict.raise(judge_unread(text, cause, config)),
        };
        let expand = |word: &bash::Word| match word.text.trim_matches(['$', '{', '}']) {
            _ if word.literal || args.is_empty() => vec![word.text.clone()],
            "@" | "*" => args.to_vec(),
            name => {
                let position = name.parse::<usize>().ok().and_then(|number| args.get(number.checked_sub(1)?));
                vec![position.unwrap_or(&word.text).clone()]
            }
        };
        let mut course = Course::new(config, script.subshells);
        for command in &script.commands {
            self.call(&Vec::from_iter(command.words.iter().flat_map(expand)), &course.config, depth + 1);
            self.call(&course.words(command), &course.config, depth + 1);
            course.follow(command);
        }
        if let Some(cause) = script.unread {
            self.found.verdict.raise(judge_unread(text, cause, &course.config));
        }
    }
}
