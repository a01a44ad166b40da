//! The journal, `rtk gain`, `rtk discover` and `rtk purge`.

mod discover;
mod recording;
mod results;
mod views;

use std::path::PathBuf;

use serde_json::Value;

use crate::sandbox::Sandbox;

fn json(sandbox: &Sandbox, args: &[&str]) -> Value {
    serde_json::from_str(&sandbox.rtk(&[args, &["--format", "json"]].concat()).ok()).unwrap()
}

fn data_folder(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(if cfg!(target_os = "macos") {
        "Library/Application Support/rtk"
    } else {
        ".local/share/rtk"
    })
}
