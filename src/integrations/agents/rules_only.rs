//! The agents that get only a file which asks the model to type `rtk`.

use super::{Integration, PLAIN};
use crate::integrations::setup::{TYPED, instruct};

pub const KILOCODE: Integration = Integration {
    instructions: Some(|plan, setup| instruct(plan, &setup.path(".kilocode/rules/rtk-rules.md"), TYPED)),
    ..PLAIN
};

pub const KIMI: Integration = Integration {
    instructions: Some(|plan, setup| instruct(plan, &setup.path("AGENTS.md"), TYPED)),
    ..PLAIN
};

pub const WINDSURF: Integration = Integration {
    instructions: Some(|plan, setup| instruct(plan, &setup.path(".windsurfrules"), TYPED)),
    ..PLAIN
};
