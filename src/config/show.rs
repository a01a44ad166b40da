//! The config in force, as TOML that gives the same config when read.

use std::fmt::{self, Formatter};

use toml::Value;

use super::{Config, Rule, user_file};

impl fmt::Display for Config {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if let Some(path) = user_file().filter(|path| !path.exists()) {
            writeln!(f, "# No file at {}; `rtk config --create` writes one.", path.display())?;
        }
        self.files.iter().try_for_each(|file| writeln!(f, "# Read {}", file.source.path.display()))?;
        let Self { permissions, hooks, recall, tracking, display, shell, .. } = self;
        writeln!(f, "\n[permissions]")?;
        rules(f, "deny", &permissions.deny)?;
        rules(f, "ask", &permissions.ask)?;
        rules(f, "allow", &permissions.allow)?;
        for rewrite in &self.rewrites {
            let to: Vec<String> = rewrite.to.iter().map(|word| crate::call::quote(word)).collect();
            let [from, to] = [&*rewrite.from.command, &to.join(" ")].map(Value::from);
            writeln!(f, "\n[[rewrite]] # {}\nfrom = {from}\nto = {to}", rewrite.from.place)?;
        }
        writeln!(f, "\n[hooks]")?;
        rules(f, "exclude_commands", &hooks.exclude_commands)?;
        writeln!(f, "transparent_prefixes = {}", Value::from(hooks.transparent_prefixes.clone()))?;
        let text = |text: Option<&str>| text.map(|text| Value::from(text).to_string());
        let limits = self.limits.in_force();
        let always = |value: &dyn fmt::Display| Some(value.to_string());
        let settings = [
            ("limits", "log_max_chars", always(&limits.log)),
            ("limits", "content_max_chars", always(&limits.content)),
            ("retriever", "mode", text((!recall.enabled).then_some("disabled"))),
            ("retriever", "max_entry_bytes", always(&recall.max_entry_bytes)),
            ("retriever", "max_entries", always(&recall.max_entries)),
            ("retriever", "retention_days", always(&recall.days())),
            ("retriever", "directory", text(recall.directory.as_deref().and_then(|path| path.to_str()))),
            ("results", "thin_line_numbers", always(&self.results.thin_line_numbers)),
            ("results", "fold_repeats", always(&self.results.fold_repeats)),
            ("tracking", "enabled", always(&tracking.enabled)),
            ("tracking", "history_days", always(&tracking.history_days)),
            ("display", "colors", always(&display.colors)),
            ("shell", "encoding", text(shell.encoding.as_deref())),
            ("shell", "idle_minutes", shell.idle_minutes.map(|minutes| minutes.to_string())),
        ];
        let mut current = "hooks";
        for (table, key, value) in settings {
            let Some(value) = value else { continue };
            if table != std::mem::replace(&mut current, table) {
                writeln!(f, "\n[{table}]")?;
            }
            writeln!(f, "{key} = {value}")?;
        }
        Ok(())
    }
}

fn rules(f: &mut Formatter, key: &str, rules: &[Rule]) -> fmt::Result {
    write!(f, "{key} = [{}", if rules.is_empty() { "" } else { "\n" })?;
    for rule in rules {
        let command = Value::from(&*rule.command);
        match rule.reason.as_deref().map(Value::from) {
            Some(reason) => {
                writeln!(f, "    {{ command = {command}, reason = {reason} }}, # {}", rule.place)?
            }
            None => writeln!(f, "    {command}, # {}", rule.place)?,
        }
    }
    writeln!(f, "]")
}
