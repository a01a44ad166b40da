//! Antigravity, by its documented settings. It keeps its rules where rtk cannot read them, so the hook
//! only applies rtk's own, and the model is asked to type `rtk`.

use serde_json::json;

use super::{Integration, PLAIN, Scope};
use crate::Result;
use crate::integrations::host::{Listed, Protocol};
use crate::integrations::settings::Edits;
use crate::integrations::setup::{Setup, TIMEOUT_SECONDS, TYPED, instruct};

pub const ANTIGRAVITY: Integration = Integration {
    scope: Scope::Project(".agents/plugins/rtk"),
    hook: Some(hook),
    instructions: Some(|plan, setup| instruct(plan, &setup.path("rules/AGENTS.md"), TYPED)),
    protocols: &[Protocol {
        tools: &["run_command"],
        places: ["/toolCall/name", "/toolCall/args", "CommandLine"],
        spell: |reply| json!({"decision": reply.verdict, "reason": reply.reason}),
        needs_answer: false,
    }],
    host: |_| Box::new(Listed { has_unread_rules: true, can_prompt: true, ..Listed::default() }),
    ..PLAIN
};

fn hook(plan: &mut Edits, setup: &Setup) -> Result<()> {
    let about = json!({"name": "rtk", "version": "1.0.0", "description": "Shortens shell output"});
    plan.file(&setup.path("plugin.json"), &format!("{about:#}\n"))?;
    let hook = json!({"type": "command", "command": setup.command(), "timeout": TIMEOUT_SECONDS});
    let group = json!({"matcher": "run_command", "hooks": [hook]});
    let file = json!({"rtk-rewrite": {"enabled": true, "PreToolUse": [group]}});
    plan.file(&setup.path("hooks.json"), &format!("{file:#}\n"))
}
