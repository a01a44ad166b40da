//! The stamp: the identities of the descriptors that the model reads, exported by its tool shell.
//!
//! Pipes, files and `$(...)` all replace a descriptor, so comparing needs no knowledge of shell syntax.

use std::{env, fmt};

use crate::sys::streams::Stream;
use crate::sys::{Identity, Pid};

pub const VARIABLE: &str = "RTK_STAMP";
/// Where the tool shell started. The model reads a relative path as starting there.
pub const FOLDER: &str = "RTK_FOLDER";

/// Written as `device:inode:born` for each descriptor, with commas between.
///
/// Where a pipe tells who made it, an agent's plugin can instead write `pipes:PID` before the shell starts.
#[derive(Clone, Debug)]
pub struct Stamp(Vec<Identity>, Option<Pid>);

impl Stamp {
    pub fn of(outputs: impl IntoIterator<Item = Stream>) -> Self {
        let mut identities: Vec<_> = outputs.into_iter().filter_map(Stream::identity).collect();
        identities.dedup();
        Self(identities, None)
    }

    /// A value that is no stamp, such as `none`, covers no descriptor.
    pub fn inherited() -> Option<Self> {
        let text = env::var_os(VARIABLE).filter(|text| !text.is_empty())?;
        let text = text.to_string_lossy();
        let maker = text.strip_prefix("pipes:").and_then(|pid| pid.parse().ok());
        Some(Self(text.split(',').filter_map(parse).collect(), maker))
    }

    pub fn covers(&self, fd: Stream) -> bool {
        self.1.is_some_and(|maker| fd.maker() == Some(maker))
            || fd.identity().is_some_and(|identity| self.0.contains(&identity))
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
