//! The agent's own command line. Several agents take permission rules as flags.

use crate::agent::Agent;
use crate::call::tool_of;
use crate::catalog;
use crate::sys::{Pid, process};

/// A hook is at most a script in a shell below its agent.
const MAX_DEPTH: usize = 4;

pub struct AgentProcess {
    pid: Pid,
    words: Vec<String>,
}

impl AgentProcess {
    /// The nearest ancestor that is not a shell.
    pub fn find() -> Option<Self> {
        for pid in process::ancestors().take(MAX_DEPTH) {
            let words =
                process::arguments(pid)?.iter().map(|word| word.to_string_lossy().into_owned()).collect();
            let found = Self { pid, words };
            if !catalog::is_shell(tool_of(found.words.first()?).trim_start_matches('-')) {
                return Some(found);
            }
        }
        None
    }

    pub fn is(&self, agent: Agent) -> bool {
        Agent::of_process(&self.words.iter().map(Into::into).collect::<Vec<_>>()) == Some(agent)
    }

    /// Whether it has a terminal and reads from it.
    pub fn is_interactive(&self) -> bool {
        process::terminal_of(self.pid).is_some() && process::reads_device(self.pid)
    }

    pub fn has(&self, flags: &[&str]) -> bool {
        self.options().any(|word| flags.contains(&word.split('=').next().unwrap_or(word)))
    }

    /// What follows each of these flags, up to the next flag.
    pub fn values(&self, flags: &[&str]) -> Vec<&str> {
        let (mut values, mut taking) = (Vec::new(), false);
        for word in self.options() {
            match word.split_once('=') {
                Some((flag, value)) if word.starts_with('-') => {
                    taking = flags.contains(&flag);
                    values.extend(taking.then_some(value));
                }
                _ if word.starts_with('-') => taking = flags.contains(&word),
                _ => values.extend(taking.then_some(word)),
            }
        }
        values
    }

    /// Those values, split at commas and spaces outside parentheses: `Bash(git log *),Edit`.
    pub fn rules(&self, flags: &[&str]) -> Vec<&str> {
        let split = |value| {
            let mut depth = 0;
            str::split(value, move |c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth <= 0 && (c == ',' || c == ' ')
            })
        };
        self.values(flags).into_iter().flat_map(split).filter(|rule| !rule.is_empty()).collect()
    }

    fn options(&self) -> impl Iterator<Item = &str> {
        self.words.iter().skip(1).map(String::as_str).take_while(|&word| word != "--")
    }
}
