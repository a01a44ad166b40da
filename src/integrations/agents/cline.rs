//! Cline. Its CLI loads a plugin, which puts the carrier before each command. It has no rules on a
//! command's text that this would upset. In editors it loads none, and gets a file of instructions.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Carrier, Check, Integration, Login, PLAIN};
use crate::agent::Agent;
use crate::call::quote;
use crate::integrations::results::Place;
use crate::integrations::scripts::Scripts;
use crate::integrations::settings::Edits;
use crate::integrations::setup::{TYPED, instruct};
use crate::{Result, paths};

pub const CLINE: Integration = Integration {
    instructions: Some(|plan, setup| {
        let rules = setup.path(".clinerules");
        instruct(plan, &if rules.is_dir() { rules.join("rtk.md") } else { rules }, TYPED)
    }),
    carrier: Some(Carrier {
        edit,
        has_entry: || Ok(plugin()?.is_file()),
        obstacle: || Ok(None),
        check: Check::Registered,
        login: Login::Nothing,
    }),
    ..PLAIN
};

const PLUGIN: &str = include_str!("../../../hooks/cline/rtk.ts");
const SCRIPT: &str = include_str!("../../../hooks/cline/carrier.sh");

fn plugin() -> Result<PathBuf> {
    Ok(Agent::Cline.home()?.join("plugins/rtk.ts"))
}

fn edit(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    let (script, home) = (scripts.path("cline.sh"), paths::required_home()?);
    plan.file(script.as_ref(), &scripts.render(SCRIPT))?;
    // Short, as Cline shows it to the person in front of each command.
    let prefix = match Path::new(&script).strip_prefix(home) {
        Ok(rest) => format!(". ~/{}; ", quote(&rest.to_string_lossy())),
        Err(_) => format!(". {}; ", quote(&script)),
    };
    let text = Place::of_user(Agent::Cline)?.bundle(&scripts.render_typescript(PLUGIN));
    plan.file(&plugin()?, &text.replacen("\"@PREFIX@\"", &json!(prefix).to_string(), 1))?;
    scripts.write(plan, &[])
}
