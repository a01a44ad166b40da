//! For an agent whose settings cannot reach its tool shell: a function of its name in the user's shell,
//! which starts it with the carrier in its environment.

use std::path::PathBuf;

use super::Obstacle;
use crate::agent::Agent;
use crate::integrations::scripts::{Scripts, exported, has_block};
use crate::integrations::settings::{Edits, Markers};
use crate::integrations::user_shell;
use crate::sys::process;
use crate::{Result, paths};

const SCRIPT: (&str, &str) = ("launcher.sh", include_str!("../../../hooks/carrier/launcher.sh"));

pub struct Launcher {
    pub agent: Agent,
    pub markers: Markers,
}

impl Launcher {
    pub fn edit(&self, plan: &mut Edits, scripts: &Scripts) -> Result<()> {
        let wanted = wanted()?;
        let line = format!(r#"[ -z "${{BASH_VERSION-}}${{ZSH_VERSION-}}" ] || {}"#, scripts.source(SCRIPT.0));
        // Windows has none of these files.
        for file in start_up_files()?.into_iter().filter(|_| !process::POWERSHELL_IS_USUAL) {
            if has_block(&file, self.markers) || plan.is_install() && wanted.contains(&file) {
                plan.block(&file, self.markers, &line)?;
            }
        }
        plan.file(
            scripts.path(SCRIPT.0).as_ref(),
            &scripts.render(&SCRIPT.1.replace("AGENT_NAME", self.agent.name())),
        )
    }

    /// Whether a new terminal has the function.
    pub fn is_in_place(&self) -> Result<bool> {
        Ok(wanted()?.iter().any(|file| has_block(file, self.markers)))
    }

    pub fn obstacle(&self) -> Result<Option<Obstacle>> {
        let (title, shell) = (self.agent.title(), user_shell::of_variable());
        Ok((!self.is_in_place()?).then(|| Obstacle {
            why: format!("{title} must be started through rtk, and {} does not do so", shell.display()),
            fix: format!("rtk shim launch -- {}", self.agent.name()),
        }))
    }
}

/// zsh's, bash's, and those of which a login bash reads the first that exists.
fn start_up_files() -> Result<[PathBuf; 5]> {
    let home = paths::required_home()?;
    let zsh = exported("ZDOTDIR").map_or(home.clone(), PathBuf::from).join(".zshrc");
    let [bash, first, second, last] =
        [".bashrc", ".bash_profile", ".bash_login", ".profile"].map(|name| home.join(name));
    Ok([zsh, bash, first, second, last])
}

fn wanted() -> Result<Vec<PathBuf>> {
    let (shell, [zsh, bash, first, second, last]) = (user_shell::of_variable(), start_up_files()?);
    Ok(match () {
        () if shell.ends_with("zsh") => vec![zsh],
        () if shell.ends_with("bash") => {
            vec![bash, [first, second].into_iter().find(|file| file.exists()).unwrap_or(last)]
        }
        () => Vec::new(),
    })
}
