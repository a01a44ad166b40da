//! Hermes. Its file tools run through the model's own shell, so a link never compacts there. A plugin
//! rewrites commands, and has the shell read the carrier for the sake of rules.

use super::{Carrier, Check, Integration, Login, PLAIN, Scope};
use crate::agent::Agent;
use crate::integrations::scripts::{LINKS, Scripts};
use crate::integrations::settings::Edits;
use crate::{Result, files};

pub const HERMES: Integration = Integration {
    scope: Scope::User,
    hook: Some(|plan, _| plugin(plan)),
    carrier: Some(Carrier {
        edit,
        has_entry,
        obstacle: || Ok(None),
        check: Check::Rewriter,
        login: Login::Nothing,
    }),
    ..PLAIN
};

const NAME: &str = "rtk-rewrite";
const SOURCE: &str = include_str!("../../../hooks/hermes/rtk_hermes/__init__.py");
const MANIFEST: &str = include_str!("../../../hooks/hermes/plugin.yaml");

fn edit(plan: &mut Edits, scripts: Scripts) -> Result<()> {
    scripts.write(plan, &[])?;
    // A plugin that came without a carrier is for `rtk init` to remove.
    if !plan.is_install() && files::read_text(scripts.path(LINKS).as_ref())?.is_empty() {
        return Ok(());
    }
    plan.set_owner("init:hermes");
    plugin(plan)
}

fn has_entry() -> Result<bool> {
    Ok(Agent::Hermes.home()?.join("plugins").join(NAME).is_dir())
}

fn plugin(plan: &mut Edits) -> Result<()> {
    let (home, installing) = (Agent::Hermes.home()?, plan.is_install());
    let folder = home.join("plugins").join(NAME);
    plan.file(&folder.join("__init__.py"), SOURCE)?;
    plan.file(&folder.join("plugin.yaml"), MANIFEST)?;
    plan.cache(folder.join("__pycache__"));
    plan.yaml(&home.join("config.yaml"), |config| {
        if !installing {
            return config.remove_item(&["plugins", "enabled"], NAME);
        }
        config.remove_item(&["plugins", "disabled"], NAME)?;
        config.add_item(&["plugins", "enabled"], NAME)
    })
}
