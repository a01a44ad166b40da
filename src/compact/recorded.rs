//! Puts a whole result in the journal, so that `rtk gain` counts all that rtk saw.

use super::{Compacted, Request, Tool};
use crate::agent::Agent;
use crate::catalog;
use crate::store::journal::{self, Event, Meter};

/// `compacted` is `None` where the model gets the original.
pub fn record(request: &Request, output: &[u8], compacted: Option<&Compacted>) {
    // The name of a program that rtk does not know may itself be private.
    let first = compacted.and_then(|it| it.label.split(';').next());
    let known = first.filter(|label| label.split(' ').next().and_then(catalog::known).is_some());
    let raw = Meter::of(output);
    let event = Event::Seen {
        label: request.tool.built_in_label().or(known).unwrap_or("(other)"),
        is_shell: request.tool == Tool::Bash,
        raw,
        shown: compacted.map_or(raw, |it| Meter::of(&it.text)),
        status: request.status.map_or(0, |status| status.try_into().unwrap_or(1)),
    };
    journal::record(event, Agent::named(&request.agent).map(Agent::name));
}
