//! The text that a model gets for a tool's whole result.

use super::stage::{Piece, Stage, joined};
use super::stored::{Imaginary, Store};
use super::{Reason, Request, Tool, fold};
use crate::agent::Agent;
use crate::config::Config;

pub struct Compacted {
    /// Never longer than the output.
    pub text: Vec<u8>,
    /// What printed it, with no argument: `go test`, `git status; ...`, `read`.
    pub label: String,
}

pub fn whole(
    request: &Request,
    output: &[u8],
    config: &Config,
    store: &mut dyn Store,
) -> Result<Compacted, Reason> {
    let agent = Agent::named(&request.agent);
    if agent.is_some_and(|agent| !agent.replaces_results(request.tool == Tool::Bash)) {
        return Err(Reason::NotDelivered);
    }
    let (label, mut pieces) = Stage::new(request, config, store).pieces(output)?;
    let mut text = joined(&pieces);
    // A text that rtk would not know as its own is one that it may have misread.
    if text != output
        && joined(&Stage::new(request, config, &mut Imaginary::default()).pieces(&text)?.1) != text
    {
        pieces = vec![Piece { text: output.into(), may_fold: pieces.iter().all(|piece| piece.may_fold) }];
        text = output.to_vec();
    }
    let folds = !request.script && config.results.fold_repeats && agent.is_none_or(Agent::tells_what_is_held);
    let folded = request.conversation.as_ref().filter(|_| folds).and_then(|name| {
        let mut conversation = store.conversation(name)?;
        fold::fold(&pieces, output, request, &label, &mut conversation, || store.archive(&label)).ok()
    });
    Ok(Compacted { text: folded.unwrap_or(text), label })
}
