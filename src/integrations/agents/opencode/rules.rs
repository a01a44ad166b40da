//! The last matching rule wins, and a plugin can neither approve nor prompt. "Always" at a
//! prompt for a rewrite would allow `rtk *`, so only what runs unasked both ways is rewritten.

use std::env;
use std::path::PathBuf;

use serde_json::{Map, Value, json};
use wildmatch::WildMatch;

use crate::agent::Agent;
use crate::catalog;
use crate::integrations::host::{Host, Listed, Objection, Permit, Request};
use crate::rewrite::{Rewrite, Step};

pub struct OpenCode {
    /// Pattern and action, in order.
    rules: Vec<(String, String)>,
    unreadable: bool,
}

impl OpenCode {
    /// rtk's plugin sends the rules in force. For upstream's, they are read from the config files.
    pub fn load(request: &Request) -> Self {
        let mut files = Listed::default();
        let sent = request.payload["rules"].as_array().cloned();
        let permissions = sent.unwrap_or_else(|| from_files(request, &mut files));
        let mut rules = Vec::new();
        for permission in &permissions {
            let for_bash =
                permission.as_object().into_iter().flatten().filter(|(tool, _)| wildcard(tool, "bash"));
            for setting in
                for_bash.map(|(_, setting)| setting).chain(permission.is_string().then_some(permission))
            {
                let patterns =
                    setting.as_object().into_iter().flatten().map(|(pattern, action)| (&**pattern, action));
                let all = patterns.chain([("*", setting)]);
                rules.extend(
                    all.filter_map(|(pattern, action)| Some((pattern.into(), action.as_str()?.into()))),
                );
            }
        }
        Self { rules, unreadable: files.has_unread_rules }
    }

    fn judge(&self, text: &str) -> Option<Objection> {
        let covers = |pattern: &str| {
            wildcard(pattern, text) || pattern.strip_suffix(" *").is_some_and(|stem| wildcard(stem, text))
        };
        match self.rules.iter().rfind(|(pattern, _)| covers(pattern))?.1.as_str() {
            "allow" => None,
            "deny" => Some(Objection::Denies),
            _ => Some(Objection::Asks),
        }
    }
}

impl Host for OpenCode {
    fn objection(&self, step: &Step) -> Option<Objection> {
        // What OpenCode holds against the text as typed, it enforces itself.
        let typed = step.has_rtk.then(|| self.judge(&step.rendered())).flatten();
        self.judge(&step.call.join(" ")).filter(|&objection| Some(objection) > typed)
    }

    fn permit<'a>(&self, request: &Request, plan: &'a Rewrite) -> Permit<'a> {
        Permit::those(plan, |step| {
            let span = step.command.span.clone();
            let (Some(written), Some(after)) =
                (request.command.get(span.clone()), request.command.get(span.end..))
            else {
                return false;
            };
            // OpenCode matches a command together with its redirections.
            let redirects = redirections(after);
            let is_free =
                |text: &str| self.judge(text).or(self.judge(&format!("{text}{redirects}"))).is_none();
            (self.rules.is_empty() || !step.command.nested) && is_free(written) && is_free(&step.rendered())
        })
    }

    fn has_unread_rules(&self) -> bool {
        self.unreadable
    }

    fn can_prompt(&self) -> bool {
        false
    }
}

/// `text` up to the end of its first command.
fn redirections(text: &str) -> &str {
    let ends = |&(at, c): &(usize, char)| {
        let in_redirect = text[..at].ends_with(['>', '<']) || text[at..].starts_with("&>");
        ";|\n)#".contains(c) || c == '&' && !in_redirect
    };
    text[..text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)].trim_end()
}

/// Puts `rtk PATTERN` after each rule, so that a rewrite meets the same rule as its original. An
/// allow rule gets one only for a tool in the catalog: `test *` must not allow `rtk test ANYTHING`.
pub fn twins(rules: &Map<String, Value>) -> Value {
    let mut twinned = Map::new();
    for (pattern, action) in rules {
        twinned.insert(pattern.clone(), action.clone());
        let tool = pattern.split([' ', '*', '?']).next().unwrap_or_default();
        let twin = format!("rtk {pattern}");
        let is_safe = action != "allow" || catalog::tool(tool).is_some();
        if is_safe && !["", "rtk"].contains(&tool) && !rules.contains_key(&twin) {
            twinned.insert(twin, action.clone());
        }
    }
    json!({"rules": twinned})
}

fn from_files(request: &Request, files: &mut Listed) -> Vec<Value> {
    let mut projects: Vec<_> =
        request.cwd.ancestors().flat_map(|dir| [dir.join(".opencode"), dir.into()]).collect();
    projects.reverse();
    let named = |variable| env::var_os(variable).map(PathBuf::from);
    let in_folder = |folder: PathBuf| ["opencode.json", "opencode.jsonc"].map(|name| folder.join(name));
    let global = Agent::OpenCode.home().into_iter().flat_map(in_folder).chain(named("OPENCODE_CONFIG"));
    let local = projects.into_iter().chain(named("OPENCODE_CONFIG_DIR")).flat_map(in_folder);
    let inline = |variable| serde_json::from_str::<Value>(&env::var(variable).ok()?).ok();
    let mut configs: Vec<Value> = global.chain(local).map(|path| files.json(&path)).collect();
    configs.extend(inline("OPENCODE_CONFIG_CONTENT"));
    let agent = request.payload["agent"].as_str().unwrap_or("build");
    let shared =
        configs.iter().map(|config| config["permission"].clone()).chain(inline("OPENCODE_PERMISSION"));
    shared.chain(configs.iter().map(|config| config["agent"][agent]["permission"].clone())).collect()
}

/// `*` is any text and `?` any character.
fn wildcard(pattern: &str, text: &str) -> bool {
    WildMatch::new(pattern).matches(text)
}
