//! OpenCode's `shell` tool and dock.

use serde_json::{Value, json};

use crate::agent::Agent;
use crate::integrations::settings::Edits;
use crate::{Result, files, paths};

const TOOL: (&str, &str) = ("plugins/rtk-shell.ts", include_str!("../../../../hooks/opencode/shell.ts"));
/// Outside `plugins/`, whose files OpenCode's server loads. The settings of 1.x name the first, and
/// OpenCode 2 finds the last by its name.
const DOCK: [(&str, &str); 4] = [
    ("rtk-dock/index.tsx", include_str!("../../../../hooks/opencode/dock/index.tsx")),
    ("rtk-dock/shells.ts", include_str!("../../../../hooks/opencode/dock/shells.ts")),
    ("rtk-dock/hosts.ts", include_str!("../../../../hooks/opencode/dock/hosts.ts")),
    (
        "plugins/rtk-dock/tui.ts",
        "// Written by `rtk init -g --opencode --shell`.\nexport { default } from \"../../rtk-dock/index.tsx\";\n",
    ),
];

/// Adds the tool and the dock to an install, or their removal to an uninstall.
pub fn plan(plan: &mut Edits, dock: bool) -> Result<()> {
    plan.set_owner("shell:opencode");
    let home = Agent::OpenCode.home()?;
    let rtk = json!(paths::own_binary()?.to_string_lossy()).to_string();
    let filled = |source: &str| source.replace("\"@RTK@\"", &rtk);
    plan.file(&home.join(TOOL.0), &filled(TOOL.1))?;

    let wants_dock = dock && plan.is_install();
    for (file, source) in DOCK {
        if wants_dock {
            plan.file(&home.join(file), &filled(source))
        } else {
            plan.remove_file(&home.join(file))
        }?;
    }
    let entry = json!(format!("./{}", DOCK[0].0));
    let is_ours = |item: &Value| item.as_str().is_some_and(|path| path.ends_with(DOCK[0].0));
    let [plain, commented] = ["tui.json", "tui.jsonc"].map(|name| home.join(name));
    let chosen = if commented.exists() { &commented } else { &plain };
    for settings in [&plain, &commented] {
        if wants_dock && settings == chosen {
            plan.json(settings, |json| json.set_item(&["plugin"], &entry, is_ours))?;
        } else if files::read_text(settings)?.contains(DOCK[0].0) {
            plan.json(settings, |json| {
                json.remove_items(&["plugin"], is_ours);
                Ok(())
            })?;
        }
    }
    // OpenCode 2 copies the list of 1.x at its first start, and has no use for this entry.
    let copied = home.join("cli.json");
    if !wants_dock && files::read_text(&copied)?.contains(DOCK[0].0) {
        plan.json(&copied, |json| {
            json.remove_items(&["plugins"], is_ours);
            Ok(())
        })?;
    }
    Ok(())
}

pub fn is_installed() -> bool {
    Agent::OpenCode.home().is_ok_and(|home| home.join(TOOL.0).exists())
}

pub fn has_dock() -> bool {
    Agent::OpenCode.home().is_ok_and(|home| home.join(DOCK[0].0).exists())
}

pub fn is_current() -> bool {
    let mut update = Edits::install("");
    plan(&mut update, has_dock()).is_ok() && update.changes().is_empty()
}
