//! The rules that links alone cannot enforce, because their calls never meet a link.

use crate::bash::is_builtin;
use crate::config::{Config, Rule};
use crate::policy::matching::tool_named;
use crate::tool::resolve;
use crate::{Call, Error, links};

/// Shells run these themselves, though there is a program of the same name.
const ALSO_BUILT_IN: &[&str] = &["echo", "printf", "kill", "test", "[", "pwd", "true", "false"];

pub struct Gap {
    pub text: String,
    pub is_rewrite: bool,
}

pub fn all(config: &Config) -> Vec<Gap> {
    let linked = links::wanted(&resolve::search_path());
    let permissions = config.permissions.deny.iter().chain(&config.permissions.ask).map(|rule| (rule, false));
    let rewrites = config.rewrites.iter().map(|rewrite| (&rewrite.from, true));
    let describe = |(rule, is_rewrite): (&Rule, bool)| {
        let (program, tool) = (rule.words().into_iter().next()?, tool_named(rule));
        // A tool that is not installed needs no deny rule, but a rewrite may be meant to stand in for it.
        let is_absent = is_rewrite && !linked.contains(&tool);
        let why =
            cause(&program, &linked).or_else(|| is_absent.then(|| format!("`{tool}` is not installed")))?;
        Some(Gap { text: format!("the rule {rule} does not hold through links alone, as {why}"), is_rewrite })
    };
    permissions.chain(rewrites).filter_map(describe).collect()
}

/// `all`, each with what to do about it. Where commands' text `is_checked`, permissions have no gap.
pub fn warnings(config: &Config, is_checked: bool) -> impl Iterator<Item = Error> {
    all(config).into_iter().filter(move |gap| gap.is_rewrite || !is_checked).map(|gap| {
        let command = if gap.is_rewrite { "rtk init" } else { "rtk install" };
        Error::new(gap.text).hint(format!("it holds in an agent after `{command}`"))
    })
}

/// Why a command that starts with this word meets no link.
pub fn cause(program: &str, linked: &links::Names) -> Option<String> {
    let is_installed = || Call::from_words([program]).is_some_and(|call| resolve::real_tool(&call).is_some());
    if program.contains('/') {
        Some("a call by path meets no link".into())
    } else if is_builtin(program) || ALSO_BUILT_IN.contains(&program) {
        Some(format!("`{program}` is part of the shell"))
    } else {
        (!linked.contains(program) && is_installed()).then(|| format!("`{program}` never gets a link"))
    }
}
