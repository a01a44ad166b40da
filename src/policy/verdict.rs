//! What the permission rules say of a call and of the calls inside it.

use std::borrow::Cow;
use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;

use super::git_alias::{self, Expansion};
use super::matching::{Subject, absolute, names_tool};
use crate::bash::wrappers::{self, tool_of};
use crate::bash::{self, scripts};
use crate::call::quote;
use crate::catalog::canonical_tool;
use crate::config::{Config, Rule};

/// Bounds the work on aliases that name each other, and on absurd chains of wrappers.
const MAX_DEPTH: usize = 128;
const MAX_ALIASES: usize = 32;

#[derive(Clone, Debug, Default)]
pub enum Verdict {
    #[default]
    Pass,
    Ask(Rule),
    Deny(Rule),
}

impl Verdict {
    pub fn rule(&self) -> Option<&Rule> {
        match self {
            Verdict::Pass => None,
            Verdict::Ask(rule) | Verdict::Deny(rule) => Some(rule),
        }
    }

    /// One line that names the rule, its file and its reason.
    pub fn message(&self) -> Option<String> {
        let rule = self.rule()?;
        let verdict = if matches!(self, Verdict::Deny(_)) { "denied by" } else { "approval needed under" };
        let reason = rule.reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
        Some(format!("{verdict} the rule {rule}{reason}").replace(['\r', '\n'], " "))
    }

    /// Orders verdicts: any deny, then the ask with the longest rule.
    pub fn strength(&self) -> usize {
        match self {
            Verdict::Pass => 0,
            Verdict::Ask(rule) => rule.command.len(),
            Verdict::Deny(_) => usize::MAX,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Judgement {
    pub verdict: Verdict,
    /// A rule asks about a call inside this one, which may meet a shim of its own.
    pub asks_inside: bool,
    /// An allow rule, and the ask rule that it lifted.
    pub lifted: Option<(Rule, Rule)>,
}

/// Whether the commands of `sh -c SCRIPT` count as part of the call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scripts {
    Read,
    /// They will meet the shims one by one.
    Skip,
}

pub fn judge(words: &[String], config: &Config, scripts: Scripts) -> Judgement {
    let config = with_rules_of_repository(words, config);
    let mut judge =
        Judge { config: &config, scripts, pending: VecDeque::new(), aliases: 0, found: Judgement::default() };
    judge.call(words, 0);
    let mut seen = HashSet::new();
    while let Some((words, depth)) = judge.pending.pop_front() {
        if !seen.contains(&words) {
            judge.call(&words, depth);
            seen.insert(words);
        }
    }
    judge.found
}

/// Whether words that the shell has yet to expand could make a rule catch this call.
pub fn is_near_a_rule(words: &[String], config: &Config) -> bool {
    let mut rules = config.permissions.deny.iter().chain(&config.permissions.ask);
    rules.any(|rule| names_tool(rule, &words[0]) && Subject::new(words, &config.folder).is_near(rule))
        || wrappers::inner(words).iter().any(|inner| {
            let mut rules = config.permissions.deny.iter().chain(&config.permissions.ask);
            rules.any(|rule| names_tool(rule, &inner.program))
        })
}

/// `git -C elsewhere` works on another project, whose rules hold too.
pub fn with_rules_of_repository<'a>(words: &[String], config: &'a Config) -> Cow<'a, Config> {
    let mut config = Cow::Borrowed(config);
    if words.first().is_some_and(|program| tool_of(program) == "git") && words.iter().any(|word| word == "-C")
    {
        let subject = Subject::new(words, &config.folder);
        let moves = subject.as_spelled().flags.iter().filter(|flag| flag.name == "git -C");
        let moved: PathBuf = moves.flat_map(|flag| &flag.value).collect();
        let folder = absolute(&moved.to_string_lossy(), &config.folder);
        if folder.is_dir() && config.has_other_projects_at(&folder) {
            config.to_mut().add_projects(&folder);
        }
    }
    config
}

struct Judge<'a> {
    config: &'a Config,
    scripts: Scripts,
    pending: VecDeque<(Vec<String>, usize)>,
    aliases: usize,
    found: Judgement,
}

