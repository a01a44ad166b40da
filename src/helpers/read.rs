//! `rtk read`: a file, a range of its lines, or its outline. Kept lines keep their bytes.

use std::io::{self, BufWriter, Read, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use super::input::{self, Pieces};
use super::language::{Comments, Language};
use crate::text::table::counted;
use crate::{Context, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Level {
    /// Every line
    #[default]
    None,
    /// No blank lines, and no lines that hold only a comment
    Minimal,
    /// Only imports and the first line of each definition
    Aggressive,
}

#[derive(Clone, Copy, Default)]
pub struct View {
    pub level: Level,
    pub max_lines: Option<u64>,
    pub head: Option<u64>,
    pub tail: Option<u64>,
    pub numbered: bool,
}

enum Fate {
    Shown,
    /// Left out, with a mark in its place.
    Gap,
    /// A comment, counted only at the end.
    Dropped,
}

pub fn show(path: &Path, view: View, out: &mut impl Write) -> Result<()> {
    let failed = input::cannot_read(path);
    if view.level == Level::None && view.max_lines.is_none() && view.tail.is_none() {
        let mut file = input::open(path)?;
        if view.head.is_none() && !view.numbered {
            return io::copy(&mut file, out).map(drop).context(format!("cannot copy `{}`", path.display()));
        }
        let range = 1..=view.head.unwrap_or(u64::MAX);
        return write_lines(file, range, view.numbered, |_| Fate::Shown, out).map(drop).context(failed);
    }
    let mut source = input::open_rereadable(path)?;
    let language = Language::of(path);
    let mut range = 1..=view.head.unwrap_or(u64::MAX);
    if let Some(tail) = view.tail {
        let lines = count(&mut *source, &range, |_| true).context(&failed)?;
        range = lines.saturating_sub(tail) + 1..=lines;
    }
    let outline = match (view.level, view.max_lines) {
        (Level::None | Level::Minimal, None) => 0,
        _ => count(&mut *source, &range, |line| language.in_outline(line)).context(&failed)?,
    };
    let max_lines = view.max_lines.unwrap_or(u64::MAX);
    // The outline has first claim on the lines allowed, and the start of the file gets the rest.
    let only_outline = view.level == Level::Aggressive && outline > 0;
    let mut room = [max_lines, if only_outline { 0 } else { max_lines.saturating_sub(outline) }];
    let mut comments = Comments::new(language);
    if view.level == Level::Minimal && *range.start() > 1 {
        // The range may begin inside a string.
        count(&mut *source, &(1..=range.start() - 1), |line| comments.is_comment(line)).context(&failed)?;
    }
    let fate = |line: &[u8]| {
        let room = &mut room[usize::from(outline == 0 || !language.in_outline(line))];
        if view.level == Level::Minimal && comments.is_comment(line) && view.max_lines.is_none() {
            Fate::Dropped
        } else if *room == 0 {
            Fate::Gap
        } else {
            *room -= 1;
            Fate::Shown
        }
    };
    let cuts = view.level != Level::None || view.max_lines.is_some();
    let way_back =
        if cuts { input::way_back(path, "rtk read", &mut *source).context(&failed)? } else { None };
    let Some(command) = way_back else {
        return write_lines(source, range, view.numbered, |_| Fate::Shown, out).map(drop).context(failed);
    };
    let left_out = write_lines(source, range, view.numbered, fate, out).context(failed)?;
    if left_out > 0 {
        let noun = if view.level == Level::Minimal && view.max_lines.is_none() {
            "comment or blank line"
        } else {
            "line"
        };
        writeln!(out, "[{} left out: {command}]", counted(left_out, noun))?;
    }
    Ok(())
}

fn count(
    source: &mut dyn input::Rereadable,
    range: &RangeInclusive<u64>,
    mut counts: impl FnMut(&[u8]) -> bool,
) -> io::Result<u64> {
    let (mut pieces, mut total) = (Pieces::new(&mut *source), 0);
    while let Some(piece) = pieces.read()?.filter(|piece| piece.line <= *range.end()) {
        total += u64::from(piece.starts_line && range.contains(&piece.line) && counts(piece.bytes));
    }
    source.rewind().map(|()| total)
}

/// Gives the number of lines in `range` that were not shown.
fn write_lines(
    source: impl Read,
    range: RangeInclusive<u64>,
    numbered: bool,
    mut fate: impl FnMut(&[u8]) -> Fate,
    out: &mut impl Write,
) -> io::Result<u64> {
    let (mut pieces, mut out) = (Pieces::new(source), BufWriter::new(out));
    let (mut gap, mut left_out, mut shown, mut line_is_open) = (None, 0, false, false);
    let mut done = range.is_empty();
    while !done && let Some(piece) = pieces.read()? {
        if piece.starts_line && range.contains(&piece.line) {
            let fate = fate(piece.bytes);
            shown = matches!(fate, Fate::Shown);
            left_out += u64::from(!shown);
            match fate {
                Fate::Shown => mark(gap.take(), &mut out)?,
                Fate::Gap => gap = Some((gap.map_or(piece.line, |(first, _)| first), piece.line)),
                Fate::Dropped => {}
            }
            if shown && numbered {
                write!(out, "{} │ ", piece.line)?;
            }
        }
        if shown {
            out.write_all(piece.bytes)?;
            line_is_open = !piece.bytes.ends_with(b"\n");
        }
        if piece.last_for_now {
            out.flush()?;
        }
        done = piece.line == *range.end() && piece.bytes.ends_with(b"\n");
    }
    if left_out > 0 && line_is_open {
        writeln!(out)?;
    }
    mark(gap, &mut out)?;
    out.flush().map(|()| left_out)
}

fn mark(gap: Option<(u64, u64)>, out: &mut impl Write) -> io::Result<()> {
    match gap {
        Some((first, last)) if first == last => writeln!(out, "[... line {first}]"),
        Some((first, last)) => writeln!(out, "[... lines {first}-{last}]"),
        None => Ok(()),
    }
}
