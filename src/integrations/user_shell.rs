//! Which shell the user has. Agents differ in where they look.

use std::fs;
use std::path::PathBuf;

use crate::{paths, sys};

pub fn of_variable() -> PathBuf {
    paths::from_variable("SHELL").unwrap_or_else(|| "/bin/bash".into())
}

/// Accounts that /etc/passwd does not hold, as on macOS, are taken to agree with SHELL.
pub fn of_account() -> PathBuf {
    let (accounts, id) =
        (fs::read_to_string("/etc/passwd").unwrap_or_default(), sys::files::user_id().to_string());
    let account = accounts.lines().find(|line| line.split(':').nth(2) == Some(&id));
    account.and_then(|line| line.split(':').nth(6)).map_or_else(of_variable, PathBuf::from)
}
