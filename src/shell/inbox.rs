//! `inbox/<session>__<name>.jsonl`: commands that another program appends, each line run once.

use std::collections::HashMap;
use std::io::Read;
use std::time::SystemTime;

use serde::Deserialize;

use super::Name;
use super::folder::Folder;
use super::recorder::Recorder;
use super::state::Cursor;
use super::wire::{self, Order};
use crate::sys::files;
use crate::{Error, Result, paths};

const LARGEST: u64 = 16 << 20;

#[derive(Deserialize)]
struct Line {
    command: String,
    timeout: Option<u64>,
    #[serde(default)]
    reset: bool,
}

/// Remembers each file's size and time, so that only a changed one is read.
#[derive(Default)]
pub struct Inboxes(HashMap<Name, (u64, Option<SystemTime>)>);

impl Inboxes {
    /// The new lines. They are marked as taken, on disk, before they are returned.
    pub fn take(&mut self, folder: &Folder, recorder: &Recorder) -> Vec<(Name, Result<Order>)> {
        let names = folder.names_with_inbox();
        self.0.retain(|name, _| names.contains(name));
        if recorder.read(|state| state.inbox.keys().any(|name| !names.contains(name))) {
            recorder.change_state(|state| state.inbox.retain(|name, _| names.contains(name)));
        }
        let mut taken = Vec::new();
        for name in names {
            match self.read_if_changed(folder, &name) {
                Ok(None) => {}
                Ok(Some(bytes)) => {
                    taken.extend(take_lines(&name, &bytes, recorder).map(|it| (name.clone(), it)))
                }
                Err(error) => taken.push((name, Err(error))),
            }
        }
        if !taken.is_empty() && !recorder.save() {
            let unsaved = Error::new("not run: the state file cannot be written, so it might run twice");
            taken.iter_mut().for_each(|(_, order)| *order = Err(unsaved.clone()));
        }
        taken
    }

    fn read_if_changed(&mut self, folder: &Folder, name: &Name) -> Result<Option<Vec<u8>>> {
        let Ok(file) = files::open_plainly(&folder.inbox(name)) else { return Ok(None) };
        let about = file.metadata()?;
        let seen = (about.len(), about.modified().ok());
        if self.0.insert(name.clone(), seen) == Some(seen) {
            return Ok(None);
        }
        // In a private folder, the file's own mode lets no one in.
        if !about.is_file() || !paths::is_private(&folder.inboxes()) && files::others_can_write(&about) {
            return Err(Error::new("the inbox is ignored, since other users can write to it"));
        }
        if about.len() > LARGEST {
            return Err(Error::new("the inbox is ignored, since it is over 16 MiB").hint("delete it"));
        }
        let mut bytes = Vec::new();
        file.take(LARGEST).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }
}

/// A line without its newline is still being written.
fn take_lines(name: &Name, bytes: &[u8], recorder: &Recorder) -> impl Iterator<Item = Result<Order>> {
    let whole = &bytes[..memchr::memrchr(b'\n', bytes).map_or(0, |last| last + 1)];
    let old = recorder.change_state(|state| state.inbox.insert(name.clone(), Cursor::after(whole)));
    let start = old.filter(|old| whole.get(..old.bytes).is_some_and(|taken| Cursor::after(taken) == *old));
    let earlier = memchr::memchr_iter(b'\n', &whole[..start.map_or(0, |old| old.bytes)]).count();
    let lines = whole.strip_prefix("\u{feff}".as_bytes()).unwrap_or(whole).split(|&byte| byte == b'\n');
    lines.enumerate().skip(earlier).filter(|(_, line)| !line.trim_ascii().is_empty()).map(|(index, line)| {
        let line: Line = serde_json::from_slice(line).map_err(|cause| {
            let cause = cause.to_string().replace("line 1 ", "");
            Error::new(format!("line {} of the inbox was skipped: {cause}", index + 1))
        })?;
        wire::check_command(line.command.as_bytes())?;
        Ok(Order::unattended(name.clone(), line.command.into(), line.timeout, line.reset))
    })
}
