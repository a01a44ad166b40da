//! Carriers, the witness and `rtk doctor`, with no real agent. `tests/e2e` has those.

mod check;
mod doctor;
mod folding;
mod install;
mod more_agents;
mod relay;
mod results;
mod scripts;
mod witness;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::Sandbox;

/// In the real output of `git status`, and not in the compact one.
const ADVICE: &str = "use \"git restore";

#[track_caller]
fn assert_compact(status: &str) {
    assert!(status.contains("notes.txt") && !status.contains(ADVICE), "{status}");
}

#[track_caller]
fn assert_raw(status: &str) {
    assert!(status.contains(ADVICE), "{status}");
}

fn install(sandbox: &Sandbox, agent: &str) -> String {
    sandbox.rtk(&["shim", "install", "--agent", agent]).ok()
}

fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    sandbox
}

/// Every file and folder in the home, but for rtk's own data.
fn home_files(sandbox: &Sandbox) -> BTreeMap<PathBuf, Option<String>> {
    fn walk(folder: &Path, files: &mut BTreeMap<PathBuf, Option<String>>) {
        let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
        for path in paths.filter(|path| !path.ends_with(".local") && !path.ends_with("Library")) {
            walk(&path, files);
            files.insert(path.clone(), fs::read_to_string(path).ok());
        }
    }
    let mut files = BTreeMap::new();
    walk(&sandbox.home, &mut files);
    files
}
