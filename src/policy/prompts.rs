//! Carries a yes that was given in an agent to the links, with no change to the command.
//!
//! The check of a command's text stops every call that the text shows, until a person agrees. So such a
//! call has been agreed to if it runs at all. No hook tells of the answer, so a note says only that this
//! agent's check is at work on this rule; a call inside a script gains nothing by it.

use std::time::Duration;

use super::approval::Id;
use super::judge::{Scripts, judge};
use super::tickets::Ticket;
use super::verdict::Judgement;
use crate::agent::Agent;
use crate::config::{Config, Rule};
use crate::reader::witness;
use crate::sys::{Pid, process};
use crate::{Call, files, paths};

const FOLDER: &str = "prompts";
/// The arguments of an rtk that stands between an agent and its tool shell.
const RELAY: [&str; 2] = ["shim", "relay"];
/// An agent's prompt may stay open while its user is away.
const LIFETIME: Duration = Duration::from_secs(12 * 3600);

pub enum Approval {
    Given,
    /// The ID for `rtk approve`.
    Needed(Id),
}

/// Seeks approval of a whole text. With `will_prompt`, the text runs only if the person then says yes.
pub fn seek(text: &str, judgement: &Judgement, config: &Config, will_prompt: bool) -> Approval {
    let call = Call { program: "bash".into(), args: vec!["-c".into(), text.into()] };
    let id = Id::of(&call, &config.folder);
    let is_given = id.spend();
    for rule in judgement.asks.iter().filter(|_| is_given || will_prompt) {
        let agent = witness::agent_process().map_or(String::new(), |(_, pid)| pid.to_string());
        let ticket = Ticket::new(&format!("{agent} {}", rule.command), LIFETIME);
        let in_data = paths::data_dir().map(|data| ticket.write(&data.join(FOLDER), &ticket.nonce));
        if !matches!(in_data, Some(Ok(()))) {
            let _ = paths::create_in_temp(FOLDER).and_then(|folder| ticket.write(&folder, &ticket.nonce));
        }
    }
    if is_given {
        return Approval::Given;
    }
    id.request(&call, &config.folder);
    Approval::Needed(id)
}

/// Whether this call stands in the text of a tool command that was let through under `rule`.
pub fn cover(rule: &Rule, config: &Config) -> bool {
    let agent = witness::agent_process().map(|(_, pid)| pid);
    // A sandbox hides the agent's process.
    let is_from_agent = |pid: &str| agent.map_or(witness::agent().is_some(), |own| pid == own.to_string());
    let is_for_rule = |ticket: &Ticket| {
        ticket
            .subject
            .split_once(' ')
            .is_some_and(|(pid, command)| command == rule.command && is_from_agent(pid))
    };
    let mut notes = paths::stored(FOLDER).flat_map(|folder| files::entries(&folder));
    let Some((ticket, path)) = notes.find_map(|path| Some((Ticket::read(&path).filter(is_for_rule)?, path)))
    else {
        return false;
    };
    let is_relay = |pid: Pid| {
        process::arguments(pid).is_some_and(|words| words.get(1..) == Some(&RELAY.map(Into::into)[..]))
    };
    let ancestors = || process::ancestors().filter(|&pid| !is_relay(pid));
    // The text's last command takes the shell's place, and the text is gone. That works once.
    if ancestors().next() == Some(agent.unwrap_or(1)) {
        return ticket.spend(&path);
    }
    let passes_command_last = witness::agent_process()
        .and_then(|(name, _)| Agent::named(name))
        .is_some_and(Agent::passes_command_last);
    let shows_call = |pid: Pid| {
        let call = process::arguments(pid).and_then(|mut words| match passes_command_last {
            true => Some(Call { program: "bash".into(), args: vec!["-c".into(), words.pop()?] }),
            false => Call::from_words(words),
        });
        call.is_some_and(|call| {
            judge(&call.texts(), config, Scripts::Read).asks.iter().any(|met| met.command == rule.command)
        })
    };
    let mut shells = ancestors().take_while(|&pid| Some(pid) != agent);
    if agent.is_some() { shells.last().is_some_and(shows_call) } else { shells.any(shows_call) }
}