impl Judge<'_> {
    fn call(&mut self, words: &[String], depth: usize) {
        let permissions = &self.config.permissions;
        let has_rules = !permissions.deny.is_empty() || !permissions.ask.is_empty();
        if words.is_empty() || !has_rules || matches!(self.found.verdict, Verdict::Deny(_)) {
            return;
        }
        self.apply_rules(words, depth);
        if depth == MAX_DEPTH {
            return;
        }
        for inner in wrappers::inner(words) {
            let args = words[inner.words].iter().skip(1).cloned();
            self.pending.push_back(([inner.program].into_iter().chain(args).collect(), depth + 1));
        }
        if let Some(length) = self.config.hooks.transparent_prefix(words) {
            self.pending.push_back((words[length..].to_vec(), depth + 1));
        }
        // What git starts finds git's own folder first on PATH, not the shims.
        if (self.scripts == Scripts::Read || tool_of(&words[0]) == "git")
            && let Some(script) = scripts::inner(words)
        {
            let args = words.get(script.words.end + 1..).unwrap_or_default();
            self.script(&words[script.words].join(" "), args, depth);
        }
    }

    fn apply_rules(&mut self, words: &[String], depth: usize) {
        let config = self.config;
        let [deny, ask] = [&config.permissions.deny, &config.permissions.ask]
            .map(|rules| rules.iter().filter(|rule| names_tool(rule, &words[0])).collect::<Vec<_>>());
        let is_git = canonical_tool(tool_of(&words[0])).eq_ignore_ascii_case("git");
        if deny.is_empty() && ask.is_empty() {
            return;
        }
        let mut subject = Subject::new(words, &config.folder);
        if is_git {
            self.expand_aliases(&mut subject, words, depth);
        }
        if let Some(rule) = deny.into_iter().find(|rule| subject.is_caught_by(rule)) {
            self.found.verdict = Verdict::Deny(rule.clone());
            return;
        }
        for rule in ask.into_iter().filter(|rule| subject.is_caught_by(rule)) {
            let lifts = |allow: &&Rule| names_tool(allow, &words[0]) && subject.is_exempt(allow, rule);
            if let Some(allow) = config.permissions.allow.iter().find(lifts) {
                self.found.lifted = Some((allow.clone(), rule.clone()));
                continue;
            }
            self.found.asks_inside |= depth > 0;
            let verdict = Verdict::Ask(rule.clone());
            if verdict.strength() > self.found.verdict.strength() {
                self.found.verdict = verdict;
            }
        }
    }

    fn expand_aliases(&mut self, subject: &mut Subject, words: &[String], depth: usize) {
        let (mut words, mut seen) = (Cow::Borrowed(words), Default::default());
        while self.aliases < MAX_ALIASES
            && let Some(expansion) = git_alias::expand(&words, &self.config.folder, &mut seen)
        {
            self.aliases += 1;
            match expansion {
                Expansion::Git(expanded) => {
                    subject.add_spelling(&expanded);
                    words = Cow::Owned(expanded);
                }
                Expansion::Shell { script, args } => {
                    let quoted: Vec<String> = args.iter().map(|arg| quote(arg)).collect();
                    return self.script(&format!("{script} {}", quoted.join(" ")), &args, depth);
                }
            }
        }
    }

    /// `args` stand in for `$@` and `$1`.
    fn script(&mut self, text: &str, args: &[String], depth: usize) {
        for command in bash::parse(text).into_iter().flat_map(|script| script.commands) {
            let expand = |word: bash::Word| match word.text.trim_matches(['$', '{', '}']) {
                _ if word.literal || args.is_empty() => vec![word.text],
                "@" | "*" => args.to_vec(),
                name => {
                    let position =
                        name.parse::<usize>().ok().and_then(|number| args.get(number.checked_sub(1)?));
                    vec![position.cloned().unwrap_or(word.text)]
                }
            };

            self.pending.push_back((command.words.into_iter().flat_map(expand).collect(), depth + 1));
        }
    }
}
