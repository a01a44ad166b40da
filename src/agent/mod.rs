//! The agents that rtk can tell by their processes and variables.

pub mod homes;

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use crate::Result;
use crate::call::file_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
    Copilot,
    OpenCode,
    Pi,
    Hermes,
}

use Agent::*;

impl Agent {
    pub const ALL: [Agent; 7] = [Claude, Codex, Gemini, Copilot, OpenCode, Pi, Hermes];

    /// Also the name of its program.
    pub fn name(self) -> &'static str {
        match self {
            Claude => "claude",
            Codex => "codex",
            Gemini => "gemini",
            Copilot => "copilot",
            OpenCode => "opencode",
            Pi => "pi",
            Hermes => "hermes",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|agent| agent.name() == name)
    }

    /// The folder of its settings.
    pub fn home(self) -> Result<PathBuf> {
        match self {
            Claude => homes::claude(),
            Codex => homes::codex(),
            Gemini => homes::gemini(),
            Copilot => homes::copilot(),
            OpenCode => homes::opencode(),
            Pi => homes::pi(),
            Hermes => homes::hermes(),
        }
    }

    /// Whether it is installed here, or has been used.
    pub fn is_found(self) -> bool {
        self.home().is_ok_and(|home| home.is_dir()) || which::which(self.name()).is_ok()
    }

    /// A variable that its tool commands have. Hooks and internal calls may have it too.
    pub fn marker(self) -> &'static str {
        match self {
            Claude => "CLAUDECODE",
            Codex => "CODEX_THREAD_ID",
            Gemini => "GEMINI_CLI_IN_SHELL",
            Copilot => "COPILOT_AGENT_SESSION_ID",
            OpenCode => "OPENCODE_PID",
            Pi => "PI_CODING_AGENT",
            Hermes => "HERMES_SESSION_ID",
        }
    }

    /// Whether this process has the marker.
    pub fn is_marked(self) -> bool {
        env::var_os(self.marker()).is_some_and(|value| !value.is_empty())
    }

    /// The agent that a process with these arguments is.
    pub fn of_process(arguments: &[OsString]) -> Option<Self> {
        let (program, rest) = arguments.split_first()?;
        let is_interpreter = matches!(stem(program), "node" | "nodejs" | "bun" | "Python")
            || stem(program).starts_with("python");
        if !is_interpreter {
            return Self::of_file(program);
        }
        let script = rest.iter().find(|word| !word.as_encoded_bytes().starts_with(b"-"))?;
        let packages = [
            ("/@anthropic-ai/claude-code/", Claude),
            ("/@google/gemini-cli/", Gemini),
            ("/@github/copilot/", Copilot),
        ];
        let package = packages.into_iter().find(|(folder, _)| script.to_string_lossy().contains(folder));
        package.map(|(_, agent)| agent).or_else(|| Self::of_file(script))
    }

    fn of_file(file: &OsStr) -> Option<Self> {
        match stem(file) {
            // Its sandbox helper, and releases that are named after their platform.
            name if name.starts_with("codex-") => Some(Codex),
            name => Self::named(name.strip_suffix("-wrapped").unwrap_or(name)),
        }
    }
}

/// `opencode` for `/bin/.opencode` and `opencode.exe`.
fn stem(file: &OsStr) -> &str {
    let name = file_name(file).to_str().unwrap_or_default().trim_start_matches('.');
    name.strip_suffix(".exe").or(name.strip_suffix(".js")).unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_is_told_by_its_program_or_script_and_never_by_an_argument() {
        let cases = [
            ("/x/bin/codex exec go", Some(Codex)),
            ("codex-linux-sandbox --sandbox-policy-cwd /x", Some(Codex)),
            ("node --max-old-space-size=99 /usr/bin/gemini -p go", Some(Gemini)),
            ("node /x/node_modules/@google/gemini-cli/dist/index.js", Some(Gemini)),
            ("/x/opencode.exe run", Some(OpenCode)),
            ("/venv/bin/python3.11 /venv/bin/hermes chat", Some(Hermes)),
            ("pi", Some(Pi)),
            ("python3 pi.py", None),
            ("node build.js gemini", None),
            ("/home/codex/bin/make claude", None),
            ("node", None),
        ];
        for (command, agent) in cases {
            let words: Vec<OsString> = command.split(' ').map(Into::into).collect();
            assert_eq!(Agent::of_process(&words), agent, "{command}");
        }
    }
}
