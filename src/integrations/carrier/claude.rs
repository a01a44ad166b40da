//! Claude Code: a SessionStart hook adds a line to the script that each tool shell runs first.

use std::env;
use std::path::PathBuf;

use serde_json::json;

use super::scripts::{BASH_ENV, CLAUDE, COMMAND, LINKS, TOOL};
use super::{Carrier, Obstacle, Scripts, is_ours};
use crate::Result;
use crate::agent::homes;
use crate::call::quote;
use crate::integrations::settings::{Edits, read_json};

pub struct Claude;

const EVENT: &str = "SessionStart";

fn settings() -> Result<PathBuf> {
    Ok(homes::claude()?.join("settings.json"))
}

impl Carrier for Claude {
    fn edit(&self, plan: &mut Edits, scripts: Scripts) -> Result<()> {
        // Other agents run Claude's hooks too, and give them no such file.
        let line = quote(&scripts.source(CLAUDE));
        let command = format!(r#"[ -z "$CLAUDE_ENV_FILE" ] || printf '%s\n' {line} >>"$CLAUDE_ENV_FILE""#);
        let installing = plan.is_install();
        plan.json(&settings()?, |json| {
            if installing {
                return json.set_hook(EVENT, None, &json!({"type": "command", "command": command}), is_ours);
            }
            json.remove_hooks(EVENT, is_ours);
            Ok(())
        })?;
        scripts.write(plan, &[CLAUDE, TOOL, COMMAND, LINKS, BASH_ENV])
    }

    fn has_entry(&self) -> Result<bool> {
        Ok(is_ours(&read_json(&settings()?)?["hooks"][EVENT].to_string()))
    }

    fn obstacle(&self) -> Result<Option<Obstacle>> {
        let project = env::current_dir()?.join(".claude");
        for file in [project.join("settings.local.json"), project.join("settings.json"), settings()?] {
            if let Some(disabled) = read_json(&file)?["disableAllHooks"].as_bool() {
                return Ok(disabled.then(|| Obstacle {
                    why: format!("{} sets disableAllHooks", file.display()),
                    fix: "rtk shim launch -- claude".into(),
                }));
            }
        }
        Ok(None)
    }
}
