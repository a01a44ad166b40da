//! The plugins for OpenCode, Pi and Hermes.

use std::fs;
use std::path::Path;

use super::Target;
use crate::Result;
use crate::agent::homes;
use crate::integrations::settings::Edits;

const OPENCODE: &str = include_str!("../../../hooks/opencode/rtk.ts");
const PI: &str = include_str!("../../../hooks/pi/rtk.ts");
const HERMES: &str = include_str!("../../../hooks/hermes/rtk_hermes/__init__.py");
const HERMES_MANIFEST: &str = include_str!("../../../hooks/hermes/plugin.yaml");
const HERMES_NAME: &str = "rtk-rewrite";

pub fn plan(plan: &mut Edits, target: Target, folder: &Path) -> Result<()> {
    match target {
        Target::Opencode => plan.file(&folder.join("plugins/rtk.ts"), OPENCODE),
        Target::Pi | Target::Omp => plan.file(&folder.join("extensions/rtk.ts"), PI),
        Target::Hermes => {
            let plugin = folder.join("plugins").join(HERMES_NAME);
            plan.file(&plugin.join("__init__.py"), HERMES)?;
            plan.file(&plugin.join("plugin.yaml"), HERMES_MANIFEST)?;
            let installing = plan.is_install();
            plan.yaml(&folder.join("config.yaml"), |config| {
                if !installing {
                    return config.remove_item(&["plugins", "enabled"], HERMES_NAME);
                }
                config.remove_item(&["plugins", "disabled"], HERMES_NAME)?;
                config.add_item(&["plugins", "enabled"], HERMES_NAME)
            })
        }
        _ => Ok(()),
    }
}

/// Python's cache would keep the plugin's folder from going with the plugin.
pub fn remove_hermes_bytecode() {
    if let Ok(home) = homes::hermes() {
        let _ = fs::remove_dir_all(home.join("plugins").join(HERMES_NAME).join("__pycache__"));
    }
}
