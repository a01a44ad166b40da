//! A carrier's folder of scripts, made from the templates in `hooks/`.

mod previous;

use std::path::{Path, PathBuf};

pub use previous::{Previous, exported};
use serde_json::json;

use super::host::{never_failing, own_path_word};
use super::settings::{Edits, Markers};
use crate::agent::Agent;
use crate::call::quote;
use crate::sys::process::POWERSHELL_IS_USUAL;
use crate::{Error, Result, files, paths};

/// The scripts know a carrier's paths from the user's by this name.
pub const FOLDER: &str = "rtk-carrier";
pub const LINKS: &str = "links.sh";
pub const COMMAND: &str = "command.sh";
pub const TOOL: &str = "tool.sh";
pub const CLAUDE: &str = "claude.sh";
pub const COPILOT: &str = "copilot.sh";
pub const CHECK: &str = "check.sh";
const BASH_ENV: &str = "bash_env.sh";
/// Where no POSIX shell runs a hook, it calls rtk itself.
const CHECKS: &str = " shim check ";

pub const TEMPLATES: &[(&str, &str)] = &[
    (LINKS, include_str!("../../../hooks/carrier/links.sh")),
    (COMMAND, include_str!("../../../hooks/carrier/command.sh")),
    (TOOL, include_str!("../../../hooks/carrier/tool.sh")),
    (BASH_ENV, include_str!("../../../hooks/carrier/bash_env.sh")),
    (CHECK, include_str!("../../../hooks/carrier/check.sh")),
    ("call.sh", include_str!("../../../hooks/carrier/call.sh")),
    ("relay.sh", include_str!("../../../hooks/carrier/relay.sh")),
    ("profile.sh", include_str!("../../../hooks/carrier/profile.sh")),
    ("relink.sh", include_str!("../../../hooks/carrier/relink.sh")),
    ("watch.sh", include_str!("../../../hooks/carrier/watch.sh")),
    (".zshenv", include_str!("../../../hooks/carrier/zshenv.zsh")),
    (CLAUDE, include_str!("../../../hooks/claude/carrier.sh")),
    (COPILOT, include_str!("../../../hooks/copilot/carrier.sh")),
];

pub struct Scripts {
    pub folder: String,
    binary: String,
    /// The user's own values, for a carrier whose setting hides them from the shell.
    pub previous: Previous,
}

impl Scripts {
    pub fn new(folder: PathBuf) -> Result<Self> {
        Ok(Self {
            folder: text(&folder)?,
            binary: text(&paths::own_binary()?)?,
            previous: Previous::default(),
        })
    }

    pub fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }

    /// The value for BASH_ENV, which bash expands as if it stood in double quotes.
    pub fn bash_env(&self) -> String {
        let path = self.path(BASH_ENV);
        ['\\', '$', '`']
            .into_iter()
            .fold(path, |path, special| path.replace(special, &format!("\\{special}")))
    }

    /// A command that reads a script, and succeeds when the script has gone.
    pub fn source(&self, name: &str) -> String {
        format!("[ ! -r {0} ] || . {0}", quote(&self.path(name)))
    }

    /// The command of a hook that has an agent's commands checked.
    pub fn check(&self, agent: Agent) -> String {
        if POWERSHELL_IS_USUAL {
            return never_failing(&format!("{}{CHECKS}{}", own_path_word(), agent.name()));
        }
        // Gemini expands `$NAME` anywhere in its settings, and blocks each command if that breaks the hook.
        format!("_rtk_agent={}; {}", agent.name(), self.source(CHECK).replace('$', "$''"))
    }

    pub fn render(&self, template: &str) -> String {
        fill(template, &self.values().map(|(name, value)| (format!("@{name}@"), quote(&value))))
    }

    pub fn render_typescript(&self, template: &str) -> String {
        fill(
            template,
            &self.values().map(|(name, value)| (format!("\"@{name}@\""), json!(value).to_string())),
        )
    }

    fn values(&self) -> [(&str, String); 5] {
        [
            ("FOLDER", self.folder.clone()),
            ("BINARY", self.binary.clone()),
            ("OWN_BASH_ENV", self.bash_env()),
            ("BASH_ENV", self.previous.bash_env.value().into()),
            ("ZDOTDIR", self.previous.zdotdir.value().into()),
        ]
    }

    /// Plans the scripts that all carriers have, and those of one agent.
    pub fn write(&self, plan: &mut Edits, own: &[&str]) -> Result<()> {
        let is_wanted = |name: &&str| own.contains(name) || ![CLAUDE, COPILOT].contains(name);
        let mut templates = TEMPLATES.iter().filter(|(name, _)| is_wanted(name));
        templates.try_for_each(|(name, template)| plan.file(self.path(name).as_ref(), &self.render(template)))
    }
}

/// Whether a path or a command is a carrier's.
pub fn is_ours(text: &str) -> bool {
    text.contains("/rtk-carrier") || POWERSHELL_IS_USUAL && text.contains(CHECKS)
}

/// Whether a file has a block that names a carrier.
pub fn has_block(file: &Path, markers: Markers) -> bool {
    files::read_text(file).is_ok_and(|text| markers.body(&text).is_some_and(is_ours))
}

/// In one pass, so that a value that looks like a placeholder stays text.
fn fill(template: &str, values: &[(String, String)]) -> String {
    let places = values.iter().filter_map(|(name, value)| Some((template.find(name)?, name.len(), value)));
    match places.min() {
        Some((at, length, value)) => {
            format!("{}{value}{}", &template[..at], fill(&template[at + length..], values))
        }
        None => template.to_owned(),
    }
}

fn text(path: &Path) -> Result<String> {
    let text = path.to_str().filter(|text| !text.contains(['\n', '\r']));
    let refusal =
        || Error::new(format!("{path:?} cannot go in a settings file: it is not one line of UTF-8"));
    text.map(|text| text.replace(std::path::MAIN_SEPARATOR, "/")).ok_or_else(refusal)
}
