//! Where link folders lie. Their path must survive `env PATH=$PATH` and `./configure`, so it has no space.

use std::path::{Path, PathBuf};

use super::{file, key};
use crate::paths;
use crate::sys::{self, files, places};

pub fn is_plain(path: &Path) -> bool {
    path.to_str().is_some_and(|path| !path.contains(char::is_whitespace))
        && std::env::join_paths([path]).is_ok()
}

/// `root`, or a symlink to it with a plain path. That is made once `root` exists.
pub fn plain(root: &Path) -> PathBuf {
    if is_plain(root) {
        return root.into();
    }
    if let Some(short) = files::short_path(root).filter(|short| is_plain(short)) {
        return short;
    }
    let in_home = paths::home().map(|home| home.join(".local/share")).filter(|folder| is_plain(folder));
    let shared = places::shared_dir().join(format!("rtk-{}", files::user_id()));
    let alias_in = |folder: &PathBuf| {
        let alias = folder.join(format!("rtk-{}", key(root)));
        if root.exists() {
            paths::create_private(folder).ok().filter(|()| *folder != shared || paths::is_private(folder))?;
            // Copies need no symlink, and their system allows none: they lie in the other folder itself.
            if sys::SCRIPTS_ARE_PROGRAMS {
                file::put_symlink(root, &alias)
            } else {
                paths::create_private(&alias)
            }
            .ok()?;
        }
        Some(alias)
    };
    in_home.iter().chain([&shared]).find_map(alias_in).unwrap_or_else(|| root.into())
}
