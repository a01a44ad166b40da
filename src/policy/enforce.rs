//! Applies the rules to a call that is about to start.

use std::env;

use super::approval::Id;
use super::judge::{Scripts, judge};
use super::pass;
use super::person::Person;
use super::substitute::{self, Substitution};
use super::verdict::{Judgement, Verdict};
use crate::config::trust::Trust;
use crate::config::{self, Config, Rule};
use crate::reader::{self, Reader, witness};
use crate::sys::set_variable;
use crate::sys::streams::{STDERR, STDOUT};
use crate::{Call, Exit, Via, catalog, warn};

/// What the rules make of a call. Finding out changes nothing.
pub struct Outcome<'a> {
    pub judgement: Judgement,
    pub substitution: Option<Substitution<'a>>,
}

impl<'a> Outcome<'a> {
    pub fn of(call: &Call, via: Via, config: &'a Config) -> Self {
        let scripts = if via == Via::Link { Scripts::Skip } else { Scripts::Read };
        let words = call.texts();
        let mut judgement = judge(&words, config, scripts);
        let may_rewrite = via != Via::Bypass && !judgement.verdict.refuses();
        let substitution = may_rewrite.then(|| substitute::find(call, &words, config)).flatten();
        if let Some(substitution) = &substitution {
            let second = judge(&substitution.call.texts(), config, Scripts::Read);
            judgement.verdict.raise(second.verdict);
            judgement.asks_inside |= second.asks_inside;
        }
        Self { judgement, substitution }
    }
}

/// Gives the call to run. On a refusal, the reason has been printed. `Via::Bypass` also stands for `RTK_DISABLED`.
pub fn enforce(call: Call, via: Via) -> Result<Call, Exit> {
    let config = config::get();
    // `git -C` may lead to a project with rules, even where none hold.
    if config.files.is_empty() && config.problems.is_empty() && !call.args.iter().any(|arg| arg == "-C") {
        return Ok(call);
    }
    let Outcome { judgement, substitution } = Outcome::of(&call, via, config);
    // `rtk shim exec` starts its shell this way, and the tools in the script will tell.
    let is_shell = via == Via::Link && catalog::is_posix_shell(call.tool());
    let notices = if is_shell { Vec::new() } else { notices(&call, config) };
    let has_effect = judgement.verdict.objects() || substitution.is_some();
    if !has_effect && notices.is_empty() || via != Via::Typed && witness::is_internal_call() {
        return Ok(call);
    }
    if has_effect || reader::judge(STDERR) != Reader::Program {
        notices.iter().for_each(warn);
    }
    let announcement = substitution.as_ref().map(Substitution::announcement);
    let refusal = match &judgement.verdict {
        Verdict::Pass => None,
        Verdict::Deny(_) | Verdict::Unchecked(_) => judgement.verdict.message(),
        Verdict::Ask(rule) => seek_approval(&call, rule, &judgement, config).err(),
    };
    if let Some(refusal) = refusal {
        let rewritten =
            substitution.map(|done| format!("rewritten to `{}`, which is ", done.rule.to.join(" ")));
        let is_denied = matches!(judgement.verdict, Verdict::Deny(_));
        warn(format!("{}{refusal}", rewritten.filter(|_| is_denied).unwrap_or_default()));
        return Err(Exit::CANNOT_RUN);
    }
    // After `2>&1`, the line would become part of the data.
    let joins_data = || STDERR.identity() == STDOUT.identity() && reader::judge(STDOUT) == Reader::Program;
    announcement.into_iter().filter(|_| !joins_data()).for_each(warn);
    let Some(Substitution { rule, call }) = substitution else { return Ok(call) };
    let applied = env::var(substitute::APPLIED).unwrap_or_default();
    set_variable(substitute::APPLIED, format!("{applied}\n{}", rule.from.command).trim_start());
    Ok(call)
}

/// Fails with the line that refuses the call.
pub fn seek_approval(call: &Call, rule: &Rule, judgement: &Judgement, config: &Config) -> Result<(), String> {
    let message = judgement.verdict.message().unwrap_or_default();
    let id = Id::of(call, &config.folder);
    if !pass::spend(&[&rule.command, &id.to_string()]) && !id.spend() && !super::prompts::cover(rule, config)
    {
        let Some(mut person) = Person::at_terminal() else {
            id.request(call, &config.folder);
            return Err(format!("{message}; {}", id.advice()));
        };
        if !person.agrees(&format!("{message}. Run `{call}`?")) {
            return Err(format!("not approved, under the rule {rule}"));
        }
    }
    // The call inside a launcher may meet a shim too, and another tool's shim may send this one back.
    let subject = if judgement.asks_inside { rule.command.clone() } else { id.to_string() };
    if let Ok(name) = pass::issue(&subject, judgement.asks_inside) {
        set_variable(pass::VARIABLE, &name);
    }
    Ok(())
}

/// A mistake in a file is told on every call, and an edit since `rtk trust` on the calls that it may touch.
fn notices(call: &Call, config: &Config) -> Vec<String> {
    let tool = call.tool().to_string_lossy();
    let changed = config
        .files
        .iter()
        .filter(|file| file.trust == Some(Trust::Changed) && file.source.text.contains(&*tool));
    config.first_problem().into_iter().chain(changed.filter_map(|file| file.notice())).collect()
}
