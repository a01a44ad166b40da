//! Gives each part of a result the filter and the layout of what printed it.

use std::borrow::Cow;
use std::path::Path;

use super::parts::{self, Part};
use super::recipes::{recipe_for, recipe_for_poll, unlimited};
use super::voices::{self, Extent, Source, Voice};
use super::{Choice, Filter, Reason, Request, Site, Store, Tool};
use crate::agent::Agent;
use crate::catalog::{self, Kind, Treatment};
use crate::config::Config;
use crate::filter::formats::open_ended;
use crate::filter::layout::{self, github, json, labelled, numbers};
use crate::filter::{Archive, Imagined, Pipeline, Recipe, Span};
use crate::text::colour::without_colour;
use crate::{Call, Exit, pattern};

/// A text, and whether the model may be pointed to an earlier copy of it.
pub struct Piece<'a> {
    pub text: Cow<'a, [u8]>,
    pub may_fold: bool,
}

impl Piece<'_> {
    /// For matches that nothing follows.
    fn end_result(&mut self) {
        if let Some(text) = open_ended(&self.text) {
            self.text = text.into();
        }
    }
}

pub fn joined(pieces: &[Piece]) -> Vec<u8> {
    Vec::from_iter(pieces.iter().map(|piece| &*piece.text)).concat()
}

pub struct Stage<'a> {
    request: &'a Request,
    config: &'a Config,
    store: &'a mut dyn Store,
    /// The model reads a relative path as starting here.
    folder: Option<&'a Path>,
    /// How the command ended, where that is the verdict on all of the text.
    exit: Option<Exit>,
}

impl<'a> Stage<'a> {
    pub fn new(request: &'a Request, config: &'a Config, store: &'a mut dyn Store) -> Self {
        Self { request, config, store, folder: request.cwd.as_deref(), exit: None }
    }

