//! Claude Code. Its carrier is a SessionStart hook, which adds a line to the script that each tool shell
//! runs first.

mod results;
mod rules;

use std::path::PathBuf;

use super::{Carrier, Check, Integration, Login, Obstacle, PLAIN, Scope, copilot};
use crate::agent::Agent;
use crate::call::quote;
use crate::integrations::host::{AgentProcess, Host, Protocol, Request};
use crate::integrations::scripts::{self, Scripts, is_ours};
use crate::integrations::settings::{Edits, Markers};
use crate::integrations::setup::{IMPORT, Setup, TYPED, instruct, project, without_lines};
use crate::rewrite::claude::Rules;
use crate::{Result, files};

pub const CLAUDE: Integration = Integration {
    scope: Scope::Either(""),
    hook: Some(|plan, setup| if setup.global { setup.register(plan, SETTINGS, "Bash") } else { Ok(()) }),
    instructions: Some(instructions),
    protocols: &[Protocol::claudes(&["Bash"])],
    host,
    carrier: Some(Carrier { edit, has_entry, obstacle, check: Check::Registered, login: Login::Nothing }),
    results: Some(results::RESULTS),
    ..PLAIN
};

const SETTINGS: &str = "settings.json";
const EVENT: &str = "SessionStart";

/// With a hook the text is in RTK.md, which CLAUDE.md imports. Without one it is in CLAUDE.md itself.
fn instructions(plan: &mut Edits, setup: &Setup) -> Result<()> {
    let (memory, installing) = (setup.path("CLAUDE.md"), plan.is_install());
    if !setup.global || !setup.has_hook {
        return instruct(plan, &memory, TYPED);
    }
    instruct(plan, &setup.path("RTK.md"), setup.text())?;
    plan.text(&memory, |old| {
        let rest = Markers::MARKDOWN.remove(old)?;
        Ok(match (installing, rest.lines().any(|line| line.trim() == IMPORT)) {
            (false, _) => without_lines(&rest, |line| line == IMPORT),
            (true, true) => rest,
            (true, false) if rest.is_empty() || rest.ends_with('\n') => format!("{rest}{IMPORT}\n"),
            (true, false) => format!("{rest}\n{IMPORT}\n"),
        })
    })
}

fn host(request: &Request) -> Box<dyn Host> {
    match AgentProcess::find() {
        // Copilot runs a project's Claude hooks too.
        Some(launcher) if launcher.is(Agent::Copilot) => copilot::host(request),
        launcher => Box::new(rules::Claude::load(request, launcher)),
    }
}

fn settings() -> Result<PathBuf> {
    Ok(Agent::Claude.home()?.join(SETTINGS))
}

fn edit(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    // Other agents run Claude's hooks too, and give them no such file.
    let line = quote(&scripts.source(scripts::CLAUDE));
    let command = format!(r#"[ -z "$CLAUDE_ENV_FILE" ] || printf '%s\n' {line} >>"$CLAUDE_ENV_FILE""#);
    plan.hook(&settings()?, (EVENT, None), &command, is_ours)?;
    plan.hook(&settings()?, ("PreToolUse", Some("Bash")), &scripts.check(Agent::Claude), is_ours)?;
    scripts.write(plan, &[scripts::CLAUDE])
}

fn has_entry() -> Result<bool> {
    Ok(is_ours(&files::read_json(&settings()?)?["hooks"][EVENT].to_string()))
}

fn obstacle() -> Result<Option<Obstacle>> {
    let why = Rules::load(&project()?).why_hooks_are_off;
    Ok(why.map(|why| Obstacle { why, fix: "rtk shim launch -- claude".into() }))
}
