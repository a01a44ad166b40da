//! The agents that cannot be run in the tests, by their documented settings, and rtk's own plugins.

use std::env;
use std::path::{Path, PathBuf};

use super::listed::{Listed, Pattern};
use super::{Host, Objection, Permit, inside, strings};
use crate::agent::homes;
use crate::integrations::hook::{Request, read_only};
use crate::paths;
use crate::rewrite::{Rewrite, Step};

const DENIES: Option<Objection> = Some(Objection::Denies);
const ASKS: Option<Objection> = Some(Objection::Asks);
/// Of Vibe's built-in allow list, the commands that rtk may rewrite.
const VIBE_RUNS_UNASKED: &str = "git diff,git log,git status,diff,du,find,grep,ls,stat,tree,wc";

/// Pi has no rules, and the Hermes plugin asks Hermes itself.
pub fn plugin() -> Listed {
    Listed { can_prompt: true, program: env::var("RTK_REWRITE_PROGRAM").ok(), ..Listed::default() }
}

pub fn cursor(request: &Request) -> Listed {
    let mut host = Listed::default();
    let own = [homes::cursor(), homes::cursor_in_xdg()]
        .into_iter()
        .flatten()
        .map(|home| home.join("cli-config.json"));
    let files =
        ["cli.json", "permissions.json"].into_iter().flat_map(|name| layers(request, ".cursor", name));
    // A colon parts the program from its arguments: `npm:install*`.
    let pattern = |rule: &str| match rule.split_once(':') {
        Some((program, args)) if !program.contains(' ') => Pattern::prefix(&format!("{program} {args}")),
        _ => Pattern::prefix(rule),
    };
    for file in own.chain(files) {
        let settings = host.json(&file);
        for (list, objection) in [("allow", None), ("deny", DENIES)] {
            for rule in strings(&settings["permissions"][list]).filter_map(|rule| inside(rule, "Shell")) {
                host.add(pattern(rule), objection);
            }
        }
        strings(&settings["terminalAllowlist"]).for_each(|rule| host.add(pattern(rule), None));
    }
    host
}

pub fn vs_code(request: &Request) -> Listed {
    let mut host = Listed { can_prompt: true, ..Listed::default() };
    let user =
        paths::home().and_then(|_| dirs::config_dir()).map(|folder| folder.join("Code/User/settings.json"));
    for file in user.into_iter().chain(layers(request, ".vscode", "settings.json")) {
        let settings = host.json(&file);
        for (key, value) in settings["chat.tools.terminal.autoApprove"].as_object().into_iter().flatten() {
            let objection = if value == false || value["approve"] == false { ASKS } else { None };
            match key.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')) {
                Some((regex, flags)) if flags.contains('i') => {
                    host.add_regex(&format!("(?i){regex}"), str::to_owned, objection)
                }
                Some((regex, _)) => host.add_regex(regex, str::to_owned, objection),
                None => host.add_prefixes([key.as_str()].into_iter(), objection),
            }
        }
    }
    host
}

pub fn droid(request: &Request) -> Listed {
    let mut host = Listed { can_prompt: true, ..Listed::default() };
    for file in ["settings.json", "settings.local.json"]
        .into_iter()
        .flat_map(|name| layers(request, ".factory", name))
    {
        let settings = host.json(&file);
        for (list, objection) in
            [("commandAllowlist", None), ("commandDenylist", ASKS), ("commandBlocklist", DENIES)]
        {
            host.add_prefixes(strings(&settings[list]), objection);
        }
    }
    host
}

pub fn vibe(request: &Request) -> Listed {
    let mut host = Listed::default();
    let own = homes::vibe().map(|home| home.join("config.toml"));
    let mut permissions = Vec::new();
    for file in own.into_iter().chain(layers(request, ".vibe", "config.toml")) {
        let bash = &host.toml(&file)["tools"]["bash"];
        host.add_prefixes(strings(&bash["allowlist"]), None);
        host.add_prefixes(strings(&bash["denylist"]), DENIES);
        host.add_prefixes(strings(&bash["sensitive_patterns"]), ASKS);
        permissions.extend(bash["permission"].as_str().map(str::to_owned));
    }
    if permissions.is_empty() || permissions.iter().any(|permission| permission != "always") {
        host.add_prefixes(VIBE_RUNS_UNASKED.split(','), None);
    }
    host
}

/// Its protocol has no rewrite without a verdict, so only what plainly reads is approved.
pub struct Antigravity;

impl Host for Antigravity {
    fn objection(&self, _: &Step) -> Option<Objection> {
        None
    }

    fn permit<'a>(&self, request: &Request, plan: &'a Rewrite) -> Permit<'a> {
        let reads = |step: &Step, folder: &Path| read_only::surely(&step.command, folder);
        Permit::All { approve: read_only::holds_throughout(request, plan, reads) }
    }

    fn can_prompt(&self) -> bool {
        true
    }
}

/// `folder/name` in the home folder, and in the working folder and each above it.
fn layers(request: &Request, folder: &str, name: &str) -> Vec<PathBuf> {
    let roots = paths::home().into_iter().chain(request.cwd.ancestors().map(PathBuf::from));
    roots.map(|root| root.join(folder).join(name)).collect()
}
