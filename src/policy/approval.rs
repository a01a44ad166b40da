//! `rtk approve`: a person lets one exact call through once.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::tickets::Ticket;
use crate::files::sha256;
use crate::{Call, Context, Error, Result, paths};

pub const LIFETIME_MINUTES: u64 = 15;
const REQUEST_LIFETIME: Duration = Duration::from_secs(12 * 3600);

/// Names a call in a folder. The last two digits check the others, which catches a mistyped ID.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Id(String);

impl Id {
    pub fn of(call: &Call, folder: &Path) -> Self {
        let words = [folder.as_os_str(), call.tool()].into_iter().chain(call.words().skip(1));
        Self::checked(&sha256(words.map(|word| word.as_encoded_bytes()).collect::<Vec<_>>().join(&0))[..14])
    }

    pub fn parse(text: &str) -> Result<Self> {
        let id = text.get(..14).map(Self::checked).filter(|id| id.0 == text);
        id.ok_or_else(|| {
            Error::new(format!("`{}` is not an ID", text.escape_debug())).hint("copy it from the refusal")
        })
    }

    fn checked(digits: &str) -> Self {
        Self(format!("{digits}{}", &sha256(digits)[..2]))
    }

    /// Notes the refused call, so that `rtk approve` can show it. A sandbox may leave nowhere to write.
    pub fn request(&self, call: &Call, folder: &Path) {
        let ticket = Ticket::new(&format!("`{call}` in {}", folder.display()), REQUEST_LIFETIME);
        let _ = paths::create_in_temp("requests").and_then(|requests| ticket.write(&requests, &self.0));
    }

    /// What a refusal tells the model to do.
    pub fn advice(&self) -> String {
        format!("ask the user to run `rtk approve {self}` in their own terminal, then run this again")
    }

    /// The refused call, if it was noted.
    pub fn requested(&self) -> Option<String> {
        paths::stored("requests")
            .find_map(|folder| Ticket::read(&folder.join(&self.0)))
            .map(|ticket| ticket.subject)
    }

    /// Approvals are never in the temp folder, which an agent's sandbox can write.
    pub fn approve(&self) -> Result<()> {
        let folder = paths::data_dir().ok_or_else(|| Error::new("HOME is not set"))?.join("approvals");
        let ticket = Ticket::new(&self.0, Duration::from_secs(LIFETIME_MINUTES * 60));
        ticket.write(&folder, &self.0).context(format!("cannot write to {}", folder.display()))?;
        paths::stored("requests").for_each(|requests| drop(fs::remove_file(requests.join(&self.0))));
        Ok(())
    }

    /// Uses up the approval, if there is one.
    pub fn spend(&self) -> bool {
        let path = paths::data_dir().map(|folder| folder.join("approvals").join(&self.0));
        path.is_some_and(|path| Ticket::read(&path).is_some_and(|ticket| ticket.spend(&path)))
    }
}

impl std::fmt::Display for Id {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}
