//! Permission and rewrite rules, the config files and trust.

mod ask;
mod config_files;
mod explain;
mod in_doubt;
mod powershell;
mod pushes;
mod reach;
mod rewrites;
mod spellings;
mod terminal;
mod trust;
mod wordings;

use std::fs;
use std::path::PathBuf;

use rtk::config::Config;

use crate::sandbox::{Ran, Sandbox};

pub fn user_config(sandbox: &Sandbox, content: impl AsRef<[u8]>) -> PathBuf {
    let folder = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
    sandbox.write(sandbox.home.join(folder).join("rtk/config.toml"), content)
}

/// A sandbox with this user config, and stand-ins for `tools` that only record that they started.
pub fn with_rules(config: &str, tools: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    user_config(&sandbox, config);
    let record = format!("echo \"${{0##*/}} $*\" >>'{}'", sandbox.root.join("started").display());
    for tool in tools {
        // rtk asks git for its aliases, which only the real one can answer.
        let aliases =
            "[[ $* == *'config -z --get alias.'* ]] && PATH=/usr/local/bin:/usr/bin exec git \"$@\"";
        sandbox.tool(tool, &format!("{}\n{record}", if *tool == "git" { aliases } else { "" }));
    }
    sandbox
}

pub fn denying(rule: &str) -> Config {
    let config = Config::parse("config.toml".as_ref(), &format!("permissions.deny = [{rule:?}]"));
    assert!(config.problems.is_empty(), "{:?}", config.problems);
    config
}

/// The calls that have started since this was last asked.
pub fn started(sandbox: &Sandbox) -> Vec<String> {
    let record = sandbox.root.join("started");
    let bytes = fs::read(&record).unwrap_or_default();
    let _ = fs::remove_file(record);
    String::from_utf8_lossy(&bytes).lines().map(|line| line.trim_end().to_owned()).collect()
}

/// Asserts that a rule refused the call, and gives the line that says so.
#[track_caller]
pub fn refusal(sandbox: &Sandbox, ran: Ran) -> String {
    assert_eq!((ran.code(), started(sandbox), ran.stdout.as_str()), (126, vec![], ""), "{ran:?}");
    ran.stderr.lines().last().unwrap().to_owned()
}
