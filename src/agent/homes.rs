//! Each agent's own folder, as the agent finds it.

use std::env;
use std::path::{self, PathBuf};

use crate::{Error, Result, paths};

pub fn user() -> Result<PathBuf> {
    paths::home().ok_or_else(|| Error::new("HOME is not set to an absolute path"))
}

pub fn claude() -> Result<PathBuf> {
    folder("CLAUDE_CONFIG_DIR", ".claude")
}

pub fn codex() -> Result<PathBuf> {
    folder("CODEX_HOME", ".codex")
}

/// Gemini's variable stands in for HOME, not for the folder itself.
pub fn gemini() -> Result<PathBuf> {
    Ok(folder("GEMINI_CLI_HOME", "")?.join(".gemini"))
}

pub fn copilot() -> Result<PathBuf> {
    folder("COPILOT_HOME", ".copilot")
}

pub fn cursor() -> Result<PathBuf> {
    folder("CURSOR_CONFIG_DIR", ".cursor")
}

/// Where Cursor's CLI keeps its settings when `XDG_CONFIG_HOME` is set.
pub fn cursor_in_xdg() -> Result<PathBuf> {
    Ok(folder("XDG_CONFIG_HOME", ".config")?.join("cursor"))
}

pub fn vibe() -> Result<PathBuf> {
    folder("VIBE_HOME", ".vibe")
}

/// OpenCode follows XDG on macOS too.
pub fn opencode() -> Result<PathBuf> {
    Ok(folder("XDG_CONFIG_HOME", ".config")?.join("opencode"))
}

/// Holds `settings.json` and `extensions/`.
pub fn pi() -> Result<PathBuf> {
    folder("PI_CODING_AGENT_DIR", ".pi/agent")
}

pub fn hermes() -> Result<PathBuf> {
    folder("HERMES_HOME", ".hermes")
}

fn folder(variable: &str, in_home: &str) -> Result<PathBuf> {
    let Some(named) = env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from) else {
        return Ok(user()?.join(in_home));
    };
    match named.strip_prefix("~") {
        Ok(rest) => Ok(user()?.join(rest)),
        Err(_) => Ok(path::absolute(named)?),
    }
}
