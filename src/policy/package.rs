//! The scripts of a `package.json`. They find `node_modules/.bin` ahead of the links, so no link sees those tools.

use std::path::Path;

use crate::call::{quote, tool_of};
use crate::catalog::{self, Grammar, Meaning};
use crate::files;

/// The texts that this call runs from the package around `folder`.
pub fn scripts(words: &[String], folder: &Path) -> Vec<String> {
    let grammar = Grammar::of(tool_of(&words[0]));
    let Some(runner) = catalog::known(grammar.tool).filter(|it| !it.other_package.is_empty()) else {
        return Vec::new();
    };
    let meaning = Meaning::of(grammar, &words[1..]);
    let is_script = |name: &str| {
        let in_full = format!("run {name}");
        grammar.subcommand(&in_full).is_some()
            || grammar.syntax.implies.lines().any(|line| line.ends_with(&in_full))
            || !grammar.syntax.default_subcommand.is_empty() && grammar.subcommand(name).is_none()
    };
    let name = match Vec::from_iter(meaning.sure_operands().take(2))[..] {
        _ if runner.other_package.iter().any(|option| meaning.has(option)) => return Vec::new(),
        [run, name] if run.text == "run" => name,
        [name, ..] if is_script(&name.text) => name,
        _ => return Vec::new(),
    };
    let file = folder.ancestors().map(|folder| folder.join("package.json")).find(|file| file.exists());
    let package = file.and_then(|file| files::read_json(&file).ok()).unwrap_or_default();
    let args = name.args.last().map_or(&[][..], |at| &words[at + 2..]).iter().filter(|arg| *arg != "--");
    let args = String::from_iter(args.map(|arg| format!(" {}", quote(arg))));
    let text = |(stage, args): (&str, &str)| {
        Some(format!("{}{args}", package["scripts"][format!("{stage}{}", name.text)].as_str()?))
    };
    [("pre", ""), ("", &args), ("post", "")].into_iter().filter_map(text).collect()
}
