//! What a call brings with it: a new shell starts from its caller's folder and environment.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::Name;
use super::exports::{self, Variables};
use crate::files::sha256;
use crate::policy::pass;
use crate::reader::witness;
use crate::sys::{Pid, files, process};
use crate::{Context, Error, Result, config, paths};

const IDLE_MINUTES: u64 = 60;

/// The agent that a call is made for.
pub struct Client {
    pub session: Name,
    /// The session's shells end with this process.
    pub owner: Option<Pid>,
}

impl Client {
    /// Fills in what the command line left out from the agent that runs this command.
    pub fn find(session: Option<Name>, owner: Option<Pid>) -> Self {
        let found = if session.is_some() && owner.is_some() { None } else { witness::agent_process() };
        let inherited = || env::var("RTK_SHELL").ok()?.split_once('/')?.0.parse().ok();
        let of_agent = || found.and_then(|(agent, pid)| format!("{agent}-{pid}").parse().ok());
        let session = session.or_else(inherited).or_else(of_agent);
        Self { session: session.unwrap_or_else(project_session), owner: owner.or(found.map(|(_, pid)| pid)) }
    }
}

/// Such as `shop-3fa9c1d2`, so that one project's variables and aliases do not show in another.
fn project_session() -> Name {
    let root = paths::project_root(&env::current_dir().unwrap_or_default());
    let folder = root.file_name().unwrap_or_default().to_string_lossy();
    let words: Vec<_> =
        folder.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let label: String = words.join("-").chars().take(16).collect();
    let name = format!("{label}-{}", &sha256(root.as_os_str().as_encoded_bytes())[..8]);
    name.trim_start_matches('-').parse().expect("a valid name")
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Caller {
    #[serde(skip)]
    pub folder: PathBuf,
    /// As `exports::pack` writes it.
    #[serde(skip)]
    pub environment: Vec<u8>,
    /// The caller's binary. The supervisor's own may have gone in an upgrade.
    #[serde(default)]
    pub rtk: OsString,
    pub owner: Option<Pid>,
    /// `RTK_DISABLED` holds for one call, so it is not left in the shell that the call starts.
    pub disabled: bool,
    /// When these change, the shell needs other links.
    pub ruled_tools: Vec<String>,
    /// Recall is off, so no command or output is stored.
    #[serde(default)]
    pub is_off_the_record: bool,
    encoding: Option<String>,
    idle_minutes: u64,
}

impl Caller {
    pub fn here(owner: Option<Pid>) -> Result<Self> {
        // The supervisor would end every shell of the session at once.
        if let Some(owner) = owner.filter(|&owner| process::find(owner).is_none()) {
            return Err(Error::new(format!("the owner, process {owner}, is not running")));
        }
        let settings = &config::get().shell;
        let caller = Self {
            folder: working_folder()?,
            rtk: env::current_exe().context("cannot find rtk's own file")?.into(),
            environment: exports::pack(process::variables().map(|(name, value)| (name, Some(value)))),
            owner,
            disabled: config::disabled(),
            ruled_tools: crate::links::named_tools(),
            is_off_the_record: !config::get().recall.enabled,
            encoding: settings.encoding.clone(),
            idle_minutes: settings.idle_minutes.unwrap_or(IDLE_MINUTES),
        };
        match &caller.encoding {
            Some(label) if caller.encoding().is_none() => {
                let error =
                    Error::new(format!("`shell.encoding` in the config is `{label}`, which is no encoding"));
                Err(error.hint("use a label such as `gbk`, `shift_jis` or `windows-1252`"))
            }
            _ => Ok(caller),
        }
    }

    pub fn variables(&self) -> Variables {
        let set = exports::unpack(&self.environment).filter_map(|(name, value)| Some((name, value?)));
        set.filter(|(name, _)| name != "RTK_DISABLED" && name != pass::VARIABLE).collect()
    }

    pub fn encoding(&self) -> Option<&'static Encoding> {
        Encoding::for_label_no_replacement(self.encoding.as_ref()?.as_bytes())
    }

    /// `None` when shells are never to end for being idle.
    pub fn idle_limit(&self) -> Option<Duration> {
        (self.idle_minutes > 0).then(|| Duration::from_secs(self.idle_minutes.saturating_mul(60)))
    }
}

/// By the name that the caller knows, which may lead through links.
pub fn working_folder() -> Result<PathBuf> {
    let named = paths::from_variable("PWD").filter(|named| files::id(named) == files::id(Path::new(".")));
    // In any other folder, the command could do harm.
    let deleted = || Error::new("the working folder has been deleted").hint("`cd` to another");
    named.or_else(|| env::current_dir().ok()).filter(|folder| folder.is_dir()).ok_or_else(deleted)
}
