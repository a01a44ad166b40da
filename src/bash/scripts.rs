//! Commands that run one of their arguments as a shell script on this machine.

use std::ops::Range;

use super::Dialect;
use super::runners::{self, Given};
use crate::call::tool_of;
use crate::catalog::{self, Launched, Passage};

pub struct InnerScript {
    pub text: String,
    pub dialect: Dialect,
    /// The arguments that spell it.
    pub args: Range<usize>,
    /// The script runs with the caller's PATH and output.
    pub is_transparent: bool,
}

/// The scripts that this call may run, the likeliest first.
pub fn inner(program: &str, args: &[String]) -> Vec<InnerScript> {
    if let Some(Given::Text(dialect, text)) = runners::given(program, args) {
        return vec![InnerScript { text, dialect, args: 0..args.len(), is_transparent: false }];
    }
    let dialect = Dialect::Bash;
    if catalog::is_posix_shell(tool_of(program)) {
        let (letters, at) = shell_options(args);
        let is_transparent = !letters.contains(['l', 'i', 'r']);
        let script = args.get(at).filter(|_| letters.contains('c')).cloned();
        return Vec::from_iter(script.map(|text| InnerScript {
            text,
            dialect,
            args: at..at + 1,
            is_transparent,
        }));
    }
    // rtk takes one word with a space for a script.
    let is_script = |it: &Launched| {
        it.launch.is_script() || it.passage == Passage::Rtk && it.args.len() == 1 && it.first.contains(' ')
    };
    let scripts = catalog::launched(program, args).into_iter().filter(is_script).map(|script| {
        let text = [&[script.first], &args[script.args.clone()][1..]].concat().join(" ");
        InnerScript { text, dialect, args: script.args, is_transparent: false }
    });
    scripts.collect()
}

/// The language of a shell that takes its script from stdin.
pub fn on_stdin(program: &str, args: &[String]) -> Option<Dialect> {
    if let Some(Given::Input(dialect)) = runners::given(program, args) {
        return Some(dialect);
    }
    let (letters, operand) = catalog::is_posix_shell(tool_of(program)).then(|| shell_options(args))?;
    (!letters.contains('c') && (letters.contains('s') || operand >= args.len())).then_some(Dialect::Bash)
}

/// A shell's one-letter options, and the index of its first operand.
fn shell_options(args: &[String]) -> (String, usize) {
    let (mut letters, mut index) = (String::new(), 0);
    while let Some(word) = args.get(index).filter(|word| word.starts_with(['-', '+'])) {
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
