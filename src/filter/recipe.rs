//! What to do to a stream.

use std::path::{Path, PathBuf};

use super::budget::{Budget, ContentBudget, LogBudget, Unlimited};
use super::carets::Carets;
use super::cued::Cued;
use super::formats::LongMatches;
use super::relative::Relative;
use super::repeats::Repeats;
use super::{Limits, Preview, Recogniser};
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
    /// What the agent would show in place of a long output.
    pub preview: Option<Preview>,
    /// `None` for a view that the user chose. That may cut JSON, and cut less than a mark costs.
    pub origin: Option<Origin>,
}

/// What a recipe of the catalog's was made from.
#[derive(Clone)]
pub struct Origin(Treatment, Option<PathBuf>);

impl Origin {
    pub(super) fn recipe(&self) -> Recipe {
        self.1.iter().fold(Recipe::from(&self.0), |recipe, folder| recipe.run_in(folder))
    }
}

impl Recipe {
    pub fn new(kind: Kind, stages: Vec<Box<dyn Recogniser>>) -> Self {
        Self { kind, stages, limits: None, long: false, is_users_own: false, preview: None, origin: None }
    }

    pub(super) fn budget(&self) -> Box<dyn Budget> {
        let limits = self.limits.unwrap_or_default();
        match self.kind {
            Kind::Log | Kind::Report => {
                Box::new(LogBudget::new(if self.long { limits.content } else { limits.log }))
            }
            Kind::Content => Box::new(ContentBudget::new(limits.content)),
            Kind::Raw => Box::new(Unlimited),
        }
    }

    /// Makes a log's source locations and a search's paths relative to the folder in which the tool runs.
    pub fn run_in(mut self, folder: &Path) -> Self {
        self.origin.iter_mut().for_each(|origin| origin.1 = Some(folder.to_owned()));
        self.stages.iter_mut().for_each(|stage| stage.be_in(folder));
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
        } else if !stages.is_empty() {
            super::returns::hide_from(&mut stages);
        }
        if plan.verbose {
            stages.iter_mut().for_each(|stage| stage.be_verbose());
        }
        if plan.fragment {
            stages.iter_mut().for_each(|stage| stage.be_fragment());
        }
        Self { long: plan.long, origin: Some(Origin(plan.clone(), None)), ..Self::new(plan.kind, stages) }
    }
}
