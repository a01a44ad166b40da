//! Starts recognisers by content: under `make` or `npm test`, pytest's lines are still pytest's.

use super::pattern::FirstOf;
use super::recogniser::Chain;
use super::{Line, Output, Recogniser};
use crate::catalog;

#[derive(Default)]
pub struct Cued {
    /// Recognisers that the plan runs anyway.
    planned: Vec<&'static str>,
    /// The recogniser that each cue starts.
    owners: Vec<&'static str>,
    cues: Option<FirstOf>,
    /// The latest to start comes first, so that it sees its own lines unchanged.
    names: Vec<&'static str>,
    active: Vec<Box<dyn Recogniser>>,
    verbose: bool,
    is_fragment: bool,
}

impl Cued {
    pub fn besides(planned: &[&'static str]) -> Self {
        Self { planned: planned.to_vec(), ..Self::default() }
    }

    pub fn cued_by(&mut self, text: &[u8]) -> Option<&'static str> {
        let cues = self.cues.get_or_insert_with(|| {
            let others = catalog::definitions().iter().filter(|it| !self.planned.contains(&it.name));
            let cues: Vec<_> = others.flat_map(|it| it.cues.iter().map(|cue| (it.name, *cue))).collect();
            self.owners = cues.iter().map(|(owner, _)| *owner).collect();
            FirstOf::new(cues.iter().map(|(_, cue)| *cue))
        });
        cues.find(text).map(|at| self.owners[at])
    }
}

impl Recogniser for Cued {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        if let Some(name) = self.cued_by(line.text).filter(|name| !self.names.contains(name))
            && let Some(mut recogniser) = super::recogniser(name)
        {
            if self.verbose {
                recogniser.be_verbose();
            }
            if self.is_fragment {
                recogniser.be_fragment();
            }
            self.names.insert(0, name);
            self.active.insert(0, recogniser);
        }
        Chain { stages: &mut self.active, end: out }.keep(line);
        while let Some(at) = self.active.iter().position(|recogniser| recogniser.is_done()) {
            self.names.remove(at);
            self.active.remove(at).finish(false, &mut Chain { stages: &mut self.active[at..], end: out });
        }
    }

    fn be_verbose(&mut self) {
        self.verbose = true;
    }

    fn be_fragment(&mut self) {
        self.is_fragment = true;
    }

    fn flush(&mut self, quiet: bool, out: &mut dyn Output) {
        Chain { stages: &mut self.active, end: out }.flush(quiet);
    }

    fn finish(&mut self, failed: bool, out: &mut dyn Output) {
        Chain { stages: &mut self.active, end: out }.finish(failed);
    }
}
