//! What stands between a running command and the model.

use std::time::Duration;

use super::{Pipeline, Tick};
use crate::Exit;

/// The methods are those of a [`Pipeline`].
pub trait Flow {
    fn feed(&mut self, raw: &[u8]);

    fn tick(&mut self, tick: Tick);

    fn due(&self) -> Option<Duration>;

    fn finish(&mut self, exit: Option<Exit>);

    fn take(&mut self) -> Vec<u8>;
}

impl Flow for Pipeline {
    fn feed(&mut self, raw: &[u8]) {
        self.feed(raw);
    }

    fn tick(&mut self, tick: Tick) {
        self.tick(tick);
    }

    fn due(&self) -> Option<Duration> {
        self.due()
    }

    fn finish(&mut self, exit: Option<Exit>) {
        self.finish(exit);
    }

    fn take(&mut self) -> Vec<u8> {
        self.take()
    }
}
