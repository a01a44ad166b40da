//! One agent's way in: a carrier, a hook, instructions, or bare PATH.

use std::path::Path;

use super::setup::{Reach, reach};
use super::{Check, Status};
use crate::agent::Agent;
use crate::call::quote;
use crate::integrations::agents::opencode::shell_tool;
use crate::integrations::agents::{self, Login};
use crate::integrations::init::Installed;
use crate::integrations::install::{needs_hook, needs_project};
use crate::integrations::{carrier, probe, version};
use crate::tool::resolve;
use crate::{Result, config};

/// What `rtk init` has added, each with its file.
pub fn parts(agent: Agent, installed: &[Installed]) -> Vec<Check> {
    let has_shell = agent == Agent::OpenCode && shell_tool::is_installed();
    let shell = has_shell.then(|| part(agent, "the persistent `shell` tool", shell_tool::is_current()));
    shell.into_iter().chain(installed.iter().filter(|one| one.agent == agent).map(described)).collect()
}

fn described(one: &Installed) -> Check {
    let what = if one.has_hook { "a hook" } else { "instructions" };
    part(one.agent, &format!("{what} in {}", one.path.display()), one.current)
}

fn part(agent: Agent, what: &str, is_current: bool) -> Check {
    match is_current {
        true => Check::ok(agent.name(), format!("has {what}")),
        false => Check::broken(agent.name(), format!("has {what}, out of date"), install(agent)),
    }
}

/// What the agent gets, or why it gets nothing.
pub fn verdict(agent: Agent, installed: &[Installed], links_work: bool) -> Check {
    let name = agent.name();
    let own = installed.iter().filter(|one| one.agent == agent).max_by_key(|one| one.has_hook);
    let has_hook = own.is_some_and(|one| one.has_hook);
    let unused = |detail: String, fix| Check { subject: name, status: Status::Unused, detail, fix };
    let has_carrier = carrier::is_installed(agent);
    let check = match own {
        _ if has_carrier && !(has_hook && needs_hook(agent)) => with_carrier(agent),
        Some(one) if has_hook && !one.current => Ok(described(one)),
        Some(_) if has_hook => Ok(Check::ok(name, "a hook sees each command, but not the calls in scripts")),
        Some(_) => Ok(Check::ok(name, "the model is asked to type `rtk` before its commands")),
        None if needs_project(agent) => return unused(per_project(agent), None),
        None if carrier::of(agent).is_err() => return unused("not set up".into(), Some(install(agent))),
        None if !carrier::compacts(agent) || agent.needs_stamp() => {
            Ok(Check::broken(name, "not set up", install(agent)))
        }
        None => without_carrier(agent, links_work),
    };
    let loads = agents::of(agent).loads.as_ref().filter(|_| has_carrier || has_hook);
    if let Some((why, fix)) = loads.and_then(|loads| loads.refusal(agent, version::of(agent)?)) {
        return Check::broken(name, why, fix);
    }
    match check {
        Ok(Check { fix: None, .. }) if config::disabled() => {
            Check::broken(name, "commands reach rtk, but RTK_DISABLED is set", "unset RTK_DISABLED")
        }
        Ok(check) => check,
        Err(error) => Check::broken(name, error, install(agent)),
    }
}

pub fn per_project(agent: Agent) -> String {
    format!("it needs a file in each project, which `{}` writes there", install(agent))
}

pub fn install(agent: Agent) -> String {
    format!("rtk install --agent {}", agent.name())
}

fn with_carrier(agent: Agent) -> Result<Check> {
    let name = agent.name();
    if let Some(change) = carrier::install(agent)?.changes().first() {
        let why = format!("its set-up is out of date, or is another rtk's: {}", change.path.display());
        return Ok(Check::broken(name, why, install(agent)));
    }
    if let Some(obstacle) = carrier::obstacle(agent)? {
        return Ok(Check::broken(name, obstacle.why, obstacle.fix));
    }
    if crate::sys::process::POWERSHELL_IS_USUAL {
        crate::links::for_path(&resolve::search_path())?;
        return Ok(Check::ok(name, "command output is compacted, and rules are checked"));
    }
    let login = carrier::of(agent)?.login;
    let (flags, script) = match login {
        Login::Merges(command) => ("-lc", command.into()),
        _ => (
            "-c",
            format!("_rtk_role=login; . {}/links.sh", quote(&carrier::folder(agent)?.to_string_lossy())),
        ),
    };
    let launch = format!("rtk shim launch -- {name}");
    Ok(match (reach(&probe::path_after(Path::new("bash"), flags, &script)?), login) {
        (Reach::First, _) if !agent.has_tool_shell() => Check::ok(
            name,
            "rules are checked; output is not compacted, as a pipe cannot be told from the model",
        ),
        (Reach::First, _) => {
            let has_all = agent.replaces_results(false);
            let what =
                if has_all { "command output, file reads and searches are" } else { "command output is" };
            Check::ok(name, format!("{what} compacted, and rules are checked"))
        }
        (Reach::Shadowed(why), _) => Check::broken(name, format!("after the login profile, {why}"), launch),
        (Reach::Absent, Login::Merges(_)) => {
            Check::broken(name, "the login profile ends before rtk's line", launch)
        }
        (Reach::Absent, _) => Check::broken(name, "rtk cannot make its links", install(agent)),
    })
}

fn without_carrier(agent: Agent, links_work: bool) -> Result<Check> {
    // Settings that cannot be read are the deeper cause, and would stop the fix too.
    carrier::install(agent)?;
    let broken = |why: &str| Ok(Check::broken(agent.name(), format!("not set up{why}"), install(agent)));
    match reach(&resolve::search_path()) {
        Reach::Absent => return broken(""),
        Reach::Shadowed(why) => return broken(&format!(", and {why}")),
        Reach::First if !links_work => return broken(", and the links are stale"),
        Reach::First => {}
    }
    let login = carrier::of(agent)?.login;
    let login_shell = match login {
        Login::Replaces(shell) => Some(shell()),
        Login::Merges(_) => Some("bash".into()),
        Login::Nothing => None,
    };
    let after_login = login_shell.map(|shell| probe::path_after(&shell, "-lc", ":")).transpose()?;
    match after_login.map(|path| reach(&path)) {
        Some(Reach::Absent) if matches!(login, Login::Replaces(_)) => {
            broken(", and its login shell resets PATH")
        }
        Some(Reach::Shadowed(why)) => broken(&format!(", and in its login shell {why}")),
        _ => {
            Ok(Check::ok(agent.name(), "commands reach rtk through PATH alone; `rtk install` compacts more"))
        }
    }
}
