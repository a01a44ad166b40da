//! The stamp: the identities of the descriptors that the model reads, exported by its tool shell.
//!
//! Pipes, files and `$(...)` all replace a descriptor, so comparing needs no knowledge of shell syntax.

use std::{env, fmt};

use crate::sys::Identity;
use crate::sys::streams::Stream;

pub const VARIABLE: &str = "RTK_STAMP";

/// Written as `device:inode:born` for each descriptor, with commas between.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp(Vec<Identity>);

impl Stamp {
    pub fn of(outputs: impl IntoIterator<Item = Stream>) -> Self {
        let mut identities: Vec<_> = outputs.into_iter().filter_map(Stream::identity).collect();
        identities.dedup();
        Self(identities)
    }

    /// A value that is no stamp, such as `none`, covers no descriptor.
    pub fn inherited() -> Option<Self> {
        let text = env::var_os(VARIABLE).filter(|text| !text.is_empty())?;
        Some(Self(text.to_string_lossy().split(',').filter_map(parse).collect()))
    }

    pub fn covers(&self, fd: Stream) -> bool {
        fd.identity().is_some_and(|identity| self.0.contains(&identity))
    }
}

fn parse(text: &str) -> Option<Identity> {
    let mut numbers = text.split(':').map(|number| number.parse().ok());
    Some(Identity { device: numbers.next()??, inode: numbers.next()??, born: numbers.next()?? })
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<_> =
            self.0.iter().map(|it| format!("{}:{}:{}", it.device, it.inode, it.born)).collect();
        f.write_str(if parts.is_empty() { "none".into() } else { parts.join(",") }.as_str())
    }
}
