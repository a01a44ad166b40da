//! What `rtk init` has installed, for `--show` and `rtk doctor`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::{Options, Target, plan};
use crate::integrations::settings::Edits;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Installed {
    /// As in `--agent`.
    pub agent: String,
    /// The hook's or plugin's file, or the rules file of an agent that has neither.
    pub path: PathBuf,
    /// False for instructions alone.
    pub has_hook: bool,
    /// Whether installing again would leave it as it is.
    pub current: bool,
    /// The command that brings it up to date.
    pub fix: String,
}

/// The installs in the user's folders and in the current project.
pub fn installed() -> Vec<Installed> {
    let mut found: Vec<Installed> = Vec::new();
    for &target in Target::value_variants() {
        let scopes = if target.has_two_scopes() { &[true, false][..] } else { &[target.is_global_only()] };
        for &global in scopes {
            let [with_hook, rules_only] =
                [true, false].map(|hook| Options { global, hook, hook_by_hand: false, instructions: !hook });
            let may_be_rules = match target {
                // Kimi's block cannot be told from Codex's, which is in the same file.
                Target::Kimi => !found.iter().any(|other| other.fix == Target::Codex.command(false)),
                _ => matches!(target, Target::Claude | Target::Cline | Target::Windsurf | Target::Kilocode),
            };
            found.extend(
                probe(target, with_hook).or_else(|| probe(target, rules_only).filter(|_| may_be_rules)),
            );
        }
    }
    found
}

/// Something is installed when an uninstall would change a file.
fn probe(target: Target, options: Options) -> Option<Installed> {
    let changes = |mut draft: Edits| plan(&mut draft, target, options).ok().map(|()| draft.changes());
    let path = changes(Edits::uninstall(""))?.into_iter().next()?.path;
    Some(Installed {
        agent: target.name(),
        path,
        has_hook: options.hook,
        current: changes(Edits::install("")).is_some_and(|changes| changes.is_empty()),
        fix: target.command(options.global)
            + if options.global && !options.hook { " --claude-md" } else { "" },
    })
}
