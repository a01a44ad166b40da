//! Trae, by its documented settings.

use super::{Integration, PLAIN, Scope};
use crate::integrations::host::{Listed, Protocol};

pub const TRAE: Integration = Integration {
    scope: Scope::Global,
    hook: Some(|plan, setup| {
        setup.versioned(plan, "hooks.json")?;
        setup.register(plan, "hooks.json", "RunCommand")
    }),
    protocols: &[Protocol::claudes(&["RunCommand"])],
    host: |_| Box::new(Listed::default()),
    ..PLAIN
};
