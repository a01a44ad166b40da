//! `rtk err`, `rtk test` and `rtk summary`: any command, with a view of its output that the user chose.

use super::errors::{Errors, Failures};
use crate::catalog::{self, Kind, Treatment};
use crate::filter::{Limits, Recipe};
use crate::{Call, Exit, Via, run, shim};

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
    let (fds, plan) = (admitted.model_descriptors(), catalog::plan(&admitted.call));
    // A runner's own filter knows its failures better than any general rule.
    if fds.is_empty() || admitted.via == Via::Bypass || view == View::Failures && plan.is_some() {
        return admitted.run();
    }
    let label = match view {
        View::Errors => "rtk err",
        View::Failures => "rtk test",
        View::Summary => "rtk summary",
    };
    let plan = Treatment { kind: Kind::Log, ..plan.unwrap_or_else(|| Treatment::by_content(label)) };
    run::compacted(&admitted.call, label, &admitted.program, &fds, |_| {
        let mut recipe = Recipe::from(&plan);
        match view {
            View::Errors => recipe.stages.push(Box::<Errors>::default()),
            View::Failures => recipe.stages.push(Box::<Failures>::default()),
            View::Summary => recipe.limits = Some(Limits { log: SUMMARY_BYTES, ..Limits::default() }),
        }
        recipe
    })
}
