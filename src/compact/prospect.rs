//! What the text of a command tells before all of its output is there.

use super::recipes::{recipe_for, recipe_for_poll};
use super::voices::{self, Extent, Source, Voice, Voices};
use super::{Request, Site, choose};
use crate::Call;
use crate::bash::{self, Sink, wrappers};
use crate::catalog::Kind;
use crate::config::Config;
use crate::filter::Recipe;

/// Whether a whole result may gain anything, and the command can do with a pipe for its output.
pub fn has_prospect(request: &Request, config: &Config, has_terminal: bool) -> bool {
    let site = Site { stdin_is_terminal: has_terminal, ..site(request, config) };
    let Ok(Voices { voices, .. }) = voices::of(request, request.cwd.as_deref(), &site) else {
        return false;
    };
    let may_gain = |voice: &Voice| match voice.source {
        Source::Filtered(_) => true,
        Source::Label(_) | Source::Raw | Source::File { is_numbered: false } => false,
        _ => !request.script,
    };
    let may_need_terminal = |voice: &Voice| match voice.source {
        Source::Filtered(_) | Source::Label(_) | Source::File { is_numbered: true } => false,
        Source::Unknown => voice.extent == Extent::Whole,
        _ => true,
    };
    voices.iter().any(may_gain) && !(has_terminal && voices.iter().any(may_need_terminal))
}

/// A filter that follows a command from one piece of its output to the next.
pub struct Follower {
    pub label: String,
    pub recipe: Recipe,
    /// The command's status is the verdict on all of the text.
    pub has_own_status: bool,
}

/// `None` where each piece is best taken by itself. `start` is the output so far, and `is_shown` tells that
/// the model has some of it. After that only a poll is taken up, which shows itself at its second screen.
pub fn follower(request: &Request, config: &Config, start: &[u8], is_shown: bool) -> Option<Follower> {
    let site = site(request, config);
    let heard = voices::of(request, request.cwd.as_deref(), &site).ok()?;
    let voices = Vec::from_iter(heard.voices.iter().filter(|it| !matches!(it.source, Source::Label(_))));
    let extent = voices.iter().map(|voice| voice.extent).max()?;
    let may_change = |voice: &&Voice| match voice.source {
        Source::Filtered(_) => true,
        Source::Unknown | Source::Data => !request.script,
        _ => false,
    };
    let poll = voices.iter().all(may_change).then(|| recipe_for_poll(&request.input, &voices, start));
    let recipe = poll.flatten().or_else(|| {
        let known = voices.iter().map(|voice| voice.treatment()).collect::<Option<Vec<_>>>()?;
        // A whole result tells the formats of several commands apart, and one filter cannot.
        let is_mixed = voices.len() > 1 && known.iter().any(|it| it.kind == Kind::Content);
        let is_wanted = !is_shown && !is_mixed && !reaches_a_link(&request.input, &site);
        is_wanted.then(|| recipe_for(&voices, &known, extent, start))?
    })?;
    let limits = recipe.limits.unwrap_or_else(|| config.limits.in_force());
    let folder = request.cwd.as_deref().filter(|_| !heard.changes_folder).unwrap_or("/".as_ref());
    Some(Follower {
        label: voices[0].name.clone(),
        recipe: Recipe { limits: Some(limits), ..recipe.run_in(folder) },
        has_own_status: heard.has_own_status && voices.len() == 1 && extent == Extent::Whole,
    })
}

/// Then that link follows its tool already.
fn reaches_a_link(text: &str, site: &Site) -> bool {
    let commands = bash::parse(text).map(|script| script.commands).unwrap_or_default();
    commands.iter().filter(|it| it.stdout == Sink::Model && it.stdin.is_none()).any(|command| {
        let words = command.texts();
        let mut calls = wrappers::chain(&words).filter_map(|inner| Call::from_words(inner.call(&words)));
        calls.find(|call| choose(call, site).is_ok()).is_some_and(|call| !call.has_path())
    })
}

fn site<'a>(request: &Request, config: &'a Config) -> Site<'a> {
    Site { script_may_parse: request.script, ..Site::plain(config) }
}
