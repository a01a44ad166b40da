//! `rtk init` and `rtk hook`. `tests/e2e` runs them in the real agents.

mod install;
mod protocols;
mod settings_files;
mod verdicts;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::sandbox::{RTK, Ran, Sandbox};

/// Every file and folder in the home and the project, with its text or its link's target.
fn snapshot(sandbox: &Sandbox) -> BTreeMap<PathBuf, String> {
    fn add(path: &Path, all: &mut BTreeMap<PathBuf, String>) {
        let content = match fs::read_link(path) {
            Ok(target) => format!("-> {}", target.display()),
            Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned(),
        };
        all.insert(path.into(), content);
        fs::read_dir(path).into_iter().flatten().for_each(|entry| add(&entry.unwrap().path(), all));
    }
    let mut all = BTreeMap::new();
    add(&sandbox.home, &mut all);
    add(&sandbox.project, &mut all);
    all
}

fn init(sandbox: &Sandbox, flags: &str) -> Ran {
    sandbox.rtk(&["init"].into_iter().chain(flags.split_whitespace()).collect::<Vec<_>>())
}

fn in_home(sandbox: &Sandbox, path: &str, text: impl ToString) -> PathBuf {
    sandbox.write(sandbox.home.join(path), text.to_string())
}

fn read_json(sandbox: &Sandbox, path: &str) -> Value {
    rtk::files::read_json(&sandbox.home.join(path)).unwrap()
}

/// The hook's answer, or `Null`. With `flags`, it runs below a process that has the agent's name and
/// those flags on its command line.
#[track_caller]
fn hook_below(sandbox: &Sandbox, agent: &str, flags: Option<&[&str]>, payload: impl ToString) -> Value {
    let input = fs::File::open(sandbox.write(sandbox.root.join("payload"), payload.to_string())).unwrap();
    let mut command = sandbox.command(if flags.is_some() { "bash" } else { RTK });
    match flags {
        Some(flags) => {
            std::os::unix::process::CommandExt::arg0(&mut command, agent);
            command.args(["-c", "rtk hook $0; exit", agent]).args(flags)
        }
        None => command.args(["hook", agent]),
    };
    let printed = Ran::of(command.stdin(input)).ok();
    if printed.is_empty() { Value::Null } else { serde_json::from_str(&printed).unwrap() }
}

#[track_caller]
fn hook(sandbox: &Sandbox, agent: &str, payload: impl ToString) -> Value {
    hook_below(sandbox, agent, None, payload)
}

fn shell_call(agent: &str, command: &str) -> Value {
    let tool = match agent {
        "cursor" => "Shell",
        "gemini" => "run_shell_command",
        "droid" => "Execute",
        "trae" => "RunCommand",
        "vibe" => "bash",
        "antigravity" => {
            return json!({"toolCall": {"name": "run_command", "args": {"CommandLine": command}}});
        }
        _ => "Bash",
    };
    json!({"tool_name": tool, "tool_input": {"command": command}, "permission_mode": "default"})
}
