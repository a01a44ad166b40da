//! The BASH_ENV and ZDOTDIR that the user had, kept in the carrier's folder as `previous.json`.

use std::env;

use serde::{Deserialize, Serialize};

use super::{Scripts, is_ours};
use crate::integrations::settings::Edits;
use crate::{Context, Error, Result, files};

const FILE: &str = "previous.json";
const VERSION: u32 = 1;

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Previous {
    version: u32,
    pub bash_env: Variable,
    pub zdotdir: Variable,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Variable {
    /// From the agent's settings. An uninstall puts it back.
    pub setting: Option<String>,
    /// From the environment of the install.
    pub exported: Option<String>,
}

impl Variable {
    pub fn value(&self) -> &str {
        self.setting.as_deref().or(self.exported.as_deref()).unwrap_or_default()
    }

    /// Takes in what the settings hold now, and what is exported.
    pub fn update(&mut self, name: &str, setting: Option<&str>) {
        if !setting.is_some_and(is_ours) {
            self.setting = setting.map(str::to_owned);
        }
        self.exported = exported(name);
    }
}

/// The user's value of a variable that a carrier may have taken over in this very process.
pub fn exported(name: &str) -> Option<String> {
    let value = env::var(name).ok()?;
    let own = if is_ours(&value) { env::var(format!("RTK_{name}")).ok()? } else { value };
    Some(own).filter(|own| !own.is_empty())
}

impl Previous {
    pub fn load(scripts: &Scripts) -> Result<Self> {
        let path = scripts.path(FILE);
        let text = files::read_text(path.as_ref())?;
        let previous = if text.trim().is_empty() { Ok(Self::default()) } else { serde_json::from_str(&text) };
        let previous: Self = previous.context(&path).map_err(|error| error.hint("delete it and retry"))?;
        if previous.version > VERSION {
            return Err(Error::new(format!("{path} is from a later rtk")).hint("upgrade rtk"));
        }
        Ok(previous)
    }

    pub fn write(&self, plan: &mut Edits, scripts: &Scripts) -> Result<()> {
        let text = serde_json::to_string_pretty(&Self { version: VERSION, ..self.clone() }).context(FILE)?;
        plan.file(scripts.path(FILE).as_ref(), &(text + "\n"))
    }
}
