//! Codex's transcripts: a call in one line, and its output in a later one. A sub-agent has a file of its own.
//!
//! In code mode the call is a script, and the model reads what that prints.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::transcript::{Exchange, Session, text, texts_of};
use crate::call::quote;
use crate::compact::Request;
use crate::pattern;

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(rename = "type")]
    kind: Option<String>,
    timestamp: Option<String>,
    #[serde(borrow)]
    payload: Option<&'a RawValue>,
}

pub fn read_line(session: &mut Session, line: &[u8]) -> serde_json::Result<()> {
    let line: Line = serde_json::from_slice(line)?;
    session.context += u64::from(matches!(line.kind.as_deref(), Some("compacted" | "session_meta")));
    let is_wanted = matches!(line.kind.as_deref(), Some("session_meta" | "response_item" | "event_msg"));
    let Some(payload) = line.payload.filter(|_| is_wanted) else { return Ok(()) };
    let payload: Value = serde_json::from_str(payload.get())?;
    session.folder = session.folder.take().or(payload["cwd"].as_str().map(Into::into));
    let (id, item) = (text(&payload["call_id"]), &payload["item"]);
    let call =
        |request| Exchange { id: id.into(), time: line.timestamp.clone(), request, ..Exchange::default() };
    let arguments = || serde_json::from_str::<Value>(text(&payload["arguments"]));
    match (text(&payload["type"]), text(&payload["name"])) {
        ("function_call", "exec_command" | "shell" | "shell_command") => {
            let arguments = arguments()?;
            let input = command_text(arguments.get("cmd").unwrap_or(&arguments["command"]));
            let cwd = arguments["workdir"].as_str().map(Into::into);
            session.start(call(Request { input, cwd, ..Request::default() }));
        }
        ("function_call", "write_stdin") => {
            session.start(call(running(session, &format!("process {}", arguments()?["session_id"]))));
        }
        ("custom_tool_call", "exec") => {
            session.start(call(Request {
                input: text(&payload["input"]).into(),
                script: true,
                ..Request::default()
            }));
        }
        ("function_call", "wait") => {
            let script =
                running(session, &format!("cell {}", arguments()?["cell_id"].to_string().trim_matches('"')));
            if script.script {
                session.start(call(script));
            }
        }
        // Some releases record each command that a script has run.
        ("item_completed", _) if text(&item["id"]).starts_with("exec-") => {
            let (input, status) = (command_text(&item["command"]), item["exit_code"].as_i64());
            let (request, output) =
                (Request { input, status, ..Request::default() }, text(&item["aggregated_output"]));
            session.start(Exchange { id: RAN.into(), request, output: output.into(), ..Exchange::default() });
        }
        ("function_call_output" | "custom_tool_call_output", _) => {
            let answer = texts_of(&payload["output"]);
            match session.take(id) {
                Some(call) if call.request.script => finish_script(session, &call, &answer),
                Some(call) => finish_command(session, call, &answer.join("\n")),
                None => {}
            }
        }
        ("thread_rolled_back", _) => session.context += 1,
        _ => {}
    }
    Ok(())
}

/// The ID of a command that a script has run, whose output the script may print.
const RAN: &str = "ran";

/// The text of a command that is given as a string, as `["bash", "-lc", TEXT]`, or as words.
fn command_text(command: &Value) -> String {
    let words: Vec<&str> = command.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    match (command.as_str(), &words[..]) {
        (Some(text), _) | (None, &[_, "-c" | "-lc", text]) => text.to_owned(),
        _ => words.into_iter().map(quote).collect::<Vec<_>>().join(" "),
    }
}

/// Notes that the model will ask for more of a process or a script by this name.
fn runs_on(session: &mut Session, name: String, call: &mut Exchange) {
    call.request.continues = true;
    session.take(&name);
    session.start(Exchange { id: name, ..call.clone() });
}

