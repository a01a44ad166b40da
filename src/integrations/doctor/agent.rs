//! One agent's way in: a carrier, a hook, or bare PATH.

use std::path::Path;

use super::setup::{Reach, reach};
use super::{Check, probe};
use crate::agent::Agent;
use crate::call::quote;
use crate::integrations::agents::Login;
use crate::integrations::carrier;
use crate::integrations::init::Installed;
use crate::tool::resolve;
use crate::{Result, config};

pub fn examine(agent: Agent, hooks: &[Installed], links_work: bool) -> Check {
    let name = agent.name();
    let hook =
        hooks.iter().find(|hook| hook.agent == agent && hook.has_hook).map(|hook| match hook.current {
            true => Check::ok(name, "a hook puts `rtk` before known commands; scripts are not reached"),
            false => {
                Check::broken(name, format!("the hook in {} is out of date", hook.path.display()), &hook.fix)
            }
        });
    let check = match hook {
        _ if carrier::is_installed(agent) => with_carrier(agent),
        Some(hook) => Ok(hook),
        None if !carrier::compacts(agent) => Ok(Check::broken(name, "no plugin", install(agent))),
        None => without_carrier(agent, links_work),
    };
    match check {
        Ok(Check { fix: None, .. }) if config::disabled() => {
            Check::broken(name, "commands reach rtk, but RTK_DISABLED is set", "unset RTK_DISABLED")
        }
        Ok(check) => check,
        Err(error) => Check::broken(name, error, install(agent)),
    }
}

pub fn install(agent: Agent) -> String {
    format!("rtk shim install --agent {}", agent.name())
}

fn with_carrier(agent: Agent) -> Result<Check> {
    let name = agent.name();
    if let Some(change) = carrier::install(agent)?.changes().first() {
        let why = format!("the carrier is out of date, or is another rtk's: {}", change.path.display());
        return Ok(Check::broken(name, why, install(agent)));
    }
    if let Some(obstacle) = carrier::obstacle(agent)? {
        return Ok(Check::broken(name, obstacle.why, obstacle.fix));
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
        (Reach::First, _) if !carrier::compacts(agent) => {
            Check::ok(name, "a plugin puts `rtk` before known commands, and rules reach scripts")
        }
        (Reach::First, _) => {
            Check::ok(name, "commands reach the shims through the carrier, and are compacted")
        }
        (Reach::Shadowed(why), _) => Check::broken(name, format!("after the login profile, {why}"), launch),
        (Reach::Absent, Login::Merges(_)) => {
            Check::broken(name, "the login profile ends before rtk's line", launch)
        }
        (Reach::Absent, _) => Check::broken(name, "the carrier cannot make the links", install(agent)),
    })
}

fn without_carrier(agent: Agent, links_work: bool) -> Result<Check> {
    // Settings that cannot be read are the deeper cause, and would stop the fix too.
    carrier::install(agent)?;
    let broken = |why: &str| Ok(Check::broken(agent.name(), format!("no carrier{why}"), install(agent)));
    match reach(&resolve::search_path()) {
        Reach::Absent => return broken(", and the links are not on PATH"),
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
        _ => Ok(Check::ok(
            agent.name(),
            "commands reach the shims through PATH alone; a carrier compacts more",
        )),
    }
}
