//! Whether one simple command gets `rtk` in front, and where.

use super::functions::{self, Sourced};
use crate::bash::wrappers::{self, Behind};
use crate::bash::{Simple, is_builtin};
use crate::call::tool_of;
use crate::compact::{self, Filter, Site};
use crate::config::Config;
use crate::policy::{self, Outcome, Verdict};
use crate::{Call, Via, catalog};

const OWN_COMMANDS: &str = "shim doctor init hook rewrite explain config trust untrust approve shell recall \
    bypass proxy run read err test log json summary deps env pipe format smart tools verify gain discover \
    result install uninstall status purge completions man help";

/// `rtk NAME` would not run the program of this name, so it needs `rtk bypass`.
fn is_own_command(name: &str) -> bool {
    name.starts_with('-') || OWN_COMMANDS.split_ascii_whitespace().any(|own| own == name)
}

#[derive(Clone, Debug)]
pub struct Step {
    pub command: Simple,
    /// Its words after assignments, wrappers and any `rtk`.
    pub call: Vec<String>,
    pub has_rtk: bool,
    pub verdict: Verdict,
    /// What a `[[rewrite]]` rule will run in its place.
    pub rewritten: Option<Call>,
    /// The line that tells of that.
    pub announcement: Option<String>,
    pub prefix: Option<Prefix>,
    /// Compaction and rewriting are turned off for it.
    pub is_disabled: bool,
    /// A wrapper such as `xargs` runs it many times.
    pub(super) is_repeated: bool,
}

#[derive(Clone, Debug)]
pub struct Prefix {
    /// The byte of the whole text at which `words` go. Meaningless unless the command is editable.
    pub at: usize,
    pub words: &'static str,
    pub why: Why,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    Compact,
    /// One of rtk's rules holds only if the call goes through rtk.
    Rule,
}

/// What the commands before this one have done to the shell.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub config: &'a Config,
    /// Names that are functions or aliases.
    pub redefined: &'a [String],
    pub sourced: &'a Sourced,
    /// `RTK_DISABLED` is set.
    pub is_disabled: bool,
    /// PATH may no longer lead to rtk.
    pub lost_rtk: bool,
    /// All of the text could be inspected.
    pub is_clear: bool,
}

impl Step {
    pub(super) fn new(command: Simple, scene: Scene) -> Self {
        let texts = command.texts();
        let target = wrappers::behind(&texts);
        let call = texts[target.start..].to_vec();
        let is_disabled = scene.is_disabled
            || command.assignments.iter().any(|word| wrappers::disables_rtk(&word.text))
            || target.bypasses;
        let entry = if is_disabled { Via::Bypass } else { Via::Typed };
        let outcome = Call::from_words(&call).map(|call| Outcome::of(&call, entry, scene.config));
        // A rule may name a wrapper, and then rtk goes in front of that.
        let whole =
            (target.start > 0).then(|| policy::judge(&texts, scene.config, policy::Scripts::Read).verdict);
        let (has_rtk, is_repeated) = (target.has_rtk, target.gets_arguments);
        let mut step = Self {
            command,
            call,
            has_rtk,
            verdict: Verdict::Pass,
            rewritten: None,
            announcement: None,
            prefix: None,
            is_disabled,
            is_repeated,
        };
        let Some(outcome) = outcome else { return step };
        step.verdict = outcome.judgement.verdict;
        step.announcement = outcome.substitution.as_ref().map(|substitution| substitution.announcement());
        step.rewritten = outcome.substitution.map(|substitution| substitution.call);
        if let Some(verdict) = whole.filter(|whole| whole.strength() > step.verdict.strength()) {
            step.verdict = verdict;
            step.prefix = step.prefix_at(0, "rtk bypass ", Why::Rule).filter(|_| tool_of(&texts[0]) != "rtk");
        } else if !has_rtk && !scene.redefined.contains(&step.call[0]) {
            let is_function =
                || scene.sourced.may_define(&step.call[0]) || functions::is_users(&step.call[0]);
            step.prefix =
                step.choose_prefix(&target, scene).filter(|_| step.verdict.objects() || !is_function());
        }
        step
    }

