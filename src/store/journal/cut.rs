//! How much of an output each agent shows the model. Nothing beyond that can be saved.

use super::Meter;
use crate::agent::Agent;

/// The most bytes that `agent` shows of one command's output.
pub fn limit(agent: &str, failed: bool) -> u64 {
    match agent {
        "claude" if failed => 10_000,
        "codex" | "gemini" => 40_000,
        "copilot" => 14_000,
        "opencode" | "pi" | "hermes" => 50_000,
        _ => 30_000,
    }
}

/// The estimated tokens of `output` that reach the model.
pub fn tokens_seen(output: &Meter, agent: &str, failed: bool) -> u64 {
    let limit = limit(agent, failed);
    let preview = Agent::named(agent).and_then(Agent::preview).filter(|_| !failed);
    if let Some(preview) = preview.filter(|preview| output.bytes() > preview.over as u64) {
        return output.tokens_in(preview.bytes as u64);
    }
    let seen = match agent {
        "opencode" | "pi" => output.bytes_in(2_000).min(limit),
        _ => limit,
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
            ("codex", true, 16_000),
            ("opencode", false, 4_000),
        ] {
            let seen = tokens_seen(&long, agent, failed);
            assert!(seen.abs_diff(expected) <= 2, "{agent}: {seen}");
            assert_eq!(tokens_seen(&lines(100), agent, failed), 200);
        }
    }
}
