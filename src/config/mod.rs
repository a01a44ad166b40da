//! The user's `config.toml`, the projects' `.rtk/config.toml` and the environment, merged.
//!
//! Loading never fails. A mistake costs only what it touches, and is listed in `problems`.

pub mod edit;
mod file;
mod keys;
mod patterns;
mod rules;
mod salvage;
mod settings;
mod show;
mod source;
pub mod trust;
mod value;

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use file::Scope;
pub use keys::switch;
pub use rules::{Permissions, RewriteRule, Rule};
pub use settings::{Display, Filters, Hooks, Limits, Recall, Results, Shell, Tracking};
pub use source::{Place, Problem, Source};
use trust::Trust;

use crate::{files, paths};

/// In a link folder, a symlink to the config file of the user who made the folder.
pub const OWNER_LINK: &str = ".config.toml";

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// Where commands run.
    pub folder: PathBuf,
    /// An earlier `cd` of the same text leads to a folder that only running it would tell.
    pub folder_is_guess: bool,
    /// The earlier calls of that text which may switch git's branch, each with its folder.
    pub earlier: Vec<(PathBuf, Vec<String>)>,
    pub tracking: Tracking,
    pub display: Display,
    pub recall: Recall,
    pub hooks: Hooks,
    pub limits: Limits,
    pub results: Results,
    pub filters: Filters,
    pub shell: Shell,
    pub awareness: Option<String>,
    pub permissions: Permissions,
    pub rewrites: Vec<RewriteRule>,
    /// The files that were read, in rising precedence.
    pub files: Vec<Loaded>,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug)]
pub struct Loaded {
    pub source: Arc<Source>,
    /// `None` for a file that needs no trust.
    pub trust: Option<Trust>,
}

impl Loaded {
    /// Says so if part of the file waits for `rtk trust`.
    pub fn notice(&self) -> Option<String> {
        let state = match self.trust? {
            Trust::Trusted => return None,
            Trust::Untrusted => "is not trusted",
            Trust::Changed => "has changed since it was trusted",
        };
        let path = self.source.path.display();
        Some(format!("{path} {state}, so only its deny and ask rules hold; hint: review it with `rtk trust`"))
    }
}

/// The config in the working folder, read once.
pub fn get() -> &'static Config {
    static CONFIG: OnceLock<Config> = OnceLock::new();
    CONFIG.get_or_init(|| Config::load(&env::current_dir().unwrap_or_default()))
}

/// Whether `RTK_DISABLED` turns compaction and rewriting off.
pub fn disabled() -> bool {
    switch("RTK_DISABLED") == Some(true)
}

pub fn user_file() -> Option<PathBuf> {
    Some(paths::config_dir()?.join("config.toml"))
}

/// Where `.rtk/NAME` may be for work in `folder`, nearest first.
pub fn project_files(folder: &Path, name: &str) -> Vec<PathBuf> {
    let folders = folder.ancestors().filter(|folder| folder.is_absolute());
    folders.map(|folder| folder.join(".rtk").join(name)).collect()
}

impl Config {
    /// The config for a command that runs in `folder`.
    pub fn load(folder: &Path) -> Self {
        let mut config = Self { folder: folder.to_owned(), ..Self::default() };
        if let Some(path) = user_file() {
            config.add(&path, |_| None);
        }
        for path in files_of_link_owners() {
            let mut owners = Self::default();
            owners.add(&path, |_| None);
            if !owners.files.is_empty() && !config.has_read(&path) {
                config.permissions.deny.append(&mut owners.permissions.deny);
                config.permissions.ask.append(&mut owners.permissions.ask);
                config.permissions.allow.append(&mut owners.permissions.allow);
                config.problems.append(&mut owners.problems);
                config.files.append(&mut owners.files);
            }
        }
        config.add_projects(folder);
        keys::apply_environment(&mut config);
        config
    }

    /// Adds the files of every project around `folder`, so that an inner one cannot hide an outer one.
    pub fn add_projects(&mut self, folder: &Path) {
        for path in project_files(folder, "config.toml").iter().rev() {
            if !self.has_read(path) {
                self.add(path, |bytes| Some(trust::state(path, bytes)));
            }
        }
    }

    /// The config that a user's file with this text gives, without the environment.
    pub fn parse(path: &Path, text: &str) -> Self {
        let mut config = Self::default();
        file::read(&mut config, &Source::new(path, text.as_bytes()), || Scope::Everything);
        config
    }

    pub fn has_other_projects_at(&self, folder: &Path) -> bool {
        project_files(folder, "config.toml").iter().any(|path| !self.has_read(path) && path.exists())
    }

    /// `problems`, and those that take too long to find on every call.
    pub fn all_problems(&self) -> Vec<Problem> {
        self.problems.iter().cloned().chain(patterns::bad_patterns(self)).collect()
    }

    /// The mistakes, and the files edited since they were trusted.
    pub fn notices(&self) -> Vec<String> {
        let changed = self.files.iter().filter(|file| file.trust == Some(Trust::Changed));
        self.first_problem().into_iter().chain(changed.filter_map(Loaded::notice)).collect()
    }

    /// One line about the mistakes, if there are any.
    pub fn first_problem(&self) -> Option<String> {
        let others = match self.problems.len() {
            0 | 1 => String::new(),
            count => format!(" (`rtk config` lists {} more)", count - 1),
        };
        Some(format!("{}{others}", self.problems.first()?))
    }

    fn has_read(&self, path: &Path) -> bool {
        self.files.iter().any(|file| file.source.path == path)
    }

    fn add(&mut self, path: &Path, trust_in: impl FnOnce(&[u8]) -> Option<Trust>) {
        match files::read(path) {
            Ok(None) => {}
            Ok(Some(bytes)) => {
                let source = Source::new(path, &bytes);
                let mut trust = None;
                file::read(self, &source, || {
                    trust = trust_in(&bytes);
                    if trust.is_none_or(|trust| trust == Trust::Trusted) {
                        Scope::Everything
                    } else {
                        Scope::DenyAndAsk
                    }
                });
                self.files.push(Loaded { source, trust });
            }
            Err(error) => {
                let cause = format!("cannot be read, so its rules do not hold: {error}");
                self.problems.push(Problem { place: Source::new(path, b"").at(0), cause });
            }
        }
    }
}

/// A script that changes HOME still runs under the rules of the user whose links are on its PATH.
fn files_of_link_owners() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let may_hold_links = |folder: &PathBuf| {
        folder.iter().rev().take(3).skip(1).any(|part| part.as_encoded_bytes().starts_with(b"rtk"))
    };
    let linked = env::split_paths(&path)
        .filter(may_hold_links)
        .flat_map(|folder| crate::sys::files::read_link(&folder.join(OWNER_LINK)));
    linked.filter(|file| Some(file) != user_file().as_ref()).collect()
}
