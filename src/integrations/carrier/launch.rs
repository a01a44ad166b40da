//! `rtk shim launch`: an agent with the links on PATH and a carrier in its environment.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::call::quote;
use crate::integrations::scripts::{CLAUDE, FOLDER, LINKS, Scripts, TEMPLATES, exported};
use crate::tool::resolve;
use crate::{Call, Context, Exit, Result, links, paths, sys, warn};

/// In rtk's own data folder. It holds one carrier for each binary and version of the scripts.
const STORE: &str = "launch";
const CLAUDE_ENV: &str = "claude_env.sh";

pub fn run(call: Call) -> Exit {
    // The agent itself is no tool: it starts as it would without rtk.
    let program = match resolve::program(&call) {
        Ok(program) => program,
        Err((error, exit)) => {
            warn(error);
            return exit;
        }
    };
    if let Err(error) = prepare() {
        warn(error.hint("the agent starts without rtk; make HOME or TMPDIR writable"));
    }
    program.exec()
}

fn prepare() -> Result<()> {
    let path = resolve::search_path();
    let (links, scripts) = (links::for_path(&path)?, stored()?);
    sys::set_variable("PATH", links::put_first(&links, &path));
    sys::set_variable("RTK_CALL", "launch");
    let variables = [
        ("BASH_ENV", scripts.bash_env()),
        ("ZDOTDIR", scripts.folder.clone()),
        ("CLAUDE_ENV_FILE", scripts.path(CLAUDE_ENV)),
    ];
    for (name, value) in variables {
        sys::set_variable(&format!("RTK_{name}"), exported(name).unwrap_or_default());
        sys::set_variable(name, value);
    }
    Ok(())
}

fn stored() -> Result<Scripts> {
    let mut hasher = DefaultHasher::new();
    (paths::own_binary()?, TEMPLATES).hash(&mut hasher);
    let key = format!("{:016x}", hasher.finish());
    let write_in = |store: PathBuf| {
        let scripts = Scripts::new(store.join(&key).join(FOLDER))?;
        if !Path::new(&scripts.path(LINKS)).is_file() {
            write(&scripts).context(format_args!("cannot write `{}`", scripts.folder))?;
        }
        Ok(scripts)
    };
    match paths::data_dir().map(|data| write_in(data.join(STORE))) {
        Some(Ok(scripts)) => Ok(scripts),
        _ => write_in(paths::create_in_temp(STORE)?),
    }
}

/// `links.sh` comes last, and marks the folder as complete.
fn write(scripts: &Scripts) -> io::Result<()> {
    paths::create_private(scripts.folder.as_ref())?;
    let users = r#"[ ! -r "${RTK_CLAUDE_ENV_FILE-}" ] || . "$RTK_CLAUDE_ENV_FILE""#;
    let claude_env = (CLAUDE_ENV, format!("{users}\n. {}\n", quote(&scripts.path(CLAUDE))));
    let mut files: Vec<_> =
        TEMPLATES.iter().map(|(name, template)| (*name, scripts.render(template))).collect();
    files.push(claude_env);
    files.sort_by_key(|(name, _)| *name == LINKS);
    files.iter().try_for_each(|(name, text)| {
        paths::write_atomically(scripts.path(name).as_ref(), text.as_bytes(), None).map(drop)
    })
}

/// Removes the carriers that launches have stored.
pub fn remove_stored() -> Result<()> {
    for store in paths::stored(STORE).filter(|store| store.exists()) {
        fs::remove_dir_all(&store).context(format_args!("cannot remove `{}`", store.display()))?;
    }
    Ok(())
}
