//! Pi: the setting `shellCommandPrefix` gets one more line, which runs in each tool shell.

use std::env;
use std::path::PathBuf;

use super::scripts::{BASH_ENV, COMMAND, LINKS, TOOL};
use super::{Carrier, Obstacle, Scripts, is_ours};
use crate::Result;
use crate::agent::homes;
use crate::integrations::settings::{Edits, Fault, read_json};

pub struct Pi;

const KEY: &str = "shellCommandPrefix";

fn settings() -> Result<PathBuf> {
    Ok(homes::pi()?.join("settings.json"))
}

impl Carrier for Pi {
    fn edit(&self, plan: &mut Edits, scripts: Scripts) -> Result<()> {
        let (installing, line) = (plan.is_install(), scripts.source(TOOL));
        plan.json(&settings()?, |json| {
            let value = json.get(&[KEY]);
            let old = value.as_str().unwrap_or_default();
            if !installing && !is_ours(old) {
                return Ok(());
            }
            if !value.is_string() && !value.is_null() {
                return Err(Fault::new(format!("`{KEY}` is not a string")));
            }
            let users = old.split('\n').filter(|line| !old.is_empty() && !is_ours(line));
            // Last, so that it follows the user's own changes to PATH.
            let lines: Vec<&str> = users.chain(installing.then_some(line.as_str())).collect();
            if lines.is_empty() {
                json.remove(&[KEY]);
                return Ok(());
            }
            json.set(&[KEY], &lines.join("\n").into())
        })?;
        scripts.write(plan, &[TOOL, COMMAND, LINKS, BASH_ENV])
    }

    fn has_entry(&self) -> Result<bool> {
        Ok(read_json(&settings()?)?[KEY].as_str().is_some_and(is_ours))
    }

    fn obstacle(&self) -> Result<Option<Obstacle>> {
        let file = env::current_dir()?.join(".pi/settings.json");
        Ok(read_json(&file)?[KEY].as_str().filter(|prefix| !is_ours(prefix)).map(|_| Obstacle {
            why: format!("`{KEY}` in {} replaces the carrier's", file.display()),
            fix: "rtk shim launch -- pi".into(),
        }))
    }
}
