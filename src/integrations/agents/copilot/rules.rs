//! The CLI's rules are flags and saved approvals, and a hook's approval overrides even a deny.
//! A prompt for a rewrite would offer to approve all of `rtk`, so what would prompt is left alone.

use std::env;
use std::path::Path;

use crate::agent::Agent;
use crate::integrations::host::{
    ASKS, AgentProcess, Host, Listed, Objection, Permit, Request, inside, read_only, strings,
};
use crate::paths;
use crate::rewrite::{Rewrite, Step};

pub fn host(request: &Request) -> Box<dyn Host> {
    match AgentProcess::find().filter(|launcher| launcher.is(Agent::Copilot)) {
        Some(launcher) => Box::new(Copilot::load(request, &launcher)),
        None => vs_code(request),
    }
}

fn vs_code(request: &Request) -> Box<dyn Host> {
    let mut host = Listed { can_prompt: true, ..Listed::default() };
    let user = paths::home()
        .and_then(|_| crate::sys::places::config_dir())
        .map(|folder| folder.join("Code/User/settings.json"));
    for file in user.into_iter().chain(request.layers(".vscode", "settings.json")) {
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
    Box::new(host)
}

struct Copilot {
    denied: Listed,
    /// What stands in each `shell(...)` that allows, and the saved approvals.
    allowed: Vec<String>,
    allows_all_tools: bool,
    /// It checks no path and no URL.
    allows_all_places: bool,
}

impl Copilot {
    fn load(request: &Request, launcher: &AgentProcess) -> Self {
        let shell_rules = |flag| launcher.rules(&[flag]).into_iter().filter_map(|rule| inside(rule, "shell"));
        let mut denied = Listed::default();
        denied.add_prefixes(shell_rules("--deny-tool"), Some(Objection::Denies));
        denied.unforeseeable = launcher.rules(&["--deny-tool"]).iter().any(|rule| is_whole_shell(rule));
        let mut allowed: Vec<String> = shell_rules("--allow-tool").map(String::from).collect();
        let saved = Agent::Copilot.home().map(|home| denied.json(&home.join("permissions-config.json")));
        let project =
            request.cwd.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&request.cwd);
        let approvals =
            &saved.unwrap_or_default()["locations"][&*project.to_string_lossy()]["tool_approvals"];
        for approval in approvals.as_array().into_iter().flatten() {
            allowed.extend(strings(&approval["commandIdentifiers"]).map(String::from));
        }
        let allows_all = launcher.has(&["--allow-all", "--yolo"]);
        let allows_all_tools = allows_all
            || launcher.has(&["--allow-all-tools"])
            || launcher.rules(&["--allow-tool"]).contains(&"shell")
            || env::var("COPILOT_ALLOW_ALL").is_ok_and(|value| value == "true");
        let allows_all_places = allows_all || launcher.has(&["--allow-all-paths"]);
        Self { denied, allowed, allows_all_tools, allows_all_places }
    }

    /// Without `:*`, a rule covers further arguments only if it is Copilot's whole name for the command.
    /// For many tools that name includes a subcommand, so only known cases count.
    fn allows(&self, step: &Step) -> bool {
        let words: Vec<&str> = step.command.words.iter().map(|word| word.text.as_str()).collect();
        let covers = |rule: &String| {
            let stem: Vec<&str> = rule.strip_suffix(":*").unwrap_or(rule).split_whitespace().collect();
            let is_whole_name = matches!(stem[..], ["git" | "cargo", _] | ["gh", _, _] | ["make"]);
            !stem.is_empty()
                && (words == stem || (is_whole_name || rule.ends_with(":*")) && words.starts_with(&stem))
        };
        step.command.assignments.is_empty() && self.allowed.iter().any(covers)
    }
}

fn is_whole_shell(rule: &str) -> bool {
    rule == "shell"
        || inside(rule, "shell").is_some_and(|stem| stem.is_empty() || stem.starts_with(['*', ':']))
}

/// Copilot has rules of its own for the addresses that a command names.
fn may_fetch(step: &Step) -> bool {
    step.call.iter().any(|word| word.contains("://") || ["curl", "wget"].contains(&word.as_str()))
}

impl Host for Copilot {
    fn objection(&self, step: &Step) -> Option<Objection> {
        self.denied.objection(step)
    }

    fn permit<'a>(&self, request: &Request, plan: &'a Rewrite) -> Permit<'a> {
        let is_clear = |step: &Step, folder: &Path| {
            let is_inside = self.allows_all_places || read_only::stays_inside(&step.command, folder);
            is_inside && !may_fetch(step) && !self.denied.covers(step)
        };
        let runs_unasked = |step: &Step, folder: &Path| {
            is_clear(step, folder) && (self.allows(step) || read_only::surely(&step.command, folder))
        };
        if self.denied.unforeseeable {
            Permit::NONE
        } else if self.allows_all_tools {
            Permit::those(plan, |step| is_clear(step, &request.cwd))
        } else if read_only::holds_throughout(request, plan, runs_unasked) {
            Permit::All { approve: true }
        } else {
            Permit::NONE
        }
    }

    fn has_unread_rules(&self) -> bool {
        self.denied.has_unread_rules
    }

    fn can_prompt(&self) -> bool {
        true
    }
}