    /// Only an rtk in front of the whole text can apply this verdict, or the step's own.
    pub(super) fn guard_whole_text(&mut self, verdict: Verdict) {
        self.verdict.raise(verdict);
        self.prefix = Some(Prefix { at: 0, words: "rtk ", why: Why::Rule });
        self.command.editable = false;
    }

    pub fn is_builtin(&self) -> bool {
        self.call.first().is_some_and(|program| is_builtin(program))
    }

    /// This command's words as they read with the prefix.
    pub fn rendered(&self) -> String {
        let words = self.command.assignments.iter().chain(&self.command.words).map(|word| {
            let prefix =
                self.prefix.as_ref().filter(|prefix| !word.span.is_empty() && prefix.at == word.span.start);
            format!("{}{}", prefix.map_or("", |prefix| prefix.words), word.raw)
        });
        words.collect::<Vec<_>>().join(" ")
    }

    fn choose_prefix(&self, target: &Behind, scene: Scene) -> Option<Prefix> {
        let program = self.call[0].as_str();
        let is_builtin = self.is_builtin();
        let typed = if is_own_command(program) { "rtk bypass " } else { "rtk " };
        match self.verdict {
            Verdict::Deny(_) | Verdict::Unchecked(_) => {
                return self.prefix_at(target.start, typed, Why::Rule);
            }
            Verdict::Ask(_) if !is_builtin => return self.prefix_at(target.start, typed, Why::Rule),
            _ => {}
        }
        let hides_rtk = self.command.assignments.iter().any(|word| wrappers::replaces_path(&word.text));
        let words = &self.command.words[target.start..];
        if is_builtin || hides_rtk || scene.lost_rtk || !self.command.editable || words[0].span.is_empty() {
            return None;
        }
        if self.rewritten.is_some() && typed == "rtk " {
            return self.prefix_at(target.start, typed, Why::Rule);
        }
        let may_compact = !self.is_disabled && scene.is_clear && self.command.to_model && !target.wants_plain;
        if may_compact && let Some(start) = self.compactable(target, scene.config) {
            return self.prefix_at(start, "rtk ", Why::Compact);
        }
        // Only the running shell knows what `git push $FLAGS` comes to, so rtk must look again then.
        let pushes_from_unknown = scene.config.folder_is_guess && self.call.iter().any(|word| word == "push");
        let is_open = target.gets_arguments || pushes_from_unknown || words.iter().any(|word| !word.literal);
        (is_open && policy::is_near_a_rule(&self.call, scene.config))
            .then(|| self.prefix_at(target.start, "rtk bypass ", Why::Rule))?
    }

    /// The index of the word that starts a call which rtk compacts.
    fn compactable(&self, target: &Behind, config: &Config) -> Option<usize> {
        let skipped = config.hooks.transparent_prefix(&self.call).unwrap_or(0);
        let (start, words) = (target.start + skipped, &self.call[skipped..]);
        let program = &self.command.words[start];
        // `\git` and `"git"` ask for the plain tool, but a path may need quotes.
        let is_plain = !program.raw.contains(['\\', '"', '\'', '`']) || program.text.contains('/');
        let call = Call::from_words(words).filter(|_| is_plain && !is_own_command(&program.text))?;
        let is_excluded = skipped > 0 && policy::exclude::find(&self.call, config).is_some();
        // `| grep` and `| wc` have no paths to shorten, and a rewrite may cost a prompt.
        let is_known = compact::choose(&call, &Site::plain(config)).is_ok_and(|choice| match choice.filter {
            Filter::Catalog(plan) => self.command.stdin.is_none() || plan.kind == catalog::Kind::Log,
            Filter::Own(_) => true,
        });
        (is_known && !is_excluded && !program.span.is_empty()).then_some(start)
    }

    fn prefix_at(&self, word: usize, words: &'static str, why: Why) -> Option<Prefix> {
        Some(Prefix { at: self.command.words.get(word)?.span.start, words, why })
    }
}
