//! Claude Code's settings files.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Rules, Ruling};
use crate::config::read_file;
use crate::paths;

const MANAGED: [&str; 2] = [
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
];

impl Rules {
    /// The rules that hold for a command in `folder`. Deny and ask rules count from every project around
    /// it, and allow rules from the nearest alone.
    pub fn load(folder: &Path) -> Self {
        let mut rules = Self { folder: folder.to_owned(), ..Self::default() };
        let user = paths::from_variable("CLAUDE_CONFIG_DIR").or_else(|| Some(paths::home()?.join(".claude")));
        for file in MANAGED.iter().map(PathBuf::from).chain(user.map(|user| user.join("settings.json"))) {
            rules.add_file(&file, file.parent().unwrap_or(folder), true);
        }
        let named = paths::from_variable("CLAUDE_PROJECT_DIR");
        let home = paths::home();
        let mut is_nearest = true;
        for project in named.as_deref().into_iter().chain(folder.ancestors()) {
            // The files in the home folder are the user's own, and a project only for work right there.
            if Some(project) != home.as_deref() || project == folder {
                let found = ["settings.json", "settings.local.json"]
                    .map(|name| rules.add_file(&project.join(".claude").join(name), project, is_nearest));
                is_nearest &= found == [false; 2] && named.is_none();
            }
        }
        rules
    }

    /// Adds the rules of parsed settings. A `Read(/path)` starts at `root`.
    pub fn add_settings(&mut self, settings: &Value, root: &Path, with_allow: bool) {
        let lists = [("deny", Ruling::Deny), ("ask", Ruling::Ask), ("allow", Ruling::Allow)];
        for (key, verdict) in lists.into_iter().filter(|list| with_allow || list.1 != Ruling::Allow) {
            let listed = settings["permissions"][key].as_array().into_iter().flatten();
            listed.filter_map(Value::as_str).for_each(|rule| self.add_from(verdict, rule, root));
        }
    }

    /// Whether the file exists.
    fn add_file(&mut self, file: &Path, root: &Path, with_allow: bool) -> bool {
        let parsed = match read_file(file) {
            Ok(None) => return false,
            Ok(Some(bytes)) => parse(&encoding_rs::UTF_8.decode(&bytes).0),
            Err(error) => Err(error.to_string()),
        };
        match parsed {
            Ok(settings) => self.add_settings(&settings, root, with_allow),
            Err(cause) => self.problems.push(format!("{}: {cause}", file.display())),
        }
        true
    }
}

fn parse(text: &str) -> Result<Value, String> {
    let parsed: Option<Value> =
        jsonc_parser::parse_to_serde_value(text, &Default::default()).map_err(|error| error.to_string())?;
    Ok(parsed.unwrap_or_default())
}
