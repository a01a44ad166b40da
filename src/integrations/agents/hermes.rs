//! Hermes. It has no carrier, as its file tools run through the model's own shell.

use super::{Integration, PLAIN, Scope};
use crate::Result;
use crate::integrations::settings::Edits;
use crate::integrations::setup::Setup;

pub const HERMES: Integration = Integration { scope: Scope::User, hook: Some(plugin), ..PLAIN };

const NAME: &str = "rtk-rewrite";
const SOURCE: &str = include_str!("../../../hooks/hermes/rtk_hermes/__init__.py");
const MANIFEST: &str = include_str!("../../../hooks/hermes/plugin.yaml");

fn plugin(plan: &mut Edits, setup: &Setup) -> Result<()> {
    let (folder, installing) = (setup.path("plugins").join(NAME), plan.is_install());
    plan.file(&folder.join("__init__.py"), SOURCE)?;
    plan.file(&folder.join("plugin.yaml"), MANIFEST)?;
    plan.cache(folder.join("__pycache__"));
    plan.yaml(&setup.path("config.yaml"), |config| {
        if !installing {
            return config.remove_item(&["plugins", "enabled"], NAME);
        }
        config.remove_item(&["plugins", "disabled"], NAME)?;
        config.add_item(&["plugins", "enabled"], NAME)
    })
}
