//! Lines that the model still holds from an earlier result give way to one that says so.

use std::collections::HashSet;
use std::io;
use std::ops::Range;

use super::Request;
use crate::filter::{Archive, Span};
use crate::store::conversation::{Conversation, MOST_LINES, Run, Shown, hash};
use crate::{catalog, pattern};

/// Less is read more easily than looked up.
const LEAST_LINES: usize = 4;
const LEAST_BYTES: usize = 240;
/// So much text is worth a mark in however few lines.
const LONG_BYTES: usize = 600;

/// A line of the result, and whether it may be folded. A file's text may not.
pub struct Line<'a> {
    pub text: &'a [u8],
    pub may_fold: bool,
}

/// `None` leaves the text as it is. Either way the conversation learns what is shown.
pub fn fold(
    lines: &[Line],
    request: &Request,
    label: &str,
    conversation: &mut Conversation,
    archive: impl FnOnce() -> Box<dyn Archive>,
) -> io::Result<Option<Vec<u8>>> {
    let own = Shown { id: hash(&request.call), label: hash(label), command: hash(&request.input) };
    if lines.len() > MOST_LINES || !lines.iter().any(|line| line.may_fold) {
        return conversation.add(own, &[]).map(|()| None);
    }
    let held: Option<HashSet<u32>> =
        request.held.as_ref().map(|ids| ids.iter().map(|id| hash(Some(id))).collect());
    // An agent may ask twice about one call, and then holds neither answer yet.
    let is_held = |by: &Shown| {
        (request.call.is_none() || by.id != own.id) && held.as_ref().is_none_or(|held| held.contains(&by.id))
    };
    let hashes: Vec<u32> = lines
        .iter()
        .map(|line| hash((line.text.strip_suffix(b"\n").unwrap_or(line.text), line.may_fold)))
        .collect();
    let runs = conversation.runs(&hashes, is_held)?;
    let gaps: Vec<_> =
        runs.iter().flat_map(|run| gaps_in(run, lines).into_iter().map(move |gap| (gap, run))).collect();
    let id = if gaps.is_empty() { None } else { store(lines, &gaps, archive()) };
    let Some(id) = id else { return conversation.add(own, &hashes).map(|()| None) };
    let (mut text, mut shown, mut at) = (Vec::new(), Vec::new(), 0);
    for (gap, run) in gaps {
        let mark = mark(&lines[gap.clone()], gap.start, run, own, &id);
        text.extend(lines[at..gap.start].iter().flat_map(|line| line.text).chain(mark.as_bytes()));
        shown.extend(hashes[at..gap.start].iter().copied().chain([hash(&mark)]));
        at = gap.end;
    }
    text.extend(lines[at..].iter().flat_map(|line| line.text));
    shown.extend(&hashes[at..]);
    conversation.add(own, &shown).map(|()| Some(text))
}

/// The model may lose the earlier result at any time, so what is folded can be recalled too.
fn store(lines: &[Line], gaps: &[(Range<usize>, &Run)], mut archive: Box<dyn Archive>) -> Option<String> {
    let is_stored = archive.append(&lines.iter().flat_map(|line| line.text).copied().collect::<Vec<_>>());
    let id =
        is_stored.then(|| archive.id().map(String::from)).flatten().filter(|_| archive.overflow().is_none());
    gaps.iter()
        .for_each(|(gap, _)| archive.note_cut(Span { first: gap.start as u64 + 1, last: gap.end as u64 }));
    archive.close();
    id
}

