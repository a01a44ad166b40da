//! Starting a tool, and carrying its output and signals.

mod channel;
mod supervisor;

use std::fs::File;
use std::path::PathBuf;
use std::time::Instant;

pub use channel::HOLD;
use channel::{Channel, Meters};
use supervisor::Supervisor;

use crate::agent::Agent;
use crate::catalog::Kind;
use crate::filter::{Flow, Pipeline, Recipe};
use crate::reader::{self, stamp, witness};
use crate::store::journal::{self, Event};
use crate::store::recall;
use crate::sys::streams::{self, STDERR, STDOUT, Stream, Watch};
use crate::tool::Program;
use crate::{Call, Exit, config, paths};

/// A pipeline with the user's budgets, whose cuts `rtk recall` can show.
pub fn pipeline(label: &str, recipe: Recipe) -> Pipeline {
    // A search that was given a full path must not name another file, as after `cd` into a worktree.
    let is_known = |folder: &PathBuf| {
        recipe.kind != Kind::Content || paths::from_variable(stamp::FOLDER).as_ref() == Some(folder)
    };
    let folder = std::env::current_dir().ok().filter(is_known).unwrap_or_default();
    let limits = recipe.limits.or_else(|| Some(config::get().limits.in_force()));
    // A budget that the user has set is meant.
    let config::Limits { log_max_chars, content_max_chars } = config::get().limits;
    let own = if recipe.kind == Kind::Content || recipe.long { content_max_chars } else { log_max_chars };
    let preview = agent().and_then(Agent::preview).filter(|_| own.is_none());
    Pipeline::new(Recipe { limits, preview, ..recipe.run_in(&folder) }, Box::new(recall::Writer::new(label)))
}

/// Runs `program`, and compacts what it writes to `fds`. Where that cannot be set up, it runs raw.
///
/// `recipe` is called once for each place that the descriptors lead to, with the first that leads there.
pub fn compacted(
    call: &Call,
    label: &str,
    program: &Program,
    fds: &[Stream],
    recipe: impl Fn(Stream) -> Recipe,
) -> Exit {
    // The tool must meet a closed pipe itself.
    if fds.iter().any(|&fd| Watch::broken(fd).wait(Some(Default::default())).is_broken()) {
        return program.exec();
    }
    // Two pipelines hold their text for different times, so only one pipe keeps the order.
    let is_joined = agent().is_some_and(Agent::joins_streams) && fds.iter().all(|&fd| reader::is_model(fd));
    let groups: Vec<_> = fds.chunk_by(|one, other| is_joined || one.identity() == other.identity()).collect();
    let started = Instant::now();
    let Ok(mut supervisor) = Supervisor::start(program, &groups, |fd| Box::new(pipeline(label, recipe(fd))))
    else {
        return program.exec();
    };
    // The pipeline reports a filter's panic in its own words.
    std::panic::set_hook(Box::new(|_| {}));
    let exit = supervisor.wait();
    record(call, label, &supervisor.meters, started, exit);
    exit
}

/// Runs `program` with all that it prints going through `flow` to stdout, or else raw.
pub fn relayed(program: &Program, flow: impl Fn() -> Box<dyn Flow>) -> Exit {
    let Ok(mut supervisor) = Supervisor::start(program, &[&[STDOUT, STDERR]], |_| flow()) else {
        return program.exec();
    };
    std::panic::set_hook(Box::new(|_| {}));
    supervisor.wait()
}

/// Compacts a file or a pipe to stdout. How the tool that printed it ended is not known.
pub fn filtered(call: &Call, label: &str, source: File, recipe: Recipe) {
    let (started, mut meters) = (Instant::now(), Meters::default());
    let mut channel = Channel::new(source, STDOUT, Box::new(pipeline(label, recipe)));
    let mut is_finished = false;
    while !is_finished || channel.has_unwritten() {
        let mut watches = channel.watches(true);
        streams::wait(&mut watches, channel.due().map(|due| due.saturating_duration_since(Instant::now())));
        channel.serve(&watches, &mut meters);
        if !is_finished && !channel.is_open() {
            channel.finish(None, &mut meters);
            is_finished = true;
        } else if channel.due().is_some_and(|due| due <= Instant::now()) {
            channel.tick(started.elapsed(), false, &mut meters);
        }
    }
    record(call, label, &meters, started, Exit::SUCCESS);
}

fn agent() -> Option<Agent> {
    witness::agent().and_then(Agent::named)
}

fn record(call: &Call, label: &str, meters: &Meters, started: Instant, exit: Exit) {
    let (raw, shown, took) = (meters.raw, meters.shown, started.elapsed());
    journal::record(Event::Compacted { call, label, raw, shown, took, exit }, witness::agent());
}
