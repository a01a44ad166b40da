//! Compiled recognisers, for formats that rules cannot describe. One file for each.

mod actions;
mod bare_matches;
mod block;
mod child_items;
mod columns;
mod diff;
mod findings;
mod folders;
mod git_log;
mod git_status;
mod go_packages;
mod libtest;
mod long_matches;
mod ls_long;
mod matches;
mod names;
mod psql;
mod pytest;
mod roots;
mod rustc;
mod same_hits;
mod traceback;
mod tree;
mod watch;
mod workspace_tasks;

pub use actions::has_ci_prefixes;
pub use block::Block;
pub use long_matches::LongMatches;
pub use matches::{is_under_heading, open_ended};
pub use watch::is_redrawn;

use super::Recogniser;

pub const SAME_HITS: &str = "same-hits";

pub fn compiled(name: &str) -> Option<Box<dyn Recogniser>> {
    Some(match name {
        "actions-prefix" => Box::<actions::ActionsPrefix>::default(),
        "annotated-findings" => Box::<findings::Annotated>::default(),
        "bare-matches" => Box::<bare_matches::BareMatches>::default(),
        "changed-rows" => Box::<watch::Rows>::default(),
        "child-items" => Box::<child_items::ChildItems>::default(),
        "columns" => Box::<columns::Columns>::default(),
        "diff" => Box::new(diff::Diff::new(diff::Context::Trimmed)),
        "diff-with-context" => Box::new(diff::Diff::new(diff::Context::Whole)),
        "eslint" => Box::<findings::Eslint>::default(),
        "findings" => Box::<findings::Located>::default(),
        "folders" => Box::<folders::Folders>::default(),
        "gh-checks" => Box::<watch::Checks>::default(),
        "gh-run-watch" => Box::<watch::Run>::default(),
        "git-log" => Box::new(git_log::GitLog::new(diff::Context::Trimmed)),
        "git-log-with-context" => Box::new(git_log::GitLog::new(diff::Context::Whole)),
        "git-status" => Box::<git_status::GitStatus>::default(),
        "go-packages" => Box::<go_packages::GoPackages>::default(),
        "libtest" => Box::<libtest::Libtest>::default(),
        "ls-long" => Box::new(ls_long::LongListing::new(ls_long::Detail::WhenFew)),
        "ls-long-exact" => Box::new(ls_long::LongListing::new(ls_long::Detail::Always)),
        "matches" => Box::<matches::Matches>::default(),
        "names" => Box::<names::Names>::default(),
        "paths" => Box::<names::Paths>::default(),
        "psql-table" => Box::<psql::PsqlTable>::default(),
        "pytest" => pytest::Pytest::boxed(),
        "python-traceback" => Box::<traceback::Traceback>::default(),
        "roots-of-bare-matches" => Box::new(roots::Roots::new(roots::Lines::Bare)),
        "roots-of-matches" => Box::new(roots::Roots::new(roots::Lines::Numbered)),
        "roots-of-paths" => Box::new(roots::Roots::new(roots::Lines::Paths)),
        "rustc" => Box::<rustc::Rustc>::default(),
        SAME_HITS => Box::<same_hits::SameHits>::default(),
        "screens" => Box::<watch::Screens>::default(),
        "tree" => Box::<tree::Tree>::default(),
        workspace_tasks::NAME => Box::<workspace_tasks::WorkspaceTasks>::default(),
        _ => return None,
    })
}
