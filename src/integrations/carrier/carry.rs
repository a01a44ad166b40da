//! `rtk shim carry`: the shell code that a carrier's script runs.

use std::env;
use std::ffi::{OsStr, OsString};

use crate::agent::Agent;
use crate::call::quote;
use crate::integrations::agents::Check;
use crate::integrations::check;
use crate::integrations::scripts::is_ours;
use crate::reader::stamp::{self, Stamp};
use crate::reader::witness;
use crate::sys::streams::CARRIED;
use crate::sys::{Pid, process};
use crate::tool::resolve;
use crate::{Result, links};

/// What the script knows about its shell. Installed scripts outlive an upgrade, so these names stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Role {
    /// The agent ran the script itself, so this is its tool shell
    Tool,
    /// The first `-c` shell that a carrier has seen under an agent's markers
    Unproven,
    /// A login shell, which only needs the links back
    Login,
    /// The shell that Codex starts before the tool shell
    Snapshot,
    /// As `unproven`, but it has yet to read the user's own start-up file, and so can start over
    First,
}

pub fn code(role: Role, shell: Pid) -> Result<Vec<u8>> {
    // Before any file is opened, which could take one of the two numbers.
    let stamp = Stamp::of(CARRIED);
    let mut code = b": rtk;".to_vec();
    // Git Bash spells PATH in its own way, and cannot pass its streams.
    if process::POWERSHELL_IS_USUAL {
        return Ok(code);
    }
    if role == Role::Snapshot {
        recover_hidden(&mut code, shell);
        return Ok(code);
    }
    if role == Role::First {
        let words = super::relay::words_for(shell).map(|words| format!(" _rtk_relay={};", quote(&words)));
        code.extend(words.unwrap_or_default().bytes());
        return Ok(code);
    }
    let is_tool_shell =
        role == Role::Tool || role == Role::Unproven && witness::is_tool_shell(shell, CARRIED[0]);
    if let Some(reason) = is_tool_shell.then(|| refusal(shell)).flatten() {
        code.extend(format!(" printf 'rtk: %s\\n' {} >&2; exit 126;", quote(&reason)).bytes());
        return Ok(code);
    }
    let path = resolve::search_path();
    let mut searched = path.clone();
    if let Some(own) = copilot_path(shell).filter(|_| role == Role::Login) {
        searched.extend([OsStr::new(":"), &own]);
    }
    export(&mut code, "PATH", &links::put_first(&links::for_path(&searched)?, &path));
    if is_tool_shell {
        export(&mut code, stamp::VARIABLE, stamp.to_string().as_ref());
        export(&mut code, stamp::FOLDER, env::current_dir().unwrap_or_default().as_ref());
        code.extend(["\n", links::sight::SHELL_LOOKUPS].concat().bytes());
    }
    Ok(code)
}

fn refusal(shell: Pid) -> Option<String> {
    let agent = Agent::named(witness::agent()?)?;
    let command =
        (super::of(agent).ok()?.check == Check::InShell).then(|| process::arguments(shell)?.pop())??;
    check::refusal(agent, &command.to_string_lossy())
}

/// The carrier's settings hide what the user exported to Codex. An install notes the values of its day;
/// later ones are only in the agent's own environment.
fn recover_hidden(code: &mut Vec<u8>, shell: Pid) {
    for (name, kept) in [("BASH_ENV", "RTK_BASH_ENV"), ("ZDOTDIR", "RTK_ZDOTDIR")] {
        if env::var_os(kept).is_none_or(|value| value.is_empty())
            && let Some(own) = process::parent_of(shell).and_then(|agent| witness::variable_of(agent, name)?)
            && !is_ours(&own.to_string_lossy())
        {
            export(code, kept, &own);
        }
    }
}

/// Copilot merges its own PATH into the login shell's afterwards, so those tools need links too.
fn copilot_path(shell: Pid) -> Option<OsString> {
    let parent = process::parent_of(shell)?;
    (Agent::of_process(&process::arguments(parent)?)? == Agent::Copilot)
        .then(|| witness::variable_of(parent, "PATH")?)?
}

/// As bytes: PATH need not be UTF-8.
fn export(code: &mut Vec<u8>, name: &str, value: &OsStr) {
    let parts: Vec<&[u8]> = value.as_encoded_bytes().split(|&byte| byte == b'\'').collect();
    code.extend([b" export ", name.as_bytes(), b"='", &parts.join(&br"'\''"[..]), b"';"].concat());
}
