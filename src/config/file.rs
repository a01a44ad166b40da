//! Reads one file into the config.

use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeString, DeTable};

use super::rules::{RewriteRule, Rule};
use super::source::{Problem, Source};
use super::value::{Checked, Value, items};
use super::{Config, keys, salvage};

/// How much of a file counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Everything,
    DenyAndAsk,
}

/// Adds a file to `config`. `scope` is asked at most once, and only if the file holds more than deny
/// and ask rules, since the answer can cost a hash and another file.
pub fn read(config: &mut Config, source: &Arc<Source>, scope: impl FnOnce() -> Scope) {
    let mut reader = Reader { source, problems: Vec::new(), rules_in_doubt: false };
    let (root, errors) = DeTable::parse_recoverable(&source.text);
    let start = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
    // The parser's first error may be a consequence of one that it finds later, such as an open quote.
    match errors.iter().min_by_key(|error| start(error)) {
        None => {
            let root = root.get_ref();
            if !holds_more_than_deny_and_ask(root) || scope() == Scope::Everything {
                reader.root(root, config);
            } else {
                let mut withheld = Config::default();
                reader.root(root, &mut withheld);
                config.permissions.deny.append(&mut withheld.permissions.deny);
                config.permissions.ask.append(&mut withheld.permissions.ask);
            }
        }
        Some(error) => {
            reader.rules_in_doubt = true;
            reader.report(start(error), error.message().replace('\n', "; "));
        }
    }
    if reader.rules_in_doubt {
        salvage::rules(source, &mut config.permissions);
    }
    config.problems.append(&mut reader.problems);
}

fn holds_more_than_deny_and_ask(root: &DeTable) -> bool {
    root.iter().any(|(name, value)| {
        name.get_ref() != "permissions"
            || value.get_ref().get("allow").is_some_and(|list| !items(list).is_empty())
    })
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    problems: Vec<Problem>,
    rules_in_doubt: bool,
}

impl Reader<'_> {
    fn root(&mut self, root: &DeTable, config: &mut Config) {
        for (name, value) in root.iter().filter(|(name, _)| name.get_ref() != "permissions") {
            self.notice_stray_rules(name, value);
        }
        for (name, value) in root {
            let (offset, name) = (name.span().start, name.get_ref().as_ref());
            match (name, value.get_ref().as_table()) {
                ("rewrite", _) => {
                    let read = |item| self.check(item, "[[rewrite]]", RewriteRule::read(item, self.source));
                    // The first that fits wins, and a later file is a nearer one.
                    config.rewrites.splice(0..0, items(value).iter().filter_map(read));
                }
                ("rewrites", _) => self.report(offset, "`rewrites` is spelled [[rewrite]]".into()),
                ("permissions", Some(table)) => self.permissions(table, config),
                ("permissions", None) => {
                    self.rules_in_doubt = true;
                    self.report(offset, "`permissions` must be a table: [permissions]".into());
                }
                // `[retriever]` outranks the `[tee]` that it replaced.
                ("tee", Some(table)) if root.contains_key("retriever") => {
                    self.settings(name, table, &mut Config::default());
                }
                (_, Some(table)) if keys::TABLES.contains(&name) => self.settings(name, table, config),
                (_, Some(_)) => self.report(offset, format!("rtk has no table [{}]", name.escape_debug())),
                _ if keys::TABLES.contains(&name) => {
                    self.report(offset, format!("`{name}` must be a table: [{name}]"));
                }
                _ => {
                    self.report(offset, format!("`{}` is not a setting outside a table", name.escape_debug()))
                }
            }
        }
    }

    fn settings(&mut self, name: &str, table: &DeTable, config: &mut Config) {
        for (key, value) in table {
            let (offset, key) = (key.span().start, key.get_ref().as_ref());
            if (name, key) == ("hooks", "exclude_commands") {
                for item in items(value) {
                    let entry = Rule::exclusion(item, self.source);
                    config.hooks.exclude_commands.extend(self.check(item, "`exclude_commands`", entry));
                }
            } else if let Err(cause) = keys::set(config, name, table, key, value) {
                self.report(offset, format!("`{name}.{}` {cause}", key.escape_debug()));
            }
        }
    }

    fn permissions(&mut self, table: &DeTable, config: &mut Config) {
        let known_problems = self.problems.len();
        for (key, value) in table {
            let (list, label) = match key.get_ref().as_ref() {
                "deny" => (&mut config.permissions.deny, "`deny`"),
                "ask" => (&mut config.permissions.ask, "`ask`"),
                "allow" => (&mut config.permissions.allow, "`allow`"),
                other => {
                    self.report(
                        key.span().start,
                        format!("[permissions] takes deny, ask and allow, not `{other}`"),
                    );
                    continue;
                }
            };
            for item in items(value) {
                list.extend(self.check(item, label, Rule::read(item, self.source)));
            }
        }
        self.rules_in_doubt |= self.problems.len() > known_problems;
    }

    /// These are rules in the wrong place, and have to hold all the same.
    fn notice_stray_rules(&mut self, key: &Spanned<DeString>, value: &Value) {
        let name = key.get_ref();
        if name.eq_ignore_ascii_case("deny") || name.eq_ignore_ascii_case("ask") {
            self.rules_in_doubt = true;
            self.report(key.span().start, format!("`{name}` belongs under [permissions]"));
        }
        let entries = items(value).iter().filter_map(|item| item.get_ref().as_table()).flatten();
        entries.for_each(|(key, value)| self.notice_stray_rules(key, value));
    }

    fn check<T>(&mut self, value: &Value, label: &str, checked: Checked<T>) -> Option<T> {
        checked.map_err(|cause| self.report(value.span().start, format!("{label} {cause}"))).ok()
    }

    fn report(&mut self, offset: usize, cause: String) {
        self.problems.push(Problem { place: self.source.at(offset), cause });
    }
}
