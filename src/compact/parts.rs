//! Which lines of a result came from which command.

use super::voices::{Extent, Source, Voice};
use crate::filter::formats::Block;
use crate::filter::layout::lines;

/// Lines that came from one of these voices, it is not known which.
pub struct Part<'t, 'a> {
    pub text: &'t [u8],
    pub voices: Vec<&'a Voice>,
}

/// The parts are all of `output`, in order.
pub fn of<'t, 'a>(output: &'t [u8], voices: &'a [Voice]) -> Vec<Part<'t, 'a>> {
    between_labels(output, voices)
        .into_iter()
        .flat_map(into_blocks)
        .filter(|part| !part.text.is_empty())
        .collect()
}

/// A label counts only if it stands in the output as often as it is echoed.
fn between_labels<'t, 'a>(output: &'t [u8], voices: &'a [Voice]) -> Vec<Part<'t, 'a>> {
    let label_of = |voice: &'a Voice| match &voice.source {
        Source::Label(label) => Some(label.as_str()),
        _ => None,
    };
    let (mut parts, mut heard, mut start) = (Vec::new(), Vec::new(), 0);
    for (at, voice) in voices.iter().enumerate() {
        let Some(label) = label_of(voice) else {
            heard.push(voice);
            continue;
        };
        let count_in = |voices: &'a [Voice]| voices.iter().filter(|&it| label_of(it) == Some(label)).count();
        let places = if label.is_empty() { Vec::new() } else { places_of(label, output) };
        if places.len() == count_in(voices)
            && let Some(&place) = places.get(count_in(&voices[..at])).filter(|&&place| place >= start)
        {
            let end =
                memchr::memchr(b'\n', &output[place..]).map_or(output.len(), |length| place + length + 1);
            parts.push(Part { text: &output[start..place], voices: std::mem::take(&mut heard) });
            parts.push(Part { text: &output[place..end], voices: Vec::new() });
            start = end;
        }
    }
    parts.push(Part { text: &output[start..], voices: heard });
    parts
}

fn places_of(label: &str, output: &[u8]) -> Vec<usize> {
    let is_line = |&at: &usize| {
        (at == 0 || output[at - 1] == b'\n')
            && matches!(output[at + label.len()..], [] | [b'\n', ..] | [b'\r', b'\n', ..])
    };
    memchr::memmem::find_iter(output, label).filter(is_line).collect()
}

fn block_of(voice: &Voice) -> Option<&'static Block> {
    Block::of(&voice.treatment()?.recognisers)
}

/// A diff or a run of matches shows where it begins and ends, unless a file that is printed beside it may hold one.
fn into_blocks<'t, 'a>(part: Part<'t, 'a>) -> Vec<Part<'t, 'a>> {
    let is_file = |voice: &&Voice| matches!(voice.source, Source::File { .. } | Source::Raw);
    let shaped: Vec<_> = part.voices.iter().filter_map(|&voice| Some((voice, block_of(voice)?))).collect();
    if part.voices.len() < 2 || shaped.is_empty() || part.voices.iter().any(is_file) {
        return vec![part];
    }
    // The start of a block may be cut off, and then its lines are among the rest.
    let is_in_rest = |voice: &&Voice| block_of(voice).is_none() || voice.extent != Extent::Whole;
    let rest = |text| Part { text, voices: part.voices.iter().copied().filter(is_in_rest).collect() };
    let lines = lines(part.text);
    let (mut parts, mut at, mut taken, mut offset) = (Vec::new(), 0, 0, 0);
    while at < lines.len() {
        let found = shaped.iter().find_map(|&(_, block)| Some((block, block.length(&lines[at..])?)));
        let count = found.map_or(1, |(_, count)| count);
        let end = offset + lines[at..at + count].iter().map(|line| line.len()).sum::<usize>();
        if let Some((block, _)) = found {
            let owners = shaped.iter().filter(|(_, own)| std::ptr::eq(*own, block)).map(|&(voice, _)| voice);
            parts.extend([
                rest(&part.text[taken..offset]),
                Part { text: &part.text[offset..end], voices: owners.collect() },
            ]);
            taken = end;
        }
        (at, offset) = (at + count, end);
    }
    parts.push(rest(&part.text[taken..]));
    parts
}