    pub fn pieces<'t>(mut self, output: &'t [u8]) -> Result<(String, Vec<Piece<'t>>), Reason> {
        Ok(match self.request.tool {
            Tool::Bash => self.shell(output)?,
            _ if self.request.script => return Err(Reason::ScriptMayParse),
            Tool::Read => ("read".into(), vec![Piece { text: self.read(output), may_fold: false }]),
            Tool::Grep => ("grep".into(), vec![self.search(&["rg", "-n"], output)]),
            Tool::Glob => ("glob".into(), vec![self.search(&["rg", "--files"], output)]),
            Tool::Other => return Err(Reason::NoFilter),
        })
    }

    fn shell<'t>(&mut self, output: &'t [u8]) -> Result<(String, Vec<Piece<'t>>), Reason> {
        let site = Site { script_may_parse: self.request.script, ..Site::plain(self.config) };
        let mut heard = voices::of(self.request, self.folder, &site)?;
        if self.request.continues || was_cut(output) {
            heard.voices.iter_mut().for_each(|voice| voice.extent = voice.extent.max(Extent::Window));
        }
        self.folder = self.folder.filter(|_| !heard.changes_folder);
        let status = self.request.status.filter(|_| heard.has_own_status);
        self.exit = status.map(|status| Exit::Code(status as u32));
        let parts = parts::of(output, &heard.voices);
        let mut pieces = Vec::from_iter(parts.iter().map(|part| self.part(part)));
        if pattern!(r"\b(print|log)\(.*\b(read|read_text|readFileSync)\(")
            .is_match(self.request.input.as_bytes())
        {
            pieces.iter_mut().for_each(|piece| piece.may_fold = false);
        }
        // What a link has printed stays as it is, and a link sees only whole output.
        if let Some((last, part)) = pieces.last_mut().zip(parts.last())
            && matches!(part.voices[..], [voice] if voice.extent != Extent::Whole && voice.is_search())
        {
            last.end_result();
        }
        Ok((label_of(&heard.voices), pieces))
    }

    fn read<'t>(&self, output: &'t [u8]) -> Cow<'t, [u8]> {
        let separators =
            Agent::named(&self.request.agent).map_or(numbers::OF_ANY_HARNESS, Agent::line_number_signs);
        separators.iter().find(|separator| numbers::is_listing(output, separator)).map_or(
            output.into(),
            |separator| {
                no_longer(
                    output,
                    numbers::lay_out(output, separator, self.config.results.thin_line_numbers, true),
                )
            },
        )
    }

    /// A built-in search prints what this call would. The agent has a limit of its own.
    fn search<'t>(&mut self, like: &[&str], output: &'t [u8]) -> Piece<'t> {
        let treatment =
            Call::from_words(like).and_then(|call| catalog::plan(&call)).filter(|_| !has_mark(output));
        let text = treatment.map_or(output.into(), |treatment| {
            let mut recognisers = treatment.recognisers.clone();
            // It may have been asked for the files alone.
            if !recognisers.contains(&"paths") && !pattern!(r"(?m)(^|:|Line )\d+:").is_match(output) {
                recognisers = vec!["roots-of-paths", "paths"];
            }
            let recipe = unlimited(Recipe::from(&Treatment { recognisers, ..treatment }));
            match labelled::as_grep_prints(output) {
                Some(plain) => no_longer(output, self.filter(like[0], recipe, &plain).into_owned()),
                None => self.filter(like[0], recipe, output),
            }
        });
        let mut piece = Piece { text, may_fold: true };
        piece.end_result();
        piece
    }

    fn part<'t>(&mut self, &Part { text, ref voices }: &Part<'t, '_>) -> Piece<'t> {
        let has = |is_it: fn(&Source) -> bool| voices.iter().any(|voice| is_it(&voice.source));
        let is_script = self.request.script;
        if has(|source| matches!(source, Source::Raw | Source::File { is_numbered: false }))
            || is_script && has(|source| !matches!(source, Source::Filtered(_)))
        {
            return Piece { text: text.into(), may_fold: false };
        }
        if has(|source| matches!(source, Source::File { .. })) {
            let laid_out = numbers::lay_out(text, "\t", self.config.results.thin_line_numbers, false);
            return Piece { text: no_longer(text, laid_out), may_fold: false };
        }
        if voices.is_empty() || has(|source| matches!(source, Source::Compact)) || has_mark(text) {
            return Piece { text: text.into(), may_fold: true };
        }
        let text = match &voices[..] {
            [Voice { source: Source::Filtered(Choice { filter: Filter::Own(_), .. }), .. }] => {
                self.own(voices[0], text)
            }
            _ => self.tools(voices, text),
        };
        Piece { text, may_fold: true }
    }

    /// A link may have applied the filter already, so it must be one that a second pass leaves alone.
    fn own<'t>(&mut self, voice: &Voice, text: &'t [u8]) -> Cow<'t, [u8]> {
        let Source::Filtered(choice) = &voice.source else { return text.into() };
        let exit = self.exit.filter(|_| voice.extent == Extent::Whole);
        let tried = |text: &[u8]| run(choice.recipe(true), Box::new(Imagined), text, exit);
        let once = tried(text);
        if voice.extent == Extent::Picked || !has_mark(&once) && tried(&once) != once {
            return text.into();
        }
        no_longer(text, run(self.fitted(choice.recipe(true)), self.store.archive(&choice.label), text, exit))
    }

    fn tools<'t>(&mut self, voices: &[&Voice], raw: &'t [u8]) -> Cow<'t, [u8]> {
        let extent = voices.iter().map(|voice| voice.extent).max().unwrap_or(Extent::Whole);
        let known: Vec<&Treatment> = voices.iter().filter_map(|voice| voice.treatment()).collect();
        let is_content = known.iter().any(|it| it.kind == Kind::Content);
        // In a diff or a match, a code may be the file's own, but not at the very start.
        let text = if !is_content || raw.starts_with(b"\x1b[") || self.request.input.contains("--color") {
            no_longer(raw, without_colour(raw).into_owned())
        } else {
            raw.into()
        };
        let label = &voices[0].name;
        if let Some(recipe) = recipe_for_poll(&self.request.input, voices, raw) {
            return no_longer(raw, self.filter(label, recipe, &text).into_owned());
        }
        let may_be_json = !self.request.script
            && !voices.iter().any(|voice| voice.may_copy_json)
            && known.iter().all(|it| it.sought.is_empty())
            && voices
                .iter()
                .all(|voice| voice.extent < Extent::Picked || matches!(voice.source, Source::Data));
        if may_be_json && (known.is_empty() || matches!(text.trim_ascii_start(), [b'{' | b'[', ..])) {
            let flat = json::unindent(&text, extent != Extent::Whole);
            let is_picked = extent == Extent::Picked;
            if let Some(trimmed) = (!is_picked).then(|| self.without_links(label, raw, &flat)).flatten() {
                return no_longer(raw, trimmed);
            } else if flat.len() < text.len() {
                return flat.into();
            }
        }
        let is_one_run = voices.len() == 1 && extent == Extent::Whole && !voices[0].repeats;
        self.exit = self.exit.filter(|_| is_one_run);
        match recipe_for(voices, &known, extent, &text) {
            Some(recipe) => no_longer(raw, self.filter(label, recipe, &text).into_owned()),
            None => text,
        }
    }

    fn without_links(&mut self, label: &str, raw: &[u8], json: &[u8]) -> Option<Vec<u8>> {
        let mut trimmed =
            github::trim(json).filter(|trimmed| trimmed.len() + 2 * github::WITHOUT.len() < json.len())?;
        let mut archive = self.store.archive(label);
        let id = archive.append(raw).then(|| archive.id().map(String::from)).flatten();
        archive.note_cut(Span { first: 1, last: layout::lines(raw).len() as u64 });
        archive.close();
        trimmed.extend((!trimmed.ends_with(b"\n")).then_some(b'\n'));
        trimmed.extend(format!("[{}: rtk recall {}]\n", github::WITHOUT, id?).bytes());
        Some(trimmed)
    }

    fn filter<'t>(&mut self, label: &str, recipe: Recipe, text: &'t [u8]) -> Cow<'t, [u8]> {
        no_longer(text, run(self.fitted(recipe), self.store.archive(label), text, self.exit))
    }

    fn fitted(&self, recipe: Recipe) -> Recipe {
        let limits = recipe.limits.or_else(|| Some(self.config.limits.in_force()));
        Recipe { limits, ..recipe.run_in(self.folder.unwrap_or(Path::new("/"))) }
    }
}

