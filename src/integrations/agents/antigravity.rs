//! Antigravity, by its documented settings.

use std::path::Path;

use serde_json::{Value, json};

use super::{Integration, PLAIN, Scope};
use crate::Result;
use crate::integrations::host::{Host, Objection, Permit, Protocol, Reply, Request, read_only};
use crate::integrations::settings::Edits;
use crate::integrations::setup::{Setup, TIMEOUT_SECONDS, instruct};
use crate::rewrite::{Rewrite, Step};

pub const ANTIGRAVITY: Integration = Integration {
    scope: Scope::Project(".agents/plugins/rtk"),
    hook: Some(hook),
    instructions: Some(|plan, setup| instruct(plan, &setup.path("rules/AGENTS.md"), setup.text())),
    protocols: &[Protocol {
        tools: &["run_command"],
        places: ["/toolCall/name", "/toolCall/args", "CommandLine"],
        spell,
        needs_answer: false,
    }],
    host: |_| Box::new(Antigravity),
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

fn spell(Reply { verdict, reason, input }: Reply) -> Value {
    let overwrite = input.map(|input| json!({"CommandLine": input["CommandLine"]}));
    json!({"decision": verdict.unwrap_or("ask"), "reason": reason, "overwrite": overwrite})
}

/// Its protocol has no rewrite without a verdict, so only what plainly reads is approved.
struct Antigravity;

impl Host for Antigravity {
    fn objection(&self, _: &Step) -> Option<Objection> {
        None
    }

    fn permit<'a>(&self, request: &Request, plan: &'a Rewrite) -> Permit<'a> {
        let reads = |step: &Step, folder: &Path| read_only::surely(&step.command, folder);
        Permit::All { approve: read_only::holds_throughout(request, plan, reads) }
    }

    fn can_prompt(&self) -> bool {
        true
    }
}
