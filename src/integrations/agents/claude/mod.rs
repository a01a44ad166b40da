//! Claude Code. Its carrier is a SessionStart hook, which adds a line to the script that each tool shell
//! runs first.

mod results;
mod rules;

use std::path::PathBuf;

use serde::de::IgnoredAny;
use serde_json::json;

use super::{Carrier, Check, Integration, Login, Obstacle, PLAIN, Scope, copilot};
use crate::agent::Agent;
use crate::call::quote;
use crate::integrations::host::{AgentProcess, Host, Protocol, Request};
use crate::integrations::scripts::{self, Scripts, is_ours};
use crate::integrations::settings::{Edits, Markers};
use crate::integrations::setup::{IMPORT, Setup, TYPED, instruct, project, without_lines};
use crate::integrations::version::Loads;
use crate::rewrite::claude::Rules;
use crate::sys::process::POWERSHELL_IS_USUAL;
use crate::{Result, files};

pub const CLAUDE: Integration = Integration {
    scope: Scope::Either(""),
    hook: Some(|plan, setup| if setup.global { setup.register(plan, SETTINGS, "Bash") } else { Ok(()) }),
    instructions: Some(instructions),
    protocols: &[Protocol::claudes(&["Bash", "PowerShell"])],
    host,
    carrier: Some(Carrier { edit, has_entry, obstacle, check: Check::Registered, login: Login::Nothing }),
    results: Some(results::RESULTS),
    loads: Some(Loads {
        what: "rtk's mod, which compacts file reads and folds repeats",
        from: [2, 1, 287],
        ..Loads::ANY
    }),
    ..PLAIN
};

const SETTINGS: &str = "settings.json";
const LINKS_MOD: &str = include_str!("../../../../hooks/claude/links.ts");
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
    if POWERSHELL_IS_USUAL {
        return edit_for_powershell(plan, scripts);
    }
    // Other agents run Claude's hooks too, and give them no such file.
    let line = quote(&scripts.source(scripts::CLAUDE));
    let command = format!(r#"[ -z "$CLAUDE_ENV_FILE" ] || printf '%s\n' {line} >>"$CLAUDE_ENV_FILE""#);
    plan.hook(&settings()?, (EVENT, None), &command, is_ours)?;
    plan.hook(&settings()?, ("PreToolUse", Some("Bash")), &scripts.check(Agent::Claude), is_ours)?;
    scripts.write(plan, &[scripts::CLAUDE])
}

/// A mod brings the links. Git Bash gets the check alone.
fn edit_for_powershell(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    let folder = Agent::Claude.home()?.join("skills/rtk-links");
    let manifest =
        json!({"name": "rtk-links", "version": "1.0.0", "description": "Puts rtk's links on PATH"});
    plan.file(&folder.join(".claude-plugin/plugin.json"), &format!("{manifest:#}\n"))?;
    plan.file(&folder.join("hooks/hooks.json"), &format!("{:#}\n", json!({"modules": ["./links.ts"]})))?;
    plan.file(&folder.join("hooks/links.ts"), &scripts.render_typescript(LINKS_MOD))?;
    plan.hook(&settings()?, ("PreToolUse", Some("Bash|PowerShell")), &scripts.check(Agent::Claude), is_ours)?;
    scripts.write(plan, &[])
}

fn has_entry() -> Result<bool> {
    let event = if POWERSHELL_IS_USUAL { "PreToolUse" } else { EVENT };
    Ok(is_ours(&files::read_json(&settings()?)?["hooks"][event].to_string()))
}

fn obstacle() -> Result<Option<Obstacle>> {
    let file = settings()?;
    let text = files::read_text(&file)?;
    if let Some(error) = serde_json::from_str::<IgnoredAny>(&text).err().filter(|_| !text.trim().is_empty()) {
        let place = format!("{}:{}", file.display(), error.line());
        let why = format!("{place}: Claude Code ignores a settings file with a comment or a trailing comma");
        return Ok(Some(Obstacle { why, fix: "remove it".into() }));
    }
    let why = Rules::load(&project()?).why_hooks_are_off;
    Ok(why.map(|why| Obstacle { why, fix: "rtk shim launch -- claude".into() }))
}
