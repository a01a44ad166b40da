use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};

use serde::Deserialize;

use crate::compact::{self, MOST_BYTES, OnDisk, Request};
use crate::{Context, Error, Exit, Result, config, warn};

/// Compact a tool's whole result, for an agent's plugin or a harness
///
/// Reads one JSON object on standard input, and prints the text that the model is to get. If it
/// fails, give the model the original.
#[derive(clap::Args)]
#[command(after_help = r#"Example:
  echo '{"tool": "bash", "input": "go test ./... | tail", "output": "..."}' | rtk result"#)]
pub struct Args {}

#[derive(Deserialize)]
struct Output<'a> {
    #[serde(borrow)]
    output: Cow<'a, str>,
}

pub fn run(_: Args) -> Result<Exit> {
    let mut json = Vec::new();
    io::stdin().take(MOST_BYTES as u64 + 1).read_to_end(&mut json)?;
    if json.len() > MOST_BYTES {
        let error = Error::new(format!("the input is larger than the limit of {} MiB", MOST_BYTES >> 20));
        return Err(error.hint("give the model the original"));
    }
    let Output { output } = serde_json::from_slice(&json).context("cannot read the input")?;
    let request = serde_json::from_slice(&json).context("the result is left as it is").map_err(warn);
    let text = request.ok().and_then(|request| compacted(&request, output.as_bytes()));
    io::stdout().write_all(text.as_deref().unwrap_or(output.as_bytes()))?;
    Ok(Exit::SUCCESS)
}

pub(super) fn compacted(request: &Request, output: &[u8]) -> Option<Vec<u8>> {
    // The project's config and filters hold as they would for the command.
    let _ = request.cwd.as_ref().map(std::env::set_current_dir);
    let compact = || compact::whole(request, output, config::get(), &mut OnDisk).ok();
    let compacted =
        panic::catch_unwind(AssertUnwindSafe(|| if config::disabled() { None } else { compact() }));
    let compacted = compacted.ok().flatten();
    compact::record(request, output, compacted.as_ref());
    Some(compacted?.text)
}
