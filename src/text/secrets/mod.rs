//! Finds what looks like a secret, so that it is not shown or stored.

mod output;
mod variables;

pub use output::{Masker, mask};
pub use variables::{is_secret, masked};

/// How the keys of well-known services begin.
const KEY_STARTS: &str = "sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|ASIA|AIza|eyJ|npm_|hf_|pypi-";
