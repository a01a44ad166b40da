//! Claude Code's settings files.

use std::env;
use std::path::Path;

use serde_json::Value;

use super::{Rules, Ruling};
use crate::agent::Agent;
use crate::{files, paths};

const MANAGED: [&str; 2] = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];
const PROFILES: &str = "/Library/Managed Preferences";
const NAMES: [&str; 2] = ["settings.json", "settings.local.json"];

impl Rules {
    /// The rules that hold for a command in `folder`. Deny and ask rules count from every project around
    /// it, and all else from the nearest alone. Files are read in rising precedence.
    pub fn load(folder: &Path) -> Self {
        let mut rules = Self { folder: folder.to_owned(), ..Self::default() };
        let (named, home) = (paths::from_variable("CLAUDE_PROJECT_DIR"), paths::home());
        let mut users: Vec<_> = Agent::Claude.home().into_iter().collect();
        if Agent::Claude.has_uncertain_home() {
            rules
                .problems
                .push("CLAUDE_CONFIG_DIR is a relative path, so Claude's rules may be elsewhere".into());
            users
                .extend(named.iter().zip(env::var_os("CLAUDE_CONFIG_DIR")).map(|(start, it)| start.join(it)));
        }
        users.iter().for_each(|user| rules.add_file(&user.join(NAMES[0]), user, true));
        let mut is_nearest = true;
        let around = folder.ancestors().filter(|&project| Some(project) != named.as_deref());
        for project in named.as_deref().into_iter().chain(around) {
            // The files in the home folder are the user's own, and a project only for work right there.
            let own = project.join(".claude");
            if (Some(project) != home.as_deref() || project == folder) && own.exists() {
                let files = NAMES.map(|name| own.join(name));
                files.iter().for_each(|file| rules.add_file(file, project, is_nearest));
                is_nearest = is_nearest && named.is_none() && !files.iter().any(|file| file.exists());
            }
        }
        // What an organisation's server sent last.
        users.iter().for_each(|user| rules.add_file(&user.join("remote-settings.json"), user, true));
        for managed in MANAGED.map(Path::new).into_iter().filter(|folder| folder.exists()) {
            let parts = files::with_extension(&managed.join("managed-settings.d"), "json");
            for file in [managed.join("managed-settings.json")].iter().chain(&parts) {
                rules.add_file(file, managed, true);
            }
        }
        // A profile is for the whole machine or for one user.
        let profiles = [PROFILES.into()].into_iter().chain(files::entries(PROFILES.as_ref()));
        let lists =
            profiles.map(|folder| folder.join("com.anthropic.claudecode.plist")).filter(|it| it.exists());
        rules
            .problems
            .extend(lists.map(|list| format!("{}: rtk cannot read a property list", list.display())));
        rules
    }

    /// Adds parsed settings. A `Read(/path)` starts at `root`.
    pub fn add_settings(&mut self, settings: &Value, root: &Path, with_allow: bool) {
        let texts = |list| Value::as_array(list).into_iter().flatten().filter_map(Value::as_str);
        let lists = [("deny", Ruling::Deny), ("ask", Ruling::Ask), ("allow", Ruling::Allow)];
        for (key, verdict) in lists.into_iter().filter(|list| with_allow || list.1 != Ruling::Allow) {
            texts(&settings["permissions"][key]).for_each(|rule| self.add_from(verdict, rule, root));
        }
        self.unsandboxed.extend(texts(&settings["sandbox"]["excludedCommands"]).map(String::from));
        self.are_managed_only |= settings["allowManagedPermissionRulesOnly"] == true;
    }

    pub fn add_file(&mut self, file: &Path, root: &Path, is_in_force: bool) {
        let read = files::read_json(file).map_err(|error| self.problems.push(error.to_string()));
        let Ok(settings) = read else { return };
        self.add_settings(&settings, root, is_in_force);
        if let Some(is_off) = settings["disableAllHooks"].as_bool().filter(|_| is_in_force) {
            self.why_hooks_are_off = is_off.then(|| format!("{} sets disableAllHooks", file.display()));
        }
        if settings["allowManagedHooksOnly"] == true {
            self.why_hooks_are_off = Some(format!("{} sets allowManagedHooksOnly", file.display()));
        }
    }
}