/// The stretches of a run that are worth folding, once the lines that place what is new have been spared.
fn gaps_in(run: &Run, lines: &[Line]) -> Vec<Range<usize>> {
    let Range { start, end } = run.lines;
    let is_short = |at: usize| lines[at].text.len() < LONG_BYTES;
    // The last line leads up to what is new, or is a log's verdict.
    let keeps_last = match lines.get(end) {
        Some(next) => !is_file_heading(next.text),
        None => !pattern!(r"^([-+ ]|\d+[:-])").is_match(lines[end - 1].text),
    };
    let mut spared =
        Vec::from_iter([start].into_iter().chain(keeps_last.then_some(end - 1)).filter(|&at| is_short(at)));
    spared.extend((start..end).filter(|&at| !lines[at].may_fold));
    if keeps_last && end < lines.len() {
        spared.extend(headings(&lines[start..end], lines[end].text).map(|at| start + at));
    }
    spared.sort_unstable();
    let starts = [start].into_iter().chain(spared.iter().map(|at| at + 1));
    let stretches = starts.zip(spared.iter().copied().chain([end])).filter(|(from, to)| from < to);
    let is_worth_it = |gap: &Range<usize>| {
        let bytes: usize = lines[gap.clone()].iter().map(|line| line.text.len()).sum();
        let names: usize = failed_tests(&lines[gap.clone()]).iter().map(|name| name.len() + 2).sum();
        bytes >= names + if gap.len() >= LEAST_LINES { LEAST_BYTES } else { LONG_BYTES }
    };
    stretches.map(|(from, to)| from..to).filter(is_worth_it).collect()
}

fn is_file_heading(text: &[u8]) -> bool {
    pattern!(r"^(diff |\+\+\+ |== )").is_match(text)
}

/// The lines that `last` stands under: its file and hunk, or the line that it is indented from.
fn headings(above: &[Line], last: &[u8]) -> impl Iterator<Item = usize> + use<> {
    let latest = |is_it: &dyn Fn(&[u8]) -> bool| above.iter().rposition(|line| is_it(line.text));
    let indent = |text: &[u8]| text.len() - text.trim_ascii_start().len();
    let is_match = |text: &[u8]| pattern!(r"^(\d+[:-]|--$)").is_match(text.trim_ascii_end());
    let hunk = latest(&|text| text.starts_with(b"@@"));
    let inner = match last {
        _ if is_match(last) => latest(&|text| !is_match(text)),
        [b'+' | b'-' | b' ', ..] if hunk.is_some() => hunk,
        _ => latest(&|text| indent(text) < indent(last) && !text.trim_ascii().is_empty()),
    };
    latest(&is_file_heading).into_iter().chain(inner)
}

fn failed_tests(lines: &[Line]) -> Vec<String> {
    let failure = pattern!(
        r"(?x) ^\s*(?: ---\ FAIL:\ (\S+) | (?:FAILED|FAIL:|ERROR:)\ ([\w./:\[\]-]+)(?:\ \(|\ -\ |$) | test\ (\S+)\ \.\.\.\ FAILED
             | (?:FAIL|●|✗|✕|×|✖|\(fail\)|not\ ok\ \d+\ -)\ +(.+?)(?:\ [(\[]?[\d.]+\ ?m?s[)\]]?)?$ | _+\ (\S+)\ _+$ )"
    );
    let mut names: Vec<String> = Vec::new();
    for found in lines.iter().filter_map(|line| failure.captures(line.text.trim_ascii_end())) {
        let name =
            found.iter().skip(1).flatten().next().map(|name| String::from_utf8_lossy(name.as_bytes()).into());
        names.extend(name.filter(|name| !names.contains(name)));
    }
    names
}

fn mark(folded: &[Line], start: usize, run: &Run, own: Shown, id: &str) -> String {
    let who = match catalog::labels().find(|label| hash(label) == run.by.label) {
        _ if run.by.command == own.command => "this command".into(),
        Some(label) => format!("`{label}`"),
        None => "a command".into(),
    };
    let when = match run.results_ago {
        1 => "in the last shell call".into(),
        calls => format!("{calls} shell calls ago"),
    };
    let failed = failed_tests(folded).join(", ");
    let failed = if failed.is_empty() { failed } else { format!("; failing as before: {failed}") };
    let (from, count) = (start + 1, folded.len());
    let lines = crate::text::table::counted(count as u64, "line");
    format!("[+{lines} as {who} showed {when}{failed}: rtk recall {id} --from {from} --lines {count}]\n")
}
