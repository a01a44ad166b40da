//! Looking at the stored sessions, and ending them.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, thread};

use super::caller::Caller;
use super::folder::{self, Folder};
use super::state::{Shell, State};
use super::wire::Action;
use super::{Kind, Name, connection};
use crate::sys::process;
use crate::sys::signals::{self, SIGPIPE};
use crate::{Context, Error, Result, config};

/// Whether `OPENCODE_PERSISTENT_SHELL` asks for a one-off shell per call.
pub(super) fn is_one_off() -> bool {
    config::switch("OPENCODE_PERSISTENT_SHELL") == Some(false)
}

pub(super) fn check_persistent() -> Result<()> {
    match is_one_off() {
        true => Err(Error::new("persistent shells are off").hint("unset OPENCODE_PERSISTENT_SHELL")),
        false => Ok(()),
    }
}

/// Returns when the supervisor has done it.
pub(super) fn request(folder: &Folder, action: &Action, caller: &Caller) -> Result<()> {
    signals::ignore(&[SIGPIPE]);
    let (folder, lock) = folder.clone().open_lock()?;
    let _ = io::copy(&mut connection::ask(&folder, lock, action, caller)?, &mut io::sink());
    Ok(())
}

/// The stored sessions, or the one named, each up to date.
pub fn states(only: Option<&Name>) -> Result<Vec<State>> {
    folders(only).map(|folder| refresh(&folder)).collect()
}

fn folders(only: Option<&Name>) -> impl Iterator<Item = Folder> {
    Folder::all().into_iter().filter(move |folder| only.is_none_or(|session| folder.session == *session))
}

fn refresh(folder: &Folder) -> Result<State> {
    let state = State::load(folder)?;
    // From a sandbox that cannot write the folder, the file is all there is to see.
    if state.supervisor.is_none() || request(folder, &Action::Save, &Caller::default()).is_err() {
        return Ok(state);
    }
    State::load(folder)
}

/// A shell as it was last saved.
pub(super) fn last_known(session: &Name, name: &Name) -> Option<Shell> {
    let states = folders(Some(session)).filter(|_| !is_one_off()).flat_map(|folder| State::load(&folder));
    states.flat_map(|state| state.shells).find(|shell| shell.name == *name && !shell.cwd.is_empty())
}

/// The kind of shell that a command from `caller` would run in, and its folder.
pub(super) fn setting(session: &Name, name: &Name, reset: bool, caller: &Path) -> (Kind, PathBuf) {
    let shell = last_known(session, name);
    let stays = shell.as_ref().filter(|shell| !reset && !shell.is_to_follow(caller));
    (shell.as_ref().map_or(Kind::default(), |shell| shell.shell), stays.map_or(caller.into(), Shell::folder))
}

/// Where the session's state file is or will be.
pub fn state_file(session: &Name) -> Result<PathBuf> {
    check_persistent()?;
    Ok(Folder::open(session)?.0.state())
}

/// Ends a shell, a session's shells or all, with every process that they started, and forgets their
/// variables. Says which were alive.
pub fn kill(session: Option<&Name>, name: Option<&Name>) -> Result<Vec<(Name, Name)>> {
    let mut killed = Vec::new();
    for folder in folders(session) {
        let state = State::load(&folder)?;
        let doomed =
            state.shells.iter().filter(|shell| shell.alive && name.is_none_or(|name| shell.name == *name));
        killed.extend(doomed.map(|shell| (folder.session.clone(), shell.name.clone())));
        kill_in(&folder, name)?;
        for shell in state.shells.iter().filter(|shell| name.is_none_or(|name| shell.name == *name)) {
            let _ = fs::remove_file(folder.exports(&shell.name));
        }
    }
    Ok(killed)
}

fn kill_in(folder: &Folder, name: Option<&Name>) -> Result<()> {
    if !folder.socket().exists() {
        return Ok(());
    }
    let supervisor = || connection::supervisor_of(folder);
    let before = supervisor();
    request(folder, &Action::Kill(name.cloned()), &Caller::default())?;
    // A supervisor that exits closes its connections a moment before it is gone.
    if let Some(leaving) = before.filter(|_| supervisor().is_none()) {
        let is_there = |_: &u32| process::find(leaving).is_some();
        (0..1000).take_while(is_there).for_each(|_| thread::sleep(Duration::from_millis(2)));
    }
    Ok(())
}

/// The files that `purge` would delete.
pub fn stored() -> Vec<PathBuf> {
    Folder::all().iter().flat_map(Folder::files).collect()
}

/// Ends every shell, and deletes all that is stored of them.
pub fn purge() -> Result<()> {
    for folder in Folder::all() {
        kill_in(&folder, None)?;
        // A supervisor lets go of its lock a moment after its clients.
        let _ =
            (0..500).any(|_| folder.lock().inspect_err(|_| thread::sleep(Duration::from_millis(10))).is_ok());
        folder.delete().context(format_args!("cannot delete the shells of `{}`", folder.session))?;
    }
    folder::remove_empty();
    Ok(())
}
