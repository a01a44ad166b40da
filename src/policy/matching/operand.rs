//! When a word of a rule and a word of a call name the same thing.

use std::path::{Component, Path, PathBuf};

use wildmatch::WildMatchPattern;

use crate::catalog::Grammar;
use crate::paths;

/// `*` stands for any run of characters.
pub fn glob(pattern: &str, text: &str) -> bool {
    if pattern.contains('*') {
        WildMatchPattern::<'*', '\0'>::new(pattern).matches(text)
    } else {
        pattern == text
    }
}

/// As `glob`, and `push:*` covers a bare `push`, as it does in Claude's rules.
pub fn is_named(pattern: &str, word: &str) -> bool {
    glob(pattern, word) || pattern.strip_suffix(":*") == Some(word)
}

/// Compares as text, and as paths without asking the file system: `./build/` is `build`.
pub fn same(pattern: &str, word: &str, folder: &Path) -> bool {
    if pattern.strip_suffix(":*").is_some_and(|bare| !bare.is_empty() && same(bare, word, folder)) {
        return true;
    }
    let is_rooted = pattern.starts_with('/') || pattern == "~" || pattern.starts_with("~/");
    let is_path = |text: &str| text.contains('/') || text == ".";
    !is_rooted && glob(pattern, word)
        || (is_rooted || is_path(pattern) || is_path(word))
            && !word.is_empty()
            && same_path(&absolute(pattern, folder), &absolute(word, folder))
}

/// Gradle runs `publish` in every project, `:lib:publish` among them, and takes `pTS` for `publishToSonatype`.
pub fn is_task(pattern: &str, word: &str) -> bool {
    let [(wanted_in, wanted), (given_in, given)] = [pattern, word].map(|task| {
        task.rsplit_once(':')
            .map_or((None, task), |(project, name)| (Some(project.trim_start_matches(':')), name))
    });
    let humps = |name: &str| name.matches(char::is_uppercase).count();
    let spread =
        String::from_iter(given.chars().flat_map(|c| c.is_uppercase().then_some('*').into_iter().chain([c])));
    // A task of that very name, as `check` is, outranks `checkstyle`.
    let is_short = !given.is_empty()
        && humps(given) == humps(wanted)
        && Grammar::of("gradle").subcommand(given).is_none();
    wanted_in.zip(given_in).is_none_or(|(wanted, given)| glob(wanted, given))
        && (glob(wanted, given) || is_short && !wanted.contains('*') && glob(&format!("{spread}*"), wanted))
}

/// Whether the word is the folder whose content the pattern names: to remove `a` is to remove `a/*`.
pub fn is_folder_of(pattern: &str, word: &str, folder: &Path) -> bool {
    let parent = pattern.trim_end_matches('*');
    parent != pattern && parent.ends_with('/') && !parent.contains('*') && same(parent, word, folder)
}

/// In a path `*` stays within one name. `**` is any number of names, and at the end at least one.
fn same_path(pattern: &Path, path: &Path) -> bool {
    let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
    let mut wanted = pattern.iter().map(|name| name.to_string_lossy()).peekable();
    // How many names the pattern so far may stand for, in rising order.
    let mut counts = vec![0];
    while let Some((part, &fewest)) = wanted.next().zip(counts.first()) {
        counts = if part == "**" {
            (fewest + usize::from(wanted.peek().is_none())..=names.len()).collect()
        } else {
            let fits = |count: &usize| names.get(*count).is_some_and(|name| glob(&part, name));
            counts.into_iter().filter(fits).map(|count| count + 1).collect()
        };
    }
    counts.contains(&names.len())
}

pub fn absolute(word: &str, folder: &Path) -> PathBuf {
    let mut path = PathBuf::new();
    for component in paths::in_home(word).unwrap_or_else(|| folder.join(word)).components() {
        match component {
            Component::ParentDir => drop(path.pop()),
            other => path.push(other),
        }
    }
    path
}
