//! `rtk hook`: rewrites an agent's command where the agent's verdict on it stays the same.

mod decide;
mod hosts;
mod launcher;
mod protocol;
mod read_only;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use clap::ValueEnum;
use serde_json::{Value, json};

pub use decide::Decision;
pub use hosts::opencode::twins as opencode_twins;

use crate::{Exit, call, paths};

/// After this long, for whatever reason, the original command runs.
const DEADLINE: Duration = Duration::from_secs(2);
/// As much as a main thread has, for the bash parser.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
    Copilot,
    Cursor,
    Gemini,
    Antigravity,
    Droid,
    Trae,
    Vibe,
    Opencode,
    #[value(alias = "omp")]
    Pi,
    Hermes,
}

/// One command that an agent is about to run.
struct Request {
    agent: Agent,
    command: String,
    cwd: PathBuf,
    /// All that the agent sent.
    payload: Value,
}

impl Request {
    fn new(agent: Agent, command: &str, payload: Value) -> Self {
        let cwd = payload["cwd"].as_str().map(PathBuf::from).filter(|cwd| cwd.is_absolute());
        let cwd = cwd.or_else(|| env::current_dir().ok()).unwrap_or_default();
        Self { agent, command: command.into(), cwd, payload }
    }
}

/// What to print for the JSON on stdin.
pub fn answer_stdin(agent: Agent) -> Option<Value> {
    let answer = guarded(move || {
        let (payload, form) = protocol::read(agent, io::stdin().lock())?;
        let request = Request::new(agent, form.command(), payload);
        form.answer(decide::decide(&request))
    });
    answer.flatten().or_else(|| protocol::no_opinion(agent))
}

/// For upstream's OpenCode plugin, which knows only `{"command": ...}` and `{}`.
pub fn answer_opencode(command: String, profile: Option<String>) -> Value {
    let request = Request::new(Agent::Opencode, &command, json!({"agent": profile}));
    match guarded(move || decide::decide_unable_to_block(&request)).flatten() {
        Some(command) => json!({"command": command}),
        None => json!({}),
    }
}

/// Stores nothing, so an ask rule shows as the plain rewrite.
pub fn check(agent: Agent, command: &str) -> Decision {
    decide::decide_without_prompt(&Request::new(agent, command, Value::Null))
}

/// `rtk rewrite` for rtk's own plugins, which name their agent in RTK_REWRITE_HOST. Stdout and the
/// status are as usual; what rtk's rules say is one line of JSON on stderr.
pub fn answer_plugin(command: &str) -> crate::Result<Option<Exit>> {
    let named = env::var("RTK_REWRITE_HOST").ok().and_then(|name| Agent::from_str(&name, false).ok());
    let Some(agent @ (Agent::Opencode | Agent::Pi | Agent::Hermes)) = named else { return Ok(None) };
    let rules = env::var("RTK_REWRITE_RULES").ok().and_then(|text| serde_json::from_str::<Value>(&text).ok());
    let request = Request::new(agent, command, json!({"rules": rules}));
    let (text, note, status) = match decide::decide(&request) {
        Decision::Pass => (String::new(), None, 1),
        Decision::Rewrite { command, .. } => (command, None, 3),
        Decision::Deny(reason) => (String::new(), Some(json!({"deny": reason})), 2),
        Decision::Ask { command: agreed, reason } => {
            let unasked = decide::decide_unable_to_block(&request).unwrap_or_else(|| command.into());
            (unasked, Some(json!({"ask": reason, "agreed": agreed})), 3)
        }
    };
    note.iter().try_for_each(|note| writeln!(io::stderr(), "{note}"))?;
    io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush())?;
    Ok(Some(Exit::Code(status)))
}

/// `rtk` if PATH leads to this binary, and else its path, as a shell word.
pub fn program_word() -> String {
    let real = |path: PathBuf| fs::canonicalize(path).ok();
    if which::which_global("rtk").ok().and_then(real) == env::current_exe().ok().and_then(real) {
        return "rtk".into();
    }
    own_path_word()
}

fn own_path_word() -> String {
    paths::own_binary().map_or("rtk".into(), |path| call::quote(&path.to_string_lossy()))
}

/// `None` when the job panics or outlasts the deadline.
fn guarded<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(sender.send(job()))).ok()?;
    receiver.recv_timeout(DEADLINE).ok()
}
