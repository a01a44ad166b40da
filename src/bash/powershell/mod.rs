//! PowerShell text as the list of simple commands that bash text gives.
//!
//! It finds every command and where its output goes, and checks no more of the grammar than that needs.
//! A value that a statement prints is listed as a call of `echo` or `write-output` with no text of its own.

pub(super) mod cmd;
mod commands;
mod expressions;
mod reader;
mod statements;
mod strings;

use reader::Reader;

use super::{Script, Unparsed, cmdlets};

pub(super) fn script(text: &str, depth: usize) -> Result<Script, Unparsed> {
    let mut reader = Reader::new(text, depth);
    reader.statements(None)?;
    Ok(reader.finish())
}

/// Whether it has what no bash text would.
pub(super) fn is_plainly(text: &str) -> bool {
    let Ok(script) = super::Dialect::PowerShell.parse(text) else {
        let mut firsts = text.split(['\n', ';', '|', '(', '{']).filter_map(|it| it.split_whitespace().next());
        return !text.contains("<<") && firsts.any(cmdlets::is_plainly_cmdlet);
    };
    let mut own = script.commands.iter().filter(|command| command.runner.is_none());
    own.any(|command| match &command.words[..] {
        [] => true,
        [name, value] if name.raw.is_empty() => value.raw.starts_with('[') && value.raw.contains("]::"),
        [name, file, ..] if name.raw.eq_ignore_ascii_case("type") => file.raw.contains(['.', '\\']),
        [name, ..] => cmdlets::is_plainly_cmdlet(&name.raw) || cmdlets::is_own_alias(&name.raw),
    })
}
