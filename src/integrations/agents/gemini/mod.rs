//! Gemini CLI. Its carrier is BASH_ENV, which the user's `.env` file sets.
//!
//! Gemini reads only the nearest `.env`, and never lets it replace a variable that is already exported.
//! So the user's shell sets it too. Where neither reaches, the check also does the hook's work.

mod rules;

use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::launcher::Launcher;
use super::{Carrier, Check, Integration, Login, Obstacle, Scope};
use crate::agent::Agent;
use crate::integrations::host::{Protocol, Reply};
use crate::integrations::scripts::{COMMAND, Previous, Scripts, exported, has_block, is_ours};
use crate::integrations::settings::{Edits, Markers};
use crate::integrations::setup::{Setup, instruct};
use crate::{Error, Result, call, files, paths};

pub const GEMINI: Integration = Integration {
    scope: Scope::Global,
    has_flag: true,
    results: None,
    loads: None,
    hook: Some(hook),
    instructions: Some(|plan, setup| instruct(plan, &setup.path("GEMINI.md"), setup.text())),
    advice: Some(
        "Restart Gemini CLI and try `git status`. The hook rewrites only where Gemini would not prompt, as \
         with --yolo; `rtk install` works in every mode.",
    ),
    protocols: &[Protocol { spell, needs_answer: true, ..Protocol::claudes(&[SHELL_TOOL]) }],
    host: rules::load,
    carrier: Some(Carrier { edit, has_entry, obstacle, check: Check::Registered, login: Login::Nothing }),
};

pub const SHELL_TOOL: &str = "run_shell_command";
const BEFORE_SHELL: (&str, Option<&str>) = ("BeforeTool", Some(SHELL_TOOL));
const LAUNCHER: Launcher = Launcher {
    agent: Agent::Gemini,
    markers: Markers { begin: "# >>> rtk: gemini >>>", end: "# <<< rtk: gemini <<<" },
};
const HOOK: &str = include_str!("../../../../hooks/gemini/rtk-hook-gemini.sh");

fn hook(plan: &mut Edits, setup: &Setup) -> Result<()> {
    let script = setup.path("hooks/rtk-hook-gemini.sh");
    plan.script(&script, &HOOK.replace("rtk hook gemini", &setup.command()))?;
    plan.remove_file(&setup.path("hooks/.rtk-hook.sha256"))?;
    let command = call::quote(&script.to_string_lossy());
    plan.hook(&setup.path("settings.json"), BEFORE_SHELL, &command, |it| setup.is_ours(it))
}

fn spell(Reply { verdict, reason, input }: Reply) -> Value {
    if verdict == Some("deny") {
        return json!({"decision": verdict, "reason": reason});
    }
    json!({
        "decision": verdict,
        "systemMessage": verdict.map(|_| reason),
        "hookSpecificOutput": input.map(|input| json!({"hookEventName": "BeforeTool", "tool_input": input})),
    })
}

/// Gemini runs a command in a subshell that notes its background jobs.
pub fn unwrapped(script: &str) -> Option<&str> {
    script.split_once("\"$_bgpids_file\"' EXIT\n")?.1.strip_suffix("\n)\n__code=$?\nexit $__code")
}

/// The user's own two files, in the order that Gemini tries them.
fn env_files() -> Result<[PathBuf; 2]> {
    let home = Agent::Gemini.home()?;
    Ok([home.join(".env"), home.with_file_name(".env")])
}

/// Creating the first would hide the second, which may hold the user's API key.
fn env_file() -> Result<PathBuf> {
    let [own, general] = env_files()?;
    Ok(if !own.exists() && general.is_file() { general } else { own })
}

/// The file of an exported BASH_ENV, if it is in the user's home. It gets a line that reads the carrier.
fn own_bash_env(value: Option<&str>) -> Option<PathBuf> {
    let (home, file) = (paths::home()?, paths::in_home(value?).or(value.map(Into::into))?);
    (file.starts_with(&home) && file.is_file()).then_some(file)
}