fn running(session: &Session, name: &str) -> Request {
    let call = session.pending.iter().rfind(|call| call.id == name);
    call.map_or_else(|| Request { continues: true, ..Request::default() }, |call| call.request.clone())
}

fn after<'a>(header: &'a str, words: &str) -> Option<&'a str> {
    header.lines().find_map(|line| line.strip_prefix(words))
}

/// The answer is JSON, or has a header.
fn finish_command(session: &mut Session, mut call: Exchange, answer: &str) {
    let json: Value = serde_json::from_str(answer).unwrap_or_default();
    let is_wrapped = json.get("metadata").or(json.get("wall_time_seconds")).is_some();
    let (header, output) = match json["output"].as_str().filter(|_| is_wrapped) {
        Some(output) => ("", output),
        None if call.request.script => ("", answer),
        None => answer.split_once("\nOutput:\n").unwrap_or(("", answer)),
    };
    let json = if is_wrapped { &json } else { &Value::Null };
    let process = after(header, "Process running with session ID ").and_then(|id| id.parse().ok());
    if let Some(process) = process.or(json["session_id"].as_u64()) {
        runs_on(session, format!("process {process}"), &mut call);
    }
    let status = after(header, "Process exited with code ").or(after(header, "Exit code: "));
    let status = status.and_then(|code| code.parse().ok()).or(json["metadata"]["exit_code"].as_i64());
    let status = status.or(json["exit_code"].as_i64()).or(call.request.status);
    session.finish(call, output, status);
}

/// What a script prints is put down to a command only where there is no doubt which.
fn finish_script(session: &mut Session, script: &Exchange, answer: &[&str]) {
    let (header, first) = answer.first().and_then(|it| it.split_once("\nOutput:\n")).unwrap_or_default();
    if let Some(cell) = after(header, "Script running with cell ID ") {
        runs_on(session, format!("cell {cell}"), &mut script.clone());
    }
    let commands = commands_in(session, &script.request.input);
    let printed = [first].into_iter().chain(answer.iter().skip(1).copied()).filter(|it| !it.is_empty());
    let printed = Vec::from_iter(printed.filter(|_| !commands.is_empty()));
    for (at, &output) in printed.iter().enumerate() {
        let ran =
            session.pending.iter().rfind(|ran| ran.id == RAN && ran.output == output).map(|ran| &ran.request);
        let named = commands.get(at).filter(|_| commands.len() == printed.len());
        let request = Request { script: true, ..ran.or(named).cloned().unwrap_or_default() };
        let (id, time) = (format!("{} {at}", script.id), script.time.clone());
        finish_command(session, Exchange { id, time, request, ..Exchange::default() }, output);
    }
    session.pending.retain(|call| call.id != RAN);
}

/// One for each call of the shell in a script. It has no text where the script computes that.
fn commands_in(session: &Session, script: &str) -> Vec<Request> {
    let calls = pattern!(
        r#"(?xs) tools\.(?:exec_command|shell_command|write_stdin)\( (?: \s*\{ [^{}]*?
            \b(?: (?:cmd|command)["']?\s*:\s* ( "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' | `(?:[^`\\$]|\\.|\$[^{`])*` )
                | session_id["']?\s*:\s* (\d+) ) \s*[,}] )?"#
    );
    let request = |found: regex::bytes::Captures| {
        let group = |number| found.get(number).map(|it| &script[it.range()]);
        match group(2) {
            Some(process) => running(session, &format!("process {process}")),
            None => Request { input: group(1).map(unquoted).unwrap_or_default(), ..Request::default() },
        }
    };
    calls.captures_iter(script.as_bytes()).map(request).collect()
}

/// The value of a JavaScript string.
fn unquoted(literal: &str) -> String {
    serde_json::from_str(literal).unwrap_or_else(|_| {
        let plain = |part: &str| part.replace("\\n", "\n").replace("\\t", "\t").replace('\\', "");
        Vec::from_iter(literal[1..literal.len() - 1].split("\\\\").map(plain)).join("\\")
    })
}
