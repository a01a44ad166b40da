//! Trae, by its documented settings. It keeps its rules where rtk cannot read them, so the hook only
//! applies rtk's own.

use super::{Integration, PLAIN, Scope};
use crate::integrations::host::{Listed, Protocol};

pub const TRAE: Integration = Integration {
    scope: Scope::Global,
    hook: Some(|plan, setup| {
        setup.versioned(plan, "hooks.json")?;
        setup.register(plan, "hooks.json", "RunCommand")
    }),
    advice: Some(
        "Restart Trae. The hook applies rtk's rules and rewrites nothing; for shorter output, have the model \
         type `rtk` before its commands.",
    ),
    protocols: &[Protocol::claudes(&["RunCommand"])],
    host: |_| Box::new(Listed { has_unread_rules: true, ..Listed::default() }),
    ..PLAIN
};
