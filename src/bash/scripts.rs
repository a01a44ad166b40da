//! Commands that run one of their arguments as a shell script on this machine.

use std::ops::Range;

use super::wrappers::{after_options, after_subcommand, tool_of};

pub fn is_shell(tool: &str) -> bool {
    ["sh", "bash", "zsh", "dash", "ksh", "ash", "mksh"].contains(&tool)
}

pub struct InnerScript {
    /// Joined with spaces, these words are the script.
    pub words: Range<usize>,
    /// The script runs with the caller's PATH and output.
    pub is_transparent: bool,
}

pub fn inner(words: &[String]) -> Option<InnerScript> {
    let value_of = |options: &[&str]| {
        words.iter().position(|word| options.contains(&word.as_str())).map(|index| index + 1..index + 2)
    };
    let from = |start| start..words.len();
    let range = match tool_of(words.first()?) {
        shell if is_shell(shell) => {
            let (letters, operand) = shell_options(words);
            let is_transparent = !letters.contains(['l', 'i', 'r']);
            return (letters.contains('c') && operand < words.len())
                .then_some(InnerScript { words: operand..operand + 1, is_transparent });
        }
        "eval" => from(after_options(words, 1, "")),
        "trap" => Some(after_options(words, 1, "")).map(|index| index..index + 1)?,
        "watch" => from(after_options(words, 1, "-n --interval")),
        "env" => from(
            value_of(&["-S", "--split-string"])
                .filter(|value| value.start <= after_options(words, 1, "-u -C"))?
                .start,
        ),
        "su" | "flock" => value_of(&["-c", "--command"])?,
        "npx" => value_of(&["-c", "--call"])
            .filter(|value| value.start <= after_options(words, 1, "-p --package"))?,
        "git" if after_subcommand(words, "rebase", "-C -c").is_some() => value_of(&["-x", "--exec"])?,
        "git" => from(after_options(words, after_subcommand(words, "submodule foreach", "-C -c")?, "")),
        "rtk" if words.get(1)? == "run" && words.get(2)? == "-c" => 3..4,
        "rtk" if ["bypass", "proxy", "err", "test", "summary"].contains(&words.get(1)?.as_str()) => {
            Some(from(2)).filter(|script| script.len() == 1 && words[2].contains(' '))?
        }
        _ => return None,
    };
    (!range.is_empty() && range.end <= words.len())
        .then_some(InnerScript { words: range, is_transparent: false })
}

/// Whether this is a shell that takes its script from stdin.
pub fn reads_script(words: &[String]) -> bool {
    words.first().is_some_and(|program| is_shell(tool_of(program))) && {
        let (letters, operand) = shell_options(words);
        !letters.contains('c') && (letters.contains('s') || operand >= words.len())
    }
}

/// A shell's one-letter options, and the index of its first operand.
fn shell_options(words: &[String]) -> (String, usize) {
    let (mut letters, mut index) = (String::new(), 1);
    while let Some(word) = words.get(index).filter(|word| word.starts_with(['-', '+'])) {
        index += 1;
        match word.as_str() {
            "--" | "-" => break,
            "--login" => letters.push('l'),
            "--rcfile" | "--init-file" => index += 1,
            long if long.starts_with("--") => {}
            bundle => {
                letters.push_str(&bundle[1..]);
                index += bundle.matches(['o', 'O']).count();
            }
        }
    }
    (letters, index)
}
