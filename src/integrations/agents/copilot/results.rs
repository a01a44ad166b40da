//! Whole results in Copilot CLI, through its postToolUse hook.

use serde_json::{Value, json};

use crate::Result;
use crate::agent::Agent;
use crate::bash::Dialect;
use crate::compact::{Request, Tool};
use crate::integrations::results::{Place, ResultHook, Shorten, request};
use crate::integrations::settings::Edits;
use crate::integrations::setup::TIMEOUT_SECONDS;

pub const RESULTS: ResultHook = ResultHook { edit, answer: Some(answer) };

fn edit(plan: &mut Edits, place: &Place) -> Result<()> {
    let shell = if crate::sys::process::POWERSHELL_IS_USUAL { "powershell" } else { "bash" };
    let hook = json!({"type": "command", shell: place.command(), "timeoutSec": TIMEOUT_SECONDS});
    let file = json!({"version": 1, "hooks": {"postToolUse": [hook]}});
    plan.file(&place.folder.join("hooks/rtk-result.json"), &format!("{file:#}\n"))
}

fn answer(payload: &Value, shorten: Shorten) -> Option<Value> {
    let tool = match payload["toolName"].as_str()? {
        "bash" | "powershell" => Tool::Bash,
        "view" => Tool::Read,
        "grep" | "rg" => Tool::Grep,
        "glob" => Tool::Glob,
        _ => return None,
    };
    let result = &payload["toolResult"];
    let text = result["textResultForLlm"].as_str()?;
    if result["resultType"] != "success" || text.starts_with("Output too large to read at once") {
        return None;
    }
    let arguments = match &payload["toolArgs"] {
        Value::String(encoded) => serde_json::from_str(encoded).ok()?,
        arguments => arguments.clone(),
    };
    // A shell's last line is Copilot's: `<shellId: 0 completed with exit code 3>`, or that it runs on.
    let note = text.rfind("\n<").filter(|_| tool == Tool::Bash && text.ends_with('>'));
    let (output, note) = text.split_at(note.unwrap_or(text.len()));
    let status = note.rsplit_once("exit code ").and_then(|(_, code)| code.trim_end_matches('>').parse().ok());
    let request = Request {
        status,
        shell: (payload["toolName"] == "powershell").then_some(Dialect::PowerShell),
        continues: tool == Tool::Bash && status.is_none(),
        ..request(Agent::Copilot, tool, &arguments, &payload["cwd"])
    };
    let text = shorten(&request, output)? + note;
    Some(json!({"modifiedResult": {"resultType": "success", "textResultForLlm": text}}))
}
