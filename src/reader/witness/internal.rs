//! Calls that an agent makes for itself. The user's rules are not meant for these.

use std::env;

use super::lineage::Lineage;
use crate::Call;
use crate::agent::Agent;
use crate::sys::process;

/// What OpenCode asks of the project's own repository. Its snapshots name theirs with `--git-dir`.
const OPENCODE_QUERIES: &[&str] = &[
    "cat-file",
    "check-ignore",
    "config",
    "diff",
    "for-each-ref",
    "ls-files",
    "merge-base",
    "remote",
    "rev-list",
    "rev-parse",
    "show",
    "status",
    "symbolic-ref",
    "worktree",
];

/// Whether a known agent started this very process, with no shell between. In doubt, no.
pub fn is_internal_call() -> bool {
    if is_seen_by_hermes() {
        return true;
    }
    let Some(lineage) = Lineage::of_child(process::own()).filter(|lineage| !lineage.is_sandboxed()) else {
        return false;
    };
    // A shell that hands its place to a command changes `_`, and a carrier changes the other.
    let is_untouched = ["_", "RTK_CALL"].into_iter().all(|name| lineage.root_inherits(name) == Some(true));
    is_untouched
        && match lineage.agent {
            // It gives its own calls a session too, so they look just like the model's `exec git ...`.
            Agent::OpenCode | Agent::Kilo => Call::own().is_some_and(|call| is_usual_in_opencode(&call)),
            agent if !agent.has_tool_shell() => false,
            _ => !process::leads_session(lineage.root),
        }
}

/// Hermes runs its file tools through the model's own shell. Where rtk's plugin has checked the text of the
/// model's commands, rules are left to apply inside scripts.
fn is_seen_by_hermes() -> bool {
    env::var_os("RTK_CALL").is_some_and(|call| call == "hermes")
        && Lineage::of(process::own()).is_some_and(|lineage| {
            let is_shells = process::arguments(process::parent()) == process::arguments(lineage.root);
            lineage.agent == Agent::Hermes && is_shells
        })
}

fn is_snapshot(folder: &str) -> bool {
    ["/opencode/snapshot/", "/kilo/snapshot/"].iter().any(|part| folder.contains(part))
}

fn is_usual_in_opencode(call: &Call) -> bool {
    let mut args = call.args.iter().map(|word| word.to_str().unwrap_or_default());
    if call.tool() != "git" {
        return call.tool() == "rg" && args.next() == Some("--no-config");
    }
    while let Some(word) = args.next() {
        match word {
            "--git-dir" if args.next().is_some_and(is_snapshot) => {
                return true;
            }
            "-c" | "-C" | "--work-tree" => drop(args.next()),
            "init" => return env::var_os("GIT_DIR").is_some(),
            _ if word.starts_with('-') => {}
            _ => return OPENCODE_QUERIES.contains(&word),
        }
    }
    false
}
