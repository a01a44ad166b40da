//! How much of an output each agent shows the model. Nothing beyond that can be saved.

use super::Meter;
use crate::agent::{Agent, Cut};

fn of(agent: &str) -> Cut {
    Agent::named(agent).map_or(Cut::USUAL, Agent::cut)
}

/// The most bytes that `agent` shows of one command's output.
pub fn limit(agent: &str, failed: bool) -> u64 {
    let cut = of(agent);
    cut.failed.filter(|_| failed).unwrap_or(cut.bytes)
}

/// The estimated tokens of `output` that reach the model.
pub fn tokens_seen(output: &Meter, agent: &str, failed: bool) -> u64 {
    let seen = match of(agent) {
        Cut { failed: Some(bytes), .. } if failed => bytes,
        Cut { preview: Some(preview), bytes, .. } if output.bytes() > bytes => preview,
        Cut { lines, bytes, .. } => lines.map_or(bytes, |lines| output.bytes_in(lines).min(bytes)),
    };
    output.tokens_in(seen.min(output.bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lines of five bytes and two tokens.
    fn lines(count: usize) -> Meter {
        Meter::of("word\n".repeat(count).as_bytes())
    }

    #[test]
    fn each_agent_cuts_in_its_own_way() {
        let long = lines(100_000);
        for (agent, failed, expected) in [
            ("", false, 12_000),
            ("claude", false, 800),
            ("claude", true, 4_000),
            ("copilot", true, 360),
            ("codex", true, 16_000),
            ("opencode", false, 4_000),
        ] {
            let seen = tokens_seen(&long, agent, failed);
            assert!(seen.abs_diff(expected) <= 2, "{agent}: {seen}");
            assert_eq!(tokens_seen(&lines(100), agent, failed), 200);
        }
    }
}
