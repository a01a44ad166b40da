//! Commands that run one of their arguments as a shell script on this machine.

use std::ops::Range;

use crate::call::tool_of;
use crate::catalog::{self, Launched, Passage};

pub struct InnerScript {
    pub text: String,
    /// The arguments that spell it.
    pub args: Range<usize>,
    /// The script runs with the caller's PATH and output.
    pub is_transparent: bool,
}

/// The scripts that this call may run, the likeliest first.
pub fn inner(program: &str, args: &[String]) -> Vec<InnerScript> {
    if catalog::is_posix_shell(tool_of(program)) {
        let (letters, at) = shell_options(args);
        let is_transparent = !letters.contains(['l', 'i', 'r']);
        let script = args.get(at).filter(|_| letters.contains('c')).cloned();
        return Vec::from_iter(script.map(|text| InnerScript { text, args: at..at + 1, is_transparent }));
    }
    // rtk takes one word with a space for a script.
    let is_script = |it: &Launched| {
        it.launch.is_script() || it.passage == Passage::Rtk && it.args.len() == 1 && it.first.contains(' ')
    };
    let scripts = catalog::launched(program, args).into_iter().filter(is_script).map(|script| {
        let text = [&[script.first], &args[script.args.clone()][1..]].concat().join(" ");
        InnerScript { text, args: script.args, is_transparent: false }
    });
    scripts.collect()
}

/// Whether this is a shell that takes its script from stdin.
pub fn reads_script(program: &str, args: &[String]) -> bool {
    catalog::is_posix_shell(tool_of(program)) && {
        let (letters, operand) = shell_options(args);
        !letters.contains('c') && (letters.contains('s') || operand >= args.len())
    }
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
