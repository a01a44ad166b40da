//! The agents that rtk knows. What it installs in each is in `integrations/agents/`.

mod output;
mod shell;

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{self, PathBuf};

pub use output::Cut;

use crate::call::file_name;
use crate::{Result, paths};

/// Where an agent sets no marker of its own, rtk's install sets this variable to its name.
pub const NAMED_IN: &str = "RTK_AGENT";

struct Row {
    name: &'static str,
    title: &'static str,
    /// The folder of its settings. `${NAME:-x}` is the variable, or else `x` in the home folder.
    home: &'static str,
    marker: Option<&'static str>,
    /// Set if rtk can tell its processes: a part of its script's path, where the name does not tell.
    process: Option<&'static str>,
    /// Set if whole results reach it: what its read tool puts after a line's number, in any release.
    results: Option<&'static [&'static str]>,
    /// Only its shell's results do.
    is_shell_only: bool,
    /// They come through rtk's relay, and not through a hook.
    is_relayed: bool,
    /// It tells which results the model still holds.
    folds: bool,
    cut: Cut,
}

macro_rules! agents {
    ($($agent:ident $name:literal $title:literal $home:literal
        $(marker $marker:literal)? $(process $process:literal)?
        $(results $results:tt)? $(shell_only $shell_only:literal)? $(relayed $relayed:literal)? $(folds $folds:literal)?
        $(cut { $($limit:ident: $amount:expr),* })?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Agent { $($agent),* }

        impl Agent {
            pub const ALL: [Agent; ROWS.len()] = [$(Agent::$agent),*];
        }

        const ROWS: &[Row] = &[$(Row {
            name: $name,
            title: $title,
            home: $home,
            marker: [$(Some($marker),)? None][0],
            process: [$(Some($process),)? None][0],
            results: [$(Some(&$results as &[&str]),)? None][0],
            is_shell_only: [$($shell_only,)? false][0],
            is_relayed: [$($relayed,)? false][0],
            folds: [$($folds,)? false][0],
            cut: Cut { $($($limit: $amount,)*)? ..Cut::USUAL },
        }),*];
    };
}

agents! {
    Claude "claude" "Claude Code" "${CLAUDE_CONFIG_DIR:-.claude}"
        marker "CLAUDECODE" process "/@anthropic-ai/claude-code/" results ["\t", "→"] folds true
        cut { failed: Some(10_000), preview: Some(2_000) };
    Codex "codex" "Codex" "${CODEX_HOME:-.codex}" marker "CODEX_THREAD_ID" process ""
        results [] shell_only true relayed true folds true cut { bytes: 40_000 };
    Gemini "gemini" "Gemini CLI" "${GEMINI_CLI_HOME:-}.gemini"
        marker "GEMINI_CLI_IN_SHELL" process "/@google/gemini-cli/" results [] shell_only true
        relayed true cut { bytes: 40_000 };
    Copilot "copilot" "Copilot" "${COPILOT_HOME:-.copilot}"
        marker "COPILOT_AGENT_SESSION_ID" process "/@github/copilot/" results []
        cut { bytes: 20_480, preview: Some(900) };
    OpenCode "opencode" "OpenCode" "${XDG_CONFIG_HOME:-.config}opencode" marker "OPENCODE_PID" process ""
        results [": "] folds true cut { bytes: 50_000, lines: Some(2_000) };
    Pi "pi" "Pi" "${PI_CODING_AGENT_DIR:-.pi/agent}" marker "PI_CODING_AGENT" process "" results [] folds true
        cut { bytes: 50_000, lines: Some(2_000) };
    Hermes "hermes" "Hermes" "${HERMES_HOME:-.hermes}" marker "HERMES_SESSION_ID" process "" results ["|"]
        cut { bytes: 50_000 };
    Kilo "kilo" "Kilo CLI" "${XDG_CONFIG_HOME:-.config}kilo" marker "KILO_PID" process ""
        results [": "] folds true cut { bytes: 50_000, lines: Some(2_000) };
    Grok "grok" "Grok" "${GROK_HOME:-.grok}" marker "GROK_AGENT" process "" results [] shell_only true;
    Cline "cline" "Cline" "${CLINE_DIR:-.cline}" marker "CLINE_ACTIVE" process "" results [] shell_only true;
    Qwen "qwen" "Qwen Code" "${QWEN_HOME:-.qwen}" marker "QWEN_CODE" process "/@qwen-code/qwen-code/"
        results [] shell_only true relayed true cut { bytes: 25_000, lines: Some(1_000) };
    Crush "crush" "Crush" "${XDG_CONFIG_HOME:-.config}crush" marker "CRUSH" process "";
    Droid "droid" "Droid" "${FACTORY_HOME_OVERRIDE:-}.factory" process ""
        results [] shell_only true relayed true;
    Vibe "vibe" "Vibe" "${VIBE_HOME:-.vibe}" process "" results [] shell_only true;
    Cursor "cursor" "Cursor" "${CURSOR_CONFIG_DIR:-.cursor}" marker "CURSOR_AGENT";
    Windsurf "windsurf" "Windsurf" ".codeium/windsurf";
    Antigravity "antigravity" "Antigravity" ".gemini/antigravity";
    Kilocode "kilocode" "Kilo Code" ".kilocode";
    Kimi "kimi" "Kimi" ".kimi";
    Omp "omp" "Oh My Pi" ".omp/agent";
    Trae "trae" "Trae" ".trae";
}

impl Agent {
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// As in `--agent`. Also the name of its program.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn title(self) -> &'static str {
        self.row().title
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|agent| agent.name() == name)
    }

    /// The folder of its settings.
    pub fn home(self) -> Result<PathBuf> {
        let (named, usual, below) = self.home_parts();
        let mut home = match named {
            Some(named) => paths::in_home(&named).map_or_else(|| path::absolute(&named), Ok)?,
            None => paths::required_home()?.join(usual),
        };
        home.extend(Some(below).filter(|below| !below.is_empty()));
        Ok(home)
    }

    /// A relative folder starts where the agent was started, which a hook cannot know.
    pub fn has_uncertain_home(self) -> bool {
        self.home_parts().0.is_some_and(|named| named.is_relative() && paths::in_home(named).is_none())
    }

    /// What its variable names, the default for that, and the folder below either.
    fn home_parts(self) -> (Option<PathBuf>, &'static str, &'static str) {
        let home = self.row().home;
        let parts = || {
            let (variable, rest) = home.strip_prefix("${")?.split_once(":-")?;
            let (usual, below) = rest.split_once('}')?;
            Some((env::var_os(variable).filter(|value| !value.is_empty()).map(Into::into), usual, below))
        };
        parts().unwrap_or((None, home, ""))
    }

    /// Whether it is installed here, or has been used.
    pub fn is_found(self) -> bool {
        self.home().is_ok_and(|home| home.is_dir()) || which::which(self.name()).is_ok()
    }

    /// A variable that its tool commands have. Hooks and internal calls may have it too.
    pub fn marker(self) -> Option<&'static str> {
        self.row().marker
    }

    /// Whether rtk can tell its processes, and so follow its calls.
    pub fn is_witnessed(self) -> bool {
        self.row().process.is_some()
    }

    /// Whether this process has the marker of an agent that is witnessed.
    pub fn is_marked(self) -> bool {
        let has_own = || self.marker().and_then(env::var_os).is_some_and(|value| !value.is_empty());
        self.is_witnessed() && (has_own() || env::var_os(NAMED_IN).is_some_and(|name| name == self.name()))
    }

    /// Whether it starts a shell for each command, and does not interpret the text itself.
    pub fn has_tool_shell(self) -> bool {
        self != Self::Crush
    }

    /// Whether no witness knows its tool channel, so that links on PATH alone never compact.
    pub fn needs_stamp(self) -> bool {
        matches!(self, Self::Grok | Self::Cline | Self::Crush | Self::Droid | Self::Vibe)
    }

    /// Whether the shell that it starts runs a script of its own, and gets the command as its last argument.
    pub fn passes_command_last(self) -> bool {
        matches!(self, Self::Grok | Self::Droid)
    }

    /// Whether its install hands rtk the whole result of its shell, or of its other tools.
    pub fn replaces_results(self, of_shell: bool) -> bool {
        self.row().results.is_some() && (of_shell || !self.row().is_shell_only)
    }

    /// Whether it has no hook that can replace a result, so that rtk must stand above its tool shell.
    pub fn needs_relay(self) -> bool {
        self.row().is_relayed
    }

    pub fn line_number_signs(self) -> &'static [&'static str] {
        self.row().results.unwrap_or_default()
    }

    pub fn tells_what_is_held(self) -> bool {
        self.row().folds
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
        let is_in = |folder: &str| !folder.is_empty() && script.to_string_lossy().contains(folder);
        let package = Self::ALL.into_iter().find(|agent| agent.row().process.is_some_and(is_in));
        package.or_else(|| Self::of_file(script))
    }

    fn of_file(file: &OsStr) -> Option<Self> {
        match stem(file) {
            // Its sandbox helper, and releases that are named after their platform.
            name if name.starts_with("codex-") => Some(Self::Codex),
            name => Self::named(name.strip_suffix("-wrapped").unwrap_or(name)).filter(|it| it.is_witnessed()),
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
    use super::Agent::*;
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
