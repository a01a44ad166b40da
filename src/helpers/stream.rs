//! `rtk pipe` and `rtk log`: output that comes from a pipe or a file, not from a tool that rtk started.

use std::io;
use std::path::Path;

use super::{input, may_compact, read};
use crate::catalog::{self, Treatment};
use crate::filter::Recipe;
use crate::{Call, Error, Result, run, user_filters};

/// Upstream's names that need other words to reach a filter.
const RENAMED: &[(&str, &str)] =
    &[("php-test", "phpunit"), ("grep", "grep -n"), ("rg", "rg -n"), ("prettier", "prettier --check")];

pub fn compact(path: &Path, label: &str, recipe: Recipe) -> Result<()> {
    if !may_compact() {
        return read::show(path, read::View::default(), &mut io::stdout().lock());
    }
    let call = Call { program: label.into(), args: Vec::new() };
    run::filtered(&call, label, input::open(path)?, recipe);
    Ok(())
}

/// The filter that a name such as `cargo-test` stands for.
pub fn recipe(name: Option<&str>) -> Result<Recipe> {
    match name {
        None => Ok(Recipe::from(&Treatment::by_content(""))),
        Some("log") => Ok(super::log::recipe()),
        Some(name) => {
            let own =
                user_filters::trusted().find(|filter| filter.name == name).and_then(|filter| filter.recipe());
            own.or_else(|| Some(Recipe::from(&plan(name)?))).ok_or_else(|| {
                Error::new(format!("no filter is named `{name}`"))
                    .hint("`rtk tools` lists them; write `git log` as `git-log`")
            })
        }
    }
}

fn plan(name: &str) -> Option<Treatment> {
    let renamed = RENAMED.iter().find(|(old, _)| *old == name).map(|(_, new)| new.to_string());
    // A tool's own name may have a dash too, as in `golangci-lint-run`.
    let splits = name
        .match_indices('-')
        .map(|(at, _)| format!("{} {}", &name[..at], name[at + 1..].replace('-', " ")));
    let mut spellings = renamed.into_iter().chain([name.to_owned()]).chain(splits);
    spellings.find_map(|words| catalog::plan(&Call::from_words(words.split_whitespace())?))
}
