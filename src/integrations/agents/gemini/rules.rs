//! A hook cannot approve. A prompt for `rtk cargo test` offers to allow all of `rtk` for
//! the session, so a rewrite is safe only where there would be no prompt.

use std::env;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::SHELL_TOOL;
use crate::agent::Agent;
use crate::integrations::host::{Host, Listed, Objection, Request, inside, strings};
use crate::{files, paths};

const SYSTEM: [&str; 2] = ["/etc/gemini-cli", "/Library/Application Support/GeminiCli"];
const DEFAULTS: &str = "system-defaults.json";
const SHELL_NAMES: [&str; 2] = [SHELL_TOOL, "ShellTool"];

pub fn load(request: &Request) -> Box<dyn Host> {
    let (mut host, launcher) = (Listed::default(), request.launcher());
    let flagged = |flags| launcher.iter().flat_map(move |launcher| launcher.rules(flags));
    let project = paths::from_variable("GEMINI_PROJECT_DIR").unwrap_or(request.cwd.clone()).join(".gemini");
    let folders: Vec<_> =
        Agent::Gemini.home().into_iter().chain([project]).chain(SYSTEM.map(PathBuf::from)).collect();
    let mut policies: Vec<_> = folders.iter().map(|folder| folder.join("policies")).collect();
    policies.extend(flagged(&["--policy", "--admin-policy"]).map(|path| named_path(request, path)));

    add_tools(&mut host, flagged(&["--allowed-tools"]), None);
    for mut extension in folders.iter().flat_map(|folder| files::entries(&folder.join("extensions"))) {
        let install = host.json(&extension.join(".gemini-extension-install.json"));
        if let Some(source) = install["source"].as_str().filter(|_| install["type"] == "link") {
            extension = named_path(request, source);
        }
        let manifest = host.json(&extension.join("gemini-extension.json"));
        add_tools(&mut host, strings(&manifest["excludeTools"]), Some(Objection::Denies));
        policies.push(extension.join("policies"));
    }
    let named = |variable| Some(request.cwd.join(env::var_os(variable).filter(|path| !path.is_empty())?));
    let system = named("GEMINI_CLI_SYSTEM_SETTINGS_PATH");
    let beside = system.as_ref().map(|file| file.with_file_name(DEFAULTS));
    let usual = folders.iter().map(|folder| folder.join("settings.json"));
    let defaults = SYSTEM.map(|folder| PathBuf::from(folder).join(DEFAULTS));
    for file in
        usual.chain(defaults).chain(system).chain(beside).chain(named("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"))
    {
        let settings = host.json(&file);
        let tools = &settings["tools"];
        add_tools(&mut host, strings(&tools["allowed"]).chain(strings(&tools["core"])), None);
        add_tools(&mut host, strings(&tools["exclude"]), Some(Objection::Denies));
        add_tools(&mut host, strings(&tools["confirmationRequired"]), Some(Objection::Asks));
        let named = strings(&settings["policyPaths"]).chain(strings(&settings["adminPolicyPaths"]));
        policies.extend(named.map(|path| named_path(request, path)));
    }
    for file in policies.iter().flat_map(|path| files::with_extension(path, "toml")) {
        for rule in host.toml(&file)["rule"].as_array().into_iter().flatten() {
            add_policy(&mut host, rule);
        }
    }
    if let Some(launcher) = launcher {
        let yolo = launcher.has(&["-y", "--yolo"]) || launcher.values(&["--approval-mode"]).contains(&"yolo");
        // Outside that mode Gemini asks about commands that it finds dangerous, whatever the rules allow.
        host.unforeseeable |= !yolo;
        // Without its terminal interface, Gemini waits for an answer for ever.
        let headless = launcher.has(&["-p", "--prompt"]) || env::var_os("CI").is_some();
        host.can_prompt = !headless && launcher.is_interactive();
    }
    Box::new(host)
}

fn named_path(request: &Request, path: &str) -> PathBuf {
    paths::in_home(path).unwrap_or_else(|| request.cwd.join(path))
}

/// Adds each `run_shell_command(PREFIX)`.
fn add_tools<'a>(host: &mut Listed, tools: impl Iterator<Item = &'a str>, objection: Option<Objection>) {
    host.add_prefixes(
        tools.filter_map(|tool| SHELL_NAMES.iter().find_map(|name| inside(tool, name))),
        objection,
    );
}

fn add_policy(host: &mut Listed, rule: &Value) {
    let is_shell = |name| name == "*" || SHELL_NAMES.contains(&name);
    if !(rule["toolName"].is_null() || strings(&rule["toolName"]).any(is_shell)) || !rule["mcpName"].is_null()
    {
        return;
    }
    let objection = match rule["decision"].as_str() {
        Some("allow") => None,
        Some("deny") => Some(Objection::Denies),
        _ => Some(Objection::Asks),
    };
    host.add_prefixes(strings(&rule["commandPrefix"]), objection);
    let command = rule["commandRegex"].as_str().map(|regex| format!("\"command\":\"(?:{regex})"));
    for regex in command.as_deref().into_iter().chain(rule["argsPattern"].as_str()) {
        host.add_regex(regex, |command| json!({"command": command}).to_string(), objection);
    }
}
