//! A tool's result that a model is about to read. `docs/reference/result.md` describes the fields.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer};

use crate::agent::Agent;
use crate::bash::Dialect;

/// The most that `rtk result` works on.
pub const MOST_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tool {
    #[default]
    Bash,
    Read,
    Grep,
    Glob,
    #[serde(other)]
    Other,
}

impl Tool {
    /// How reports name it. The shell's results are named after their commands.
    pub fn built_in_label(self) -> Option<&'static str> {
        match self {
            Tool::Bash => None,
            Tool::Read => Some("(read tool)"),
            Tool::Grep => Some("(grep tool)"),
            Tool::Glob => Some("(glob tool)"),
            Tool::Other => Some("(other tool)"),
        }
    }
}

/// All but the output itself.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    #[serde(deserialize_with = "or_default")]
    pub agent: String,
    pub tool: Tool,
    /// The command's text, or the tool's arguments, one to a line.
    #[serde(deserialize_with = "or_default")]
    pub input: String,
    /// The language of a command's text.
    pub shell: Option<Dialect>,
    pub status: Option<i64>,
    pub cwd: Option<PathBuf>,
    /// A script of the model's may parse the output.
    #[serde(deserialize_with = "or_default")]
    pub script: bool,
    /// It is one piece of the output of a command that runs on.
    #[serde(deserialize_with = "or_default")]
    pub continues: bool,
    /// The model holds every earlier result that came with this name, or those that `held` lists.
    pub conversation: Option<String>,
    /// The agent's name for this call.
    pub call: Option<String>,
    pub held: Option<Vec<String>>,
}

impl Request {
    pub fn dialect(&self) -> Dialect {
        let usual = || Agent::named(&self.agent)?.shell();
        self.shell.or_else(usual).unwrap_or_else(|| Dialect::guess(&self.input))
    }
}

fn or_default<'a, D: Deserializer<'a>, T: Deserialize<'a> + Default>(field: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(field)?.unwrap_or_default())
}