/// The last value that a `.env` text gives BASH_ENV, other than the carrier's.
fn assigned(text: &str) -> Option<&str> {
    let values = text.rsplit(['\n', '\r']).filter_map(|line| {
        let (name, value) = line.split_once('=')?;
        (name.trim().trim_start_matches("export ").trim() == "BASH_ENV").then_some(value.trim())
    });
    let mut unquoted = values.filter_map(|value| match value.chars().next()? {
        quote @ ('"' | '\'' | '`') => value[1..].split(quote).next(),
        _ => value.split('#').next().map(str::trim),
    });
    unquoted.find(|value| !is_ours(value))
}

/// A `.env` value has three kinds of quotes, and no way to escape one.
fn assignment(value: &str) -> Result<String> {
    let quote = ['\'', '`', '"'].into_iter().find(|&quote| !value.contains(quote));
    let refusal =
        || Error::new(format!("a .env file cannot hold {value}")).hint("use `rtk shim launch -- gemini`");
    quote.map(|quote| format!("BASH_ENV={quote}{value}{quote}")).ok_or_else(refusal)
}

fn remove_block(plan: &mut Edits, file: &Path) -> Result<()> {
    if has_block(file, Markers::HASH) { plan.text(file, |text| Markers::HASH.remove(text)) } else { Ok(()) }
}

fn edit(plan: &mut Edits, mut scripts: Scripts) -> Result<()> {
    let (file, mut previous) = (env_file()?, Previous::load(&scripts)?);
    let text = files::read_text(&file)?;
    let extended = own_bash_env(previous.bash_env.exported.as_deref());
    previous.bash_env.update("BASH_ENV", assigned(&text));
    let extend = own_bash_env(previous.bash_env.exported.as_deref()).filter(|_| plan.is_install());
    for stale in env_files()?.iter().chain(&extended).filter(|&it| *it != file && Some(it) != extend.as_ref())
    {
        remove_block(plan, stale)?;
    }
    if let Some(own) = extend {
        let condition = r#"[ -n "${GEMINI_CLI_IN_SHELL-}" ] && [ -n "${BASH_EXECUTION_STRING-}" ]"#;
        plan.block(&own, Markers::HASH, &format!("if {condition}; then {}; fi", scripts.source(COMMAND)))?;
    }
    let line = if plan.is_install() { assignment(&scripts.bash_env())? } else { String::new() };
    plan.block(&file, Markers::HASH, &line)?;
    previous.write(plan, &scripts)?;
    // The `.env` file only counts when nothing is exported.
    scripts.previous.bash_env.setting = previous.bash_env.setting;
    plan.hook(
        &Agent::Gemini.home()?.join("settings.json"),
        BEFORE_SHELL,
        &scripts.check(Agent::Gemini),
        is_ours,
    )?;
    LAUNCHER.edit(plan, &scripts)?;
    scripts.write(plan, &[])
}

fn has_entry() -> Result<bool> {
    Ok(env_files()?.iter().any(|file| has_block(file, Markers::HASH)))
}

fn obstacle() -> Result<Option<Obstacle>> {
    let why = match exported("BASH_ENV") {
        _ if env::var("BASH_ENV").is_ok_and(|value| is_ours(&value)) => None,
        // In a hook, Gemini has started already.
        _ if env::var_os("GEMINI_PROJECT_DIR").is_none() && LAUNCHER.is_in_place()? => None,
        Some(value) if own_bash_env(Some(&value)).is_some() => None,
        Some(value) => Some(format!("the exported BASH_ENV ({value}) wins over rtk's")),
        None => nearest_env_file()?
            .filter(|file| !has_block(file, Markers::HASH))
            .map(|file| format!("Gemini reads {} instead of the file with rtk's line", file.display())),
    };
    Ok(why.map(|why| Obstacle { why, fix: "rtk shim launch -- gemini".into() }))
}

fn nearest_env_file() -> Result<Option<PathBuf>> {
    let settings = files::read_json(&Agent::Gemini.home()?.join("settings.json"))?;
    let names: &[&str] = match settings["advanced"]["ignoreLocalEnv"].as_bool() {
        Some(true) => &[".gemini/.env"],
        _ => &[".gemini/.env", ".env"],
    };
    let here = env::current_dir()?;
    let mut files = here.ancestors().flat_map(|folder| names.iter().map(move |name| folder.join(name)));
    Ok(files.find(|file| file.exists()))
}
