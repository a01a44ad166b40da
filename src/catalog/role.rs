//! What a call prints, and what it does to the lines that a pipe brings it.

use std::ffi::OsString;

use super::{Grammar, Meaning, ROLES};
use crate::Call;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Prints files, or its input, as they are.
    Copies,
    /// Prints its input as it is, whatever its operands.
    Tees,
    /// Prints some lines in a row.
    Window,
    /// Puts a number before each line.
    Numbers,
    /// Prints lines or parts of them, perhaps changed.
    Edits,
    /// Prints the lines that match.
    Picks,
    /// Prints a file's text, whatever it is fed.
    File,
    /// Prints the fields that it was asked for, in a layout of its own.
    Formats,
    Echo,
    /// Prints nothing but errors.
    Quiet,
    /// Runs a command in the container that its first operand names.
    Contains,
    /// Runs its words as a script on the machine that its first operand names.
    Remote,
    Other,
}

/// Its role, and the places among its arguments of the operands that follow its subcommand.
pub fn role(call: &Call) -> (Role, Vec<usize>) {
    let name = call.tool().to_string_lossy();
    let name = super::usual_name(&name);
    let forms = ROLES.iter().filter(|(form, _)| form.split(' ').next() == Some(name));
    let words = Vec::from_iter(call.args.iter().map(|word: &OsString| word.to_string_lossy().into_owned()));
    let meaning = Meaning::of(Grammar::of(name), &words);
    let places = Vec::from_iter(
        meaning.operands.iter().filter(|it| !it.is_likely_value).flat_map(|it| &it.args).copied(),
    );
    let fitting = forms.filter_map(|&(form, role)| {
        let mut operands = &places[..];
        for wanted in form.split(' ').skip(1) {
            if wanted.starts_with('-') {
                meaning.flags.iter().find(|flag| flag.spelled == wanted || flag.name == wanted)?;
            } else if let Some(part) = wanted.strip_prefix('*') {
                operands.iter().find(|&&at| words[at].contains(part.trim_end_matches('*')))?;
            } else {
                operands = operands.split_first().filter(|&(&at, _)| words[at] == wanted)?.1;
            }
        }
        Some((form.len(), role, operands))
    });
    fitting
        .max_by_key(|(length, ..)| *length)
        .map_or((Role::Other, Vec::new()), |(_, role, operands)| (role, operands.to_vec()))
}
