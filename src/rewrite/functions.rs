//! Shell functions that the text does not show. `rtk make` would skip one that is called `make`.

use std::env;
use std::path::Path;
use std::sync::LazyLock;

use crate::bash::{self, Simple, Word};
use crate::call::tool_of;
use crate::{files, paths};

/// Agents load these into their tool shell.
const PROFILES: [&str; 6] = [".bashrc", ".bash_profile", ".bash_aliases", ".profile", ".zshrc", ".zshenv"];
const DEEPEST: usize = 3;

/// What the files that were sourced so far define.
#[derive(Default)]
pub struct Sourced {
    names: Vec<String>,
    /// One could not be read, so any name may be a function.
    is_unknown: bool,
}

impl Sourced {
    /// `folder` is `None` where the text may have moved away from it.
    pub fn follow(&mut self, command: &Simple, text: &str, folder: Option<&Path>) {
        // An earlier command that names the file may write it.
        let is_named_before =
            |file: &Word| text.get(..file.span.start).is_some_and(|it| it.contains(tool_of(&file.text)));
        let is_source = command.words.iter().take(2).any(|word| word.text == "source" || word.text == ".");
        let folder = folder.filter(|_| is_source && !command.words.iter().skip(1).any(is_named_before));
        self.is_unknown |= self.read(command, folder, 0).is_none();
    }

    fn read(&mut self, command: &Simple, folder: Option<&Path>, depth: usize) -> Option<()> {
        let mut words = command.words.iter().skip_while(|word| ["builtin", "command"].contains(&&*word.text));
        match words.next().map(|word| word.text.as_str()) {
            Some("source" | ".") if depth < DEEPEST => {
                let word = words.next()?;
                let file =
                    paths::in_home(&word.text).or_else(|| word.literal.then(|| word.text.clone().into()))?;
                let script = bash::parse(&files::decode(&files::read(&folder?.join(file)).ok()??)).ok()?;
                self.names.extend(script.functions);
                script.commands.iter().try_for_each(|command| self.read(command, folder, depth + 1))
            }
            Some("source" | ".") => None,
            Some("eval") => words.all(|word| word.literal).then_some(()),
            _ => Some(()),
        }
    }

    pub fn may_define(&self, name: &str) -> bool {
        !name.contains('/') && (self.is_unknown || self.names.iter().any(|defined| defined == name))
    }
}

/// Whether the user's environment or profile has a function of this name.
pub fn is_users(name: &str) -> bool {
    let defines = |line: &str| {
        let (line, has_keyword) =
            line.trim_start().strip_prefix("function ").map_or((line, false), |rest| (rest, true));
        line.trim_start().strip_prefix(name).is_some_and(|rest| {
            rest.trim_start().starts_with("()")
                || has_keyword && (rest.is_empty() || rest.starts_with([' ', '{']))
        })
    };
    static TEXTS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
        PROFILES.iter().filter_map(|file| files::read(&paths::home()?.join(file)).ok()?).collect()
    });
    env::var_os(format!("BASH_FUNC_{name}%%")).is_some()
        || TEXTS.iter().any(|text| String::from_utf8_lossy(text).lines().any(defines))
}
