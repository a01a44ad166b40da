//! Where the whole-result stage keeps things: for real, or only for an estimate.

use crate::filter::{Archive, Imagined};
use crate::store::conversation::Conversation;
use crate::store::recall;

/// Where what is cut is kept, and what the model was shown.
pub trait Store {
    fn archive(&mut self, label: &str) -> Box<dyn Archive>;

    /// `None` where it cannot be kept, and then nothing is folded.
    fn conversation(&mut self, name: &str) -> Option<Conversation>;
}

/// The user's own store.
pub struct OnDisk;

impl Store for OnDisk {
    fn archive(&mut self, label: &str) -> Box<dyn Archive> {
        Box::new(recall::Writer::new(label))
    }

    fn conversation(&mut self, name: &str) -> Option<Conversation> {
        Conversation::open(name).ok()
    }
}

/// Leaves nothing behind, and remembers only the latest conversation.
#[derive(Default)]
pub struct Imaginary(Option<(String, std::fs::File)>);

impl Store for Imaginary {
    fn archive(&mut self, _label: &str) -> Box<dyn Archive> {
        Box::new(Imagined)
    }

    fn conversation(&mut self, name: &str) -> Option<Conversation> {
        if self.0.as_ref().is_none_or(|(known, _)| known != name) {
            self.0 = Some((name.into(), tempfile::tempfile().ok()?));
        }
        Conversation::in_file(self.0.as_ref()?.1.try_clone().ok()?).ok()
    }
}
