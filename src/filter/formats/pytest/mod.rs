//! pytest: failures with their values and prints, warnings and the total; no header, dots or rulers.

mod node_ids;
mod passed;
mod sections;

use crate::filter::recogniser::Chain;
use crate::filter::{Line, Output, Recogniser};

pub struct Pytest([Box<dyn Recogniser>; 2]);

impl Pytest {
    pub fn boxed() -> Box<Self> {
        Box::new(Self([Box::<sections::Sections>::default(), Box::<node_ids::NodeIds>::default()]))
    }
}

impl Recogniser for Pytest {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        Chain { stages: &mut self.0, end: out }.keep(line);
    }

    fn be_fragment(&mut self) {
        self.0.iter_mut().for_each(|stage| stage.be_fragment());
    }

    fn flush(&mut self, quiet: bool, out: &mut dyn Output) {
        Chain { stages: &mut self.0, end: out }.flush(quiet);
    }

    fn finish(&mut self, failed: bool, out: &mut dyn Output) {
        Chain { stages: &mut self.0, end: out }.finish(failed);
    }

    fn is_done(&self) -> bool {
        self.0[0].is_done()
    }
}
