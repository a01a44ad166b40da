//! The folders of links that go first on PATH.
//!
//! A link exists only for a tool that can run, so that `command -v` stays true. `rtk shim install` keeps one
//! folder up to date for shell profiles. Everything else uses one folder for each set of tools, so that one
//! project's environment does not show in another, and a link's path always stands for the same tool.

mod choice;
pub mod copies;
mod file;
pub mod gaps;
mod installed;
pub mod interpreter;
mod listing;
mod place;
mod ruled;
pub mod sight;

use std::ffi::{OsStr, OsString};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use choice::Tools;
pub use choice::{Names, wanted};
pub use installed::{install, installed, pending, uninstall, unlinked_tools};
pub use ruled::named_tools;

use crate::paths::{self, LINKS_MARKER, is_link_folder};
use crate::tool::link::{self, Link};
use crate::tool::{hops, resolve};
use crate::{Context, Result, catalog, config, sys};

const SETS: &str = "links";
/// In a link folder, what bash reads at its start where no carrier is.
const BASH_ENV: &str = ".bash_env";

/// `path` with `folder` at its front and no other link folder in it.
pub fn put_first(folder: &Path, path: &OsStr) -> OsString {
    let others = env::split_paths(path).filter(|entry| entry != folder && !is_link_folder(entry));
    env::join_paths([folder.to_owned()].into_iter().chain(others)).unwrap_or_else(|_| path.to_owned())
}

/// Puts the links first on the PATH of the programs that this one starts, and gives their folder.
pub fn activate() -> Result<PathBuf> {
    let path = resolve::search_path();
    let folder = for_path(&path)?;
    sys::set_variable("PATH", put_first(&folder, &path));
    // bash expands this variable's value.
    if env::var_os("BASH_ENV").is_none() && !folder.to_string_lossy().contains(['$', '`', '\\']) {
        sys::set_variable("BASH_ENV", folder.join(BASH_ENV));
    }
    Ok(folder)
}

/// The folder for the tools on `path`, made or mended if need be.
pub fn for_path(path: &OsStr) -> Result<PathBuf> {
    let listings = paths::data_dir().map(|data| data.join(SETS).join(".listings"));
    let (binary, tools) = (paths::own_binary()?, choice::tools(path, listings.as_deref()));
    // A cache that goes by a compiler's time and size must see its link change with it.
    let hashed = tools.iter().filter(|(name, _)| catalog::is_hashed(name));
    let versions: Vec<_> = hashed.map(|(_, tool)| interpreter::version(tool.as_ref()?)).collect();
    let name = key((&binary, &tools, versions, config::user_file()));
    let fill_in = |root: PathBuf| {
        paths::create_private(&root)?;
        let root = place::plain(&root);
        let folder = root.join(SETS).join(&name);
        env::join_paths([&folder]).map_err(io::Error::other)?;
        fill(&root, &folder, &binary, &tools).map(|()| folder)
    };
    let in_home = paths::data_dir().and_then(|data| fill_in(data).ok());
    in_home
        .map_or_else(|| paths::create_in_temp(SETS).and_then(|_| fill_in(paths::temp_dir())), Ok)
        .or_else(|error| installed().ok().filter(|folder| is_link_folder(folder)).ok_or(error))
        .context("cannot create the links")
}

fn key(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Writes only what is missing or has changed.
fn fill(root: &Path, folder: &Path, binary: &Path, tools: &Tools) -> io::Result<()> {
    paths::create_private(folder)?;
    match sys::SCRIPTS_ARE_PROGRAMS {
        true => put_scripts(&root.join(interpreter::FOLDER), folder, binary, tools)?,
        false => copies::fill(&root.join(interpreter::FOLDER), folder, binary, tools.keys())?,
    }
    // The user's rules hold for a command that changes HOME.
    config::user_file()
        .iter()
        .try_for_each(|user| file::put_symlink(user, &folder.join(config::OWNER_LINK)))?;
    let _ = file::put_script(
        &folder.join(BASH_ENV),
        format!("{{ export {}=\"$0\"; }} 2>/dev/null\n", hops::SCRIPT).as_bytes(),
    );
    if is_link_folder(folder) { Ok(()) } else { fs::File::create(folder.join(LINKS_MARKER)).map(drop) }
}

fn put_scripts(copies: &Path, folder: &Path, binary: &Path, tools: &Tools) -> io::Result<()> {
    let interpreter = interpreter::provide(copies, binary);
    for (name, tool) in tools {
        let (file, interpreter) = (folder.join(name), interpreter.as_deref().filter(|_| name != "rtk"));
        let text = interpreter.and_then(|interpreter| link::text(Some(interpreter), name, tool.as_deref()));
        // A symlink also works on a full disk, and where no file may be run.
        text.and_then(|text| file::put_script(&file, &text).ok())
            .map_or_else(|| file::put_symlink(binary, &file), Ok)?;
    }
    Ok(())
}

/// The links in `folder`, each with the rtk that it leads to.
pub fn links_in(folder: &Path) -> Vec<(String, PathBuf)> {
    if !sys::SCRIPTS_ARE_PROGRAMS {
        return copies::links_in(folder);
    }
    let own = paths::own_binary().ok();
    let rtk_of = |file: &Path| match fs::read_link(file) {
        Ok(target) => {
            Some(target).filter(|it| resolve::names_rtk(it.as_os_str()) || Some(it) == own.as_ref())
        }
        Err(_) => {
            Link::read(file)?.interpreter().map(|it| fs::read_link(interpreter::origin(&it)).unwrap_or(it))
        }
    };
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut links: Vec<(String, PathBuf)> = files
        .filter_map(|file| Some((file.file_name().into_string().ok()?, rtk_of(&file.path())?)))
        .collect();
    links.retain(|(name, _)| !name.starts_with('.'));
    links.sort();
    links
}
