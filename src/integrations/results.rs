//! Result hooks, through which an agent hands a tool's whole result to `rtk result`.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::host::{guarded, never_failing, own_path_word, protocol};
use super::settings::Edits;
use crate::Result;
use crate::agent::Agent;
use crate::call::quote;
use crate::compact::{Request, Tool};
use crate::sys::process::POWERSHELL_IS_USUAL;

/// The plugins wait as long.
const DEADLINE: Duration = Duration::from_secs(5);
/// What the plugins import, by the end of the line that does so.
const LIBRARIES: [(&str, &str); 2] = [
    ("/request.ts\";", include_str!("../../hooks/result/request.ts")),
    ("/node.ts\";", include_str!("../../hooks/result/node.ts")),
];

/// A carrier and `rtk init` both bring it, and the last of them to go takes it along.
pub struct ResultHook {
    pub edit: fn(&mut Edits, &Place) -> Result<()>,
    /// For an agent that runs `rtk shim result`: the answer to its JSON.
    pub answer: Option<fn(&Value, Shorten) -> Option<Value>>,
}

/// Gives the model's text for an output, or `None` where it gets the original.
pub type Shorten = fn(&Request, &str) -> Option<String>;

/// Where the agent looks for hooks, and how they find rtk from there.
pub struct Place {
    pub agent: Agent,
    pub folder: PathBuf,
    program: String,
}

impl Place {
    pub fn of_user(agent: Agent) -> Result<Self> {
        let program = crate::paths::own_binary()?.to_string_lossy().into();
        Ok(Self { agent, folder: agent.home()?, program })
    }

    /// A project's files travel to other machines, where this binary's path means nothing.
    pub fn of_project(agent: Agent, folder: PathBuf) -> Self {
        Self { agent, folder, program: "rtk".into() }
    }

    /// The command of a hook. It succeeds in silence once rtk is deleted.
    pub fn command(&self) -> String {
        let name = self.agent.name();
        never_failing(&match (POWERSHELL_IS_USUAL, &*self.program) {
            (false, program) => format!("{} shim result {name} 2>/dev/null", quote(program)),
            (true, "rtk") => format!("rtk shim result {name}"),
            (true, _) => format!("{} shim result {name}", own_path_word()),
        })
    }

    pub fn is_command(&self, command: &str) -> bool {
        command.contains(&format!(" shim result {} ", self.agent.name()))
    }

    /// A plugin as one file, with the libraries that it imports at its end.
    pub fn bundle(&self, plugin: &str) -> String {
        let is_import = |line: &str| LIBRARIES.iter().any(|(ending, _)| line.ends_with(ending));
        let libraries = LIBRARIES.iter().filter(|(ending, _)| plugin.contains(ending));
        // OpenCode takes every export for a plugin.
        let private = libraries
            .flat_map(|(_, library)| [""].into_iter().chain(library.lines()))
            .map(|line| line.strip_prefix("export ").unwrap_or(line));
        let lines = plugin.lines().chain(private).filter(|line| !is_import(line));
        let text: String = lines.flat_map(|line| [line, "\n"]).collect();
        text.replace("\"@BINARY@\"", &json!(self.program).to_string())
    }
}

impl ResultHook {
    /// `is_wanted_still` tells an uninstall whether the agent's other install stays.
    pub fn plan(&self, plan: &mut Edits, place: &Place, is_wanted_still: impl Fn() -> bool) -> Result<()> {
        if !plan.is_install() && is_wanted_still() {
            return Ok(());
        }
        plan.lend(&format!("results:{}", place.agent.name()), |plan| (self.edit)(plan, place))
    }

    /// What to print for the JSON on stdin.
    pub fn answer_stdin(&self, shorten: Shorten) -> Option<Value> {
        let answer = self.answer?;
        guarded(DEADLINE, move || answer(&protocol::payload(io::stdin().lock())?, shorten))?
    }
}

/// The request for a tool's call with these arguments. A hook that runs as a command folds nothing.
pub fn request(agent: Agent, tool: Tool, arguments: &Value, cwd: &Value) -> Request {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    let input = match tool {
        Tool::Bash => text(&arguments["command"]),
        _ => {
            Vec::from_iter(arguments.as_object().into_iter().flat_map(|it| it.values()).map(text)).join("\n")
        }
    };
    Request {
        agent: agent.name().into(),
        tool,
        input,
        cwd: cwd.as_str().map(Into::into),
        ..Request::default()
    }
}
