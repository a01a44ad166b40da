//! `rtk err`, `rtk test` and `rtk summary`: any command, with a view of its output that the user chose.

use super::errors::{Errors, Failures};
use crate::catalog::{Kind, Treatment};
use crate::compact::{self, Choice, Filter, Reason};
use crate::filter::{Limits, Recipe};
use crate::{Call, Exit, Via, shim};

const SUMMARY_BYTES: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Errors,
    Failures,
    Summary,
}

pub fn run(call: Call, view: View) -> Exit {
    let admitted = match shim::admit(call, Via::Typed) {
        Ok(admitted) => admitted,
        Err(exit) => return exit,
    };
    let site = admitted.site();
    let plan = match compact::choose(&admitted.call, &site) {
        Err(Reason::NotRead | Reason::Off | Reason::Excluded(_)) => return admitted.run(),
        // A runner's own filter knows its failures better than any general rule.
        Ok(_) if view == View::Failures => return admitted.run(),
        Ok(Choice { filter: Filter::Catalog(plan), .. }) => Some(plan),
        Ok(_) | Err(_) => None,
    };
    let label = match view {
        View::Errors => "rtk err",
        View::Failures => "rtk test",
        View::Summary => "rtk summary",
    };
    let plan = Treatment { kind: Kind::Log, ..plan.unwrap_or_else(|| Treatment::by_content(label)) };
    admitted.compacted(label, site.streams, |_| {
        let mut recipe = Recipe { origin: None, ..Recipe::from(&plan) };
        match view {
            View::Errors => recipe.stages.push(Box::<Errors>::default()),
            View::Failures => recipe.stages.push(Box::<Failures>::default()),
            View::Summary => recipe.limits = Some(Limits { log: SUMMARY_BYTES, ..Limits::default() }),
        }
        recipe
    })
}
