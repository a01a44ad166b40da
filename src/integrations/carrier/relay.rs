//! `rtk shim relay`: rtk between a tool shell and an agent whose hooks cannot replace a result.
//!
//! The shell has not begun its command when it asks. It gives its process to rtk, which starts it anew as
//! a child. So the agent waits for rtk, signals it, and gets the shell's status from it.

use std::env;
use std::ffi::OsString;

use crate::agent::Agent;
use crate::call::tool_of;
use crate::compact::{self, Live, Request};
use crate::integrations::agents;
use crate::reader::witness;
use crate::sys::streams::CARRIED;
use crate::sys::{self, Pid, process};
use crate::tool::Program;
use crate::{Context, Error, Exit, Result, config, run};

/// To rtk, the shell's file and words: among rtk's arguments, `pgrep -f` would find the command's text.
/// To the new shell, rtk's process, by which it knows that it is the tool shell.
const VARIABLE: &str = "RTK_RELAY";
/// Well below what the system allows a variable.
const MOST_BYTES: usize = 64 << 10;
/// Words of a command that depends on the shell's place among the processes, or may end rtk with output in hand.
const PLACED: [&str; 5] = ["setsid", "kill", "pkill", "killall", "PPID"];

/// The value of [`VARIABLE`] for a shell that is to start over. `None` leaves it to go on.
pub fn words_for(shell: Pid) -> Option<String> {
    let agent = agent().filter(|agent| agent.needs_relay())?;
    if process::POWERSHELL_IS_USUAL || config::disabled() || !witness::is_tool_shell(shell, CARRIED[0]) {
        return None;
    }
    let words = process::arguments(shell)?.into_iter().map(|word| word.into_string().ok());
    let mut words: Vec<String> = words.collect::<Option<_>>()?;
    let [name, flags, script] = &words[..] else { return None };
    let request = request(agent, script);
    let minds_its_place = request.input.split(|c: char| !c.is_alphanumeric()).any(|it| PLACED.contains(&it));
    if !["-c", "-lc"].contains(&flags.as_str())
        || minds_its_place
        || !compact::has_prospect(&request, config::get(), CARRIED[0].is_terminal())
    {
        return None;
    }
    let file = which::which(name).ok()?.into_os_string().into_string().ok()?;
    if flags == "-lc" && tool_of(name) != "zsh" {
        words.insert(1, "--noprofile".into());
    }
    words.insert(0, file);
    serde_json::to_string(&words).ok().filter(|json| json.len() <= MOST_BYTES)
}

pub fn run() -> Result<Exit> {
    let words: Vec<String> =
        serde_json::from_str(&env::var(VARIABLE).unwrap_or_default()).context(VARIABLE)?;
    let [file, name, .., script] = &words[..] else {
        return Err(Error::new(format!("{VARIABLE} names no shell")));
    };
    let args = words[2..].iter().map(OsString::from).collect();
    let shell = Program { file: file.into(), name: name.into(), args };
    sys::set_variable(VARIABLE, process::own().to_string());
    let Some(agent) = agent() else { return Ok(shell.exec()) };
    Ok(run::relayed(&shell, || Box::new(Live::new(request(agent, script), agents::memory(agent)))))
}

fn agent() -> Option<Agent> {
    Agent::named(witness::agent()?)
}

fn request(agent: Agent, script: &str) -> Request {
    Request {
        agent: agent.name().into(),
        input: agents::typed_command(agent, script).into(),
        cwd: env::current_dir().ok(),
        script: witness::script_may_parse(),
        ..Request::default()
    }
}
