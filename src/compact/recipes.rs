//! One recipe for lines that may have come from any of several commands.

use super::voices::{Extent, Source, Voice};
use crate::catalog::{Kind, Treatment};
use crate::filter::formats::{Block, SAME_HITS, is_redrawn};
use crate::filter::{self, Limits, Recipe};

/// `None` where no recogniser has anything to find.
pub fn recipe_for(voices: &[&Voice], known: &[&Treatment], extent: Extent, text: &[u8]) -> Option<Recipe> {
    // The hits of two searches may be in two files, though neither is named.
    let is_one_call = matches!(voices, [voice] if !voice.repeats);
    let of_format = |format: &Treatment| {
        Vec::from_iter(format.recognisers.iter().copied().filter(|&name| is_one_call || name != SAME_HITS))
    };
    let fragment = extent != Extent::Whole || voices.len() > 1;
    let block = |treatment: &Treatment| Block::of(&treatment.recognisers);
    let is_alike =
        |it: &&Treatment| block(it).zip(block(known[0])).is_some_and(|(one, other)| std::ptr::eq(one, other));
    let is_one_format = known.len() == voices.len() && (known.len() == 1 || known.iter().all(is_alike));
    let shows_files = known.iter().any(|it| !it.sought.is_empty() && block(it).is_none());
    if extent == Extent::Picked || shows_files && !is_one_format {
        let search =
            known.first().filter(|it| is_one_format && block(it).is_some_and(Block::keeps_every_line));
        let recognisers = search.map_or_else(|| filter::layout_for(text), |it| of_format(it));
        let treatment =
            Treatment { kind: Kind::Content, recognisers, runs_others: false, ..Treatment::by_content("") };
        return Some(unlimited(Recipe::from(&treatment))).filter(|_| !treatment.recognisers.is_empty());
    }
    if is_one_format {
        // Of two diffs, the one that asks for more decides.
        let treatment = known.iter().max_by_key(|it| (it.verbose, it.recognisers.concat().len()))?;
        let sought = known.iter().flat_map(|it| it.sought.clone()).collect();
        return Some(Recipe::from(&Treatment {
            fragment,
            sought,
            recognisers: of_format(treatment),
            ..(*treatment).clone()
        }));
    }
    let mut all = Treatment {
        fragment,
        runs_others: false,
        recognisers: filter::layout_for(text),
        ..Treatment::by_content("")
    };
    for log in known.iter().filter(|it| it.kind != Kind::Content) {
        all.recognisers.retain(|name| !log.recognisers.contains(name));
        all.recognisers.extend(&log.recognisers);
        all.runs_others |= log.runs_others;
        all.verbose |= log.verbose;
    }
    all.runs_others |=
        voices.iter().any(|voice| matches!(voice.source, Source::Unknown)) && filter::has_cue(text);
    let are_logs = known.len() == voices.len() && known.iter().all(|it| it.kind != Kind::Content);
    let recipe = Recipe { long: true, ..Recipe::from(&all) };
    // What an unknown program prints may be data, whose middle matters as much as its ends.
    (all.runs_others || !all.recognisers.is_empty())
        .then(|| if are_logs { recipe } else { unlimited(recipe) })
}

/// For one screen over again: from a loop that waits, not one over items, or from a program that clears it.
pub fn recipe_for_poll(input: &str, voices: &[&Voice], text: &[u8]) -> Option<Recipe> {
    let waits = voices.iter().any(|voice| voice.repeats)
        && input.contains("sleep")
        && crate::pattern!(r"\b(while|until|seq)\b|\bin (\{\d|1 2\b)").is_match(input.as_bytes());
    let clears =
        || [&b"\x1b[2J"[..], b"\x1b[H"].iter().any(|code| memchr::memmem::find(text, code).is_some());
    let screens = Treatment { recognisers: vec!["screens"], runs_others: false, ..Treatment::by_content("") };
    ((waits || clears()) && is_redrawn(text)).then(|| unlimited(Recipe::from(&screens)))
}

pub fn unlimited(recipe: Recipe) -> Recipe {
    Recipe { limits: Some(Limits { log: 1 << 30, content: 1 << 30 }), ..recipe }
}