fn run(recipe: Recipe, archive: Box<dyn Archive>, text: &[u8], exit: Option<Exit>) -> Vec<u8> {
    let mut pipeline = Pipeline::new(recipe, archive);
    text.chunks(64 << 10).for_each(|chunk| pipeline.feed(chunk));
    pipeline.finish(exit);
    pipeline.take()
}

/// At the same length, names in a row are still fewer tokens.
fn no_longer(text: &[u8], other: Vec<u8>) -> Cow<'_, [u8]> {
    if other.len() <= text.len() { other.into() } else { text.into() }
}

/// Whether rtk has cut this text before.
fn has_mark(text: &[u8]) -> bool {
    memchr::memmem::find(text, b"rtk recall ").is_some()
        && pattern!(r"(?m)\brtk recall [0-9a-f]{6}.*\]$").is_match(text)
}

/// Whether the agent has taken a piece out. Each says so in words of its own.
fn was_cut(output: &[u8]) -> bool {
    ["truncated", "TRUNCATED", "[Showing l", "Output too large"]
        .iter()
        .any(|word| memchr::memmem::find(output, word.as_bytes()).is_some())
}

fn label_of(voices: &[Voice]) -> String {
    let mut heard = voices.iter().filter(|voice| !matches!(voice.source, Source::Label(_)));
    match (heard.next(), heard.next()) {
        (None, _) => "(script)".into(),
        (Some(voice), None) => voice.name.clone(),
        (Some(first), Some(_)) => format!("{}; ...", first.name),
    }
}
