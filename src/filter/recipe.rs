//! What to do to a stream.

use std::path::Path;

use super::carets::Carets;
use super::cued::Cued;
use super::formats::LongMatches;
use super::relative::Relative;
use super::repeats::Repeats;
use super::{Limits, Recogniser};
use crate::catalog::{Kind, Treatment};

pub struct Recipe {
    /// `Kind::Raw` applies the stages alone: no budget, and no cleaning of lines.
    pub kind: Kind,
    pub stages: Vec<Box<dyn Recogniser>>,
    /// `None` stands for the usual ones.
    pub limits: Option<Limits>,
    /// A log that gets the budget of content.
    pub long: bool,
    /// The user chose these stages, so they apply to small output too, whatever comes of it.
    pub is_users_own: bool,
}

impl Recipe {
    pub fn new(kind: Kind, stages: Vec<Box<dyn Recogniser>>) -> Self {
        Self { kind, stages, limits: None, long: false, is_users_own: false }
    }

    /// Makes a log's source locations relative to the folder in which the tool runs.
    pub fn run_in(mut self, folder: &Path) -> Self {
        if self.kind == Kind::Log && !self.is_users_own && folder.parent().is_some() {
            self.stages.insert(0, Box::new(Relative::to(folder)));
        }
        self
    }
}

impl From<&Treatment> for Recipe {
    fn from(plan: &Treatment) -> Self {
        let mut stages: Vec<_> = plan.recognisers.iter().filter_map(|name| super::recogniser(name)).collect();
        if !plan.sought.is_empty() {
            stages.insert(0, Box::new(LongMatches::of(&plan.sought)));
        }
        if plan.runs_others {
            stages.insert(0, Box::<Carets>::default());
            stages.push(Box::new(Cued::besides(&plan.recognisers)));
        }
        if plan.kind != Kind::Content {
            stages.push(Box::<Repeats>::default());
        }
        if plan.verbose {
            stages.iter_mut().for_each(|stage| stage.be_verbose());
        }
        if plan.fragment {
            stages.iter_mut().for_each(|stage| stage.be_fragment());
        }
        Self { long: plan.long, ..Self::new(plan.kind, stages) }
    }
}
