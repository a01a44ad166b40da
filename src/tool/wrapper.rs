//! What a tool's own file says about how it reaches a tool of the same name.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::Path;

const LONGEST_SCRIPT: u64 = 64 << 10;
/// Ways to list every file of a name on PATH.
const LISTINGS: &[&str] = &["type -a", "type -pa", "type -Pa", "which -a", "whence -a", "get_exec_path"];
/// On a line with PATH, ways to go through its folders.
const SPLITS: &[&str] =
    &["IFS", "split", "| tr ", "PATH//", " in $PATH", "${PATH%", "${PATH#", "-r -a", "-ra"];

pub enum Wrapper {
    Script(String),
    /// A link to a program of another name, as the shims of mise, volta and ccache are.
    Alias,
    No,
}

fn start(file: &Path, length: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = File::open(file).and_then(|file| file.take(length).read_to_end(&mut bytes));
    bytes
}

impl Wrapper {
    pub fn is_script(file: &Path) -> bool {
        file.metadata().is_ok_and(|file| file.len() < LONGEST_SCRIPT) && start(file, 2) == b"#!"
    }

    pub fn of(file: &Path) -> Self {
        if start(file, 2) == b"#!" {
            return Self::Script(String::from_utf8_lossy(&start(file, LONGEST_SCRIPT)).into());
        }
        let real = file.canonicalize().unwrap_or_default();
        let [name, real_name] =
            [file, &real].map(|path| path.file_name().unwrap_or_default().to_string_lossy());
        if real_name.contains(&*name) { Self::No } else { Self::Alias }
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        let text = if let Self::Script(text) = self { text } else { "" };
        text.lines().filter(|line| !line.trim_start().starts_with('#'))
    }

    pub fn searches_path(&self) -> bool {
        self.lines().any(|line| {
            let has_any = |parts: &[&str]| parts.iter().any(|part| line.contains(part));
            let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            has_any(LISTINGS) || has_any(SPLITS) && words.any(|word| word == "PATH")
        })
    }

    /// Whether its own call, come back unchanged, is meant for another tool.
    pub fn passes_on(&self, name: &OsStr) -> bool {
        let is_launcher =
            |word: &str| ["exec", "command", "env", "then", "else"].contains(&word) || word.contains('=');
        let mut commands = self.lines().flat_map(|line| line.split([';', '&', '|', '{', '(']));
        let calls_itself = commands.any(|command| {
            let program = command.split_whitespace().find(|word| !is_launcher(word));
            program.is_some_and(|program| program.trim_matches(['"', '\'', ',', '[']) == name)
        });
        !matches!(self, Self::No) && !calls_itself
    }
}
