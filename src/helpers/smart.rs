//! `rtk smart`: what a source file is, uses and defines, in three lines.

use std::path::Path;

use super::input::{self, Pieces};
use super::language::{Comments, Language};
use crate::text::table::counted;
use crate::{Context, Result};

const NAMES_SHOWN: usize = 20;
const NAME_CHARS: usize = 60;

#[derive(Default)]
struct Names {
    shown: Vec<String>,
    more: u64,
}

impl Names {
    fn add(&mut self, name: Option<&[u8]>) {
        let Some(name) = name else { return };
        let name: String = String::from_utf8_lossy(name).chars().take(NAME_CHARS).collect();
        match (self.shown.contains(&name), self.shown.len() < NAMES_SHOWN) {
            (true, _) => {}
            (false, true) => self.shown.push(name),
            (false, false) => self.more += 1,
        }
    }

    fn line(&self, title: &str) -> String {
        match (self.shown.join(", "), self.more) {
            (names, _) if names.is_empty() => names,
            (names, 0) => format!("{title}: {names}\n"),
            (names, more) => format!("{title}: {names} [+{more} more: rtk read -l aggressive]\n"),
        }
    }
}

pub fn describe(path: &Path) -> Result<String> {
    let language = Language::of(path);
    let (mut pieces, mut comments) = (Pieces::new(input::open(path)?), Comments::new(language));
    let (mut uses, mut defines) = (Names::default(), Names::default());
    let (mut lines, mut bytes, mut binary) = (0, 0, false);
    while let Some(piece) = pieces.read().context(input::cannot_read(path))? {
        (lines, bytes) = (piece.line, bytes + piece.bytes.len() as u64);
        binary |= piece.bytes.contains(&0);
        if piece.starts_line && !comments.is_comment(piece.bytes) {
            uses.add(language.imported(piece.bytes));
            defines.add(language.defined(piece.bytes));
        }
    }
    let (name, bytes) = (path.display(), counted(bytes, "byte"));
    if binary {
        return Ok(format!("{name}: binary, {bytes}\n"));
    }
    let defines = defines.line(if language.is_code() { "defines" } else { "headings" });
    Ok(format!(
        "{name}: {}, {}, {bytes}\n{}{defines}",
        language.name,
        counted(lines, "line"),
        uses.line("uses")
    ))
}
