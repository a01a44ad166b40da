//! Copilot CLI: it takes its tool commands' PATH from a login bash, so the login profile adds the links.
//!
//! Nothing that rtk can set runs in the tool shell itself, so the witness stands in for a stamp.

use std::env;
use std::path::{Path, PathBuf};

use super::scripts::{COPILOT, LINKS};
use super::{Carrier, Obstacle, Scripts, is_ours};
use crate::Result;
use crate::agent::homes;
use crate::integrations::settings::{Edits, Markers, read_text};

pub struct Copilot;

/// Not the usual markers: this file may also be the user's BASH_ENV, which gets a block for Gemini.
const MARKERS: Markers = Markers { begin: "# >>> rtk: copilot >>>", end: "# <<< rtk: copilot <<<" };

/// A login bash reads the first of these that exists.
fn profiles() -> Result<[PathBuf; 3]> {
    let home = homes::user()?;
    Ok([".bash_profile", ".bash_login", ".profile"].map(|name| home.join(name)))
}

fn has_block(file: &Path) -> bool {
    read_text(file).ok().flatten().is_some_and(|text| MARKERS.body(&text).is_some_and(is_ours))
}

impl Carrier for Copilot {
    fn edit(&self, plan: &mut Edits, scripts: Scripts) -> Result<()> {
        let profiles = profiles()?;
        let read = profiles.iter().find(|file| file.exists()).unwrap_or(&profiles[2]);
        for stale in profiles.iter().filter(|&file| file != read && has_block(file)) {
            plan.text(stale, |text| MARKERS.remove(text))?;
        }
        plan.block(read, MARKERS, &scripts.source(COPILOT))?;
        scripts.write(plan, &[COPILOT, LINKS])
    }

    fn has_entry(&self) -> Result<bool> {
        Ok(profiles()?.iter().any(|file| has_block(file)))
    }

    fn obstacle(&self) -> Result<Option<Obstacle>> {
        let is_off =
            env::var("COPILOT_DISABLE_LOGIN_SHELL_ENV").is_ok_and(|value| value == "1" || value == "true");
        Ok(is_off.then(|| Obstacle {
            why: "COPILOT_DISABLE_LOGIN_SHELL_ENV keeps Copilot from reading the login profile".into(),
            fix: "rtk shim launch -- copilot".into(),
        }))
    }
}
