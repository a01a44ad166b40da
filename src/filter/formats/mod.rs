//! Compiled recognisers, for formats that rules cannot describe. One file for each.

mod actions;
mod block;
mod columns;
mod diff;
mod findings;
mod folders;
mod git_log;
mod git_status;
mod libtest;
mod long_matches;
mod ls_long;
mod matches;
mod names;
mod psql;
mod pytest;
mod rustc;
mod tree;
mod workspace_tasks;

pub use block::Block;
pub use long_matches::LongMatches;

use super::Recogniser;

pub fn compiled(name: &str) -> Option<Box<dyn Recogniser>> {
    Some(match name {
        "actions-prefix" => Box::<actions::ActionsPrefix>::default(),
        "annotated-findings" => Box::<findings::Annotated>::default(),
        "columns" => Box::<columns::Columns>::default(),
        "diff" => Box::new(diff::Diff::new(diff::Context::Trimmed)),
        "diff-with-context" => Box::new(diff::Diff::new(diff::Context::Whole)),
        "eslint" => Box::<findings::Eslint>::default(),
        "findings" => Box::<findings::Located>::default(),
        "folders" => Box::<folders::Folders>::default(),
        "git-log" => Box::new(git_log::GitLog::new(diff::Context::Trimmed)),
        "git-log-with-context" => Box::new(git_log::GitLog::new(diff::Context::Whole)),
        "git-status" => Box::<git_status::GitStatus>::default(),
        "libtest" => Box::<libtest::Libtest>::default(),
        "ls-long" => Box::new(ls_long::LongListing::new(ls_long::Detail::WhenFew)),
        "ls-long-exact" => Box::new(ls_long::LongListing::new(ls_long::Detail::Always)),
        "matches" => Box::<matches::Matches>::default(),
        "names" => Box::<names::Names>::default(),
        "paths" => Box::<names::Paths>::default(),
        "psql-table" => Box::<psql::PsqlTable>::default(),
        "pytest" => pytest::Pytest::boxed(),
        "rustc" => Box::<rustc::Rustc>::default(),
        "tree" => Box::<tree::Tree>::default(),
        workspace_tasks::NAME => Box::<workspace_tasks::WorkspaceTasks>::default(),
        _ => return None,
    })
}
