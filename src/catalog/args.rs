//! Reads a call's arguments as its tool would, as far as the catalog tells.

use std::ffi::OsString;

use super::Tool;

/// A word that is neither an option nor an option's value.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    /// Its place among the arguments.
    pub index: usize,
    pub text: &'a [u8],
}

#[derive(Debug, Default)]
pub struct Arguments<'a> {
    pub operands: Vec<Operand<'a>>,
    options: Vec<Given<'a>>,
}

#[derive(Debug)]
struct Given<'a> {
    /// With its dashes, and alone: `-rn` gives `-r` and `-n`.
    name: Vec<u8>,
    /// What is attached to the option, or else the next word.
    value: &'a [u8],
}

impl<'a> Arguments<'a> {
    /// Words after `--` still count as options here: they often go to another program, and taking one
    /// for a raw flag only costs savings.
    pub fn read(tool: &Tool, args: &'a [OsString]) -> Self {
        let mut read = Self::default();
        let mut words = args.iter().map(|word| word.as_encoded_bytes()).enumerate().peekable();
        while let Some((index, word)) = words.next() {
            let next = words.peek().map_or(&[][..], |(_, next)| next);
            let mut value_follows = false;
            if word == b"--" || (index == 0 && word.starts_with(b"+")) {
                // `+nightly` chooses a toolchain.
            } else if word.len() < 2 || word[0] != b'-' {
                read.operands.push(Operand { index, text: word });
            } else if word[1] == b'-' || tool.single_dash_options || read.takes_value(tool, word) {
                let (name, attached) = split_at_equals(word);
                value_follows = attached.is_none() && read.takes_value(tool, name);
                read.options.push(Given { name: name.to_vec(), value: attached.unwrap_or(next) });
            } else {
                let (whole, attached) = split_at_equals(word);
                read.options.push(Given { name: whole.to_vec(), value: attached.unwrap_or(next) });
                for at in 1..whole.len() {
                    let (name, rest) = (vec![b'-', word[at]], &word[at + 1..]);
                    let ends_bundle = read.takes_value(tool, &name);
                    let value = if rest.is_empty() { next } else { rest.strip_prefix(b"=").unwrap_or(rest) };
                    read.options.push(Given { name, value });
                    if ends_bundle {
                        value_follows = rest.is_empty();
                        break;
                    }
                }
            }
            if value_follows {
                words.next();
            }
        }
        read
    }

    fn takes_value(&self, tool: &Tool, name: &[u8]) -> bool {
        tool.value_options.iter().any(|entry| {
            let (subcommand, option) = entry.rsplit_once(' ').unwrap_or(("", entry));
            option.as_bytes() == name && self.starts_with(subcommand)
        })
    }

    /// Whether the operands begin with the words of `subcommand`.
    pub fn starts_with(&self, subcommand: &str) -> bool {
        let mut operands = self.operands.iter();
        subcommand.split_whitespace().all(|word| operands.next().is_some_and(|it| it.text == word.as_bytes()))
    }

    pub fn values_of(&self, flags: &[&str]) -> Vec<&'a [u8]> {
        let is_named = |given: &&Given| flags.iter().any(|flag| flag.as_bytes() == given.name);
        self.options.iter().filter(is_named).map(|given| given.value).collect()
    }

    /// Whether one of `flags` is given. `-o=json` also asks for that value, and `*` ends a prefix.
    pub fn has_any(&self, flags: &[&str]) -> bool {
        flags.iter().any(|flag| {
            let (name, value) = split_at_equals(flag.as_bytes());
            self.options.iter().any(|given| {
                (fits(name, &given.name) || abbreviates(&given.name, name))
                    && value.is_none_or(|value| fits(value, given.value))
            })
        })
    }
}

fn split_at_equals(word: &[u8]) -> (&[u8], Option<&[u8]>) {
    memchr::memchr(b'=', word).map_or((word, None), |at| (&word[..at], Some(&word[at + 1..])))
}

fn fits(pattern: &[u8], text: &[u8]) -> bool {
    pattern.strip_suffix(b"*").map_or(pattern == text, |prefix| text.starts_with(prefix))
}

/// GNU tools and git take `--porc` for `--porcelain`. `--watch` does not stand for `--watch-dir`.
fn abbreviates(given: &[u8], name: &[u8]) -> bool {
    given.len() >= 5
        && given.starts_with(b"--")
        && name.strip_prefix(given).is_some_and(|rest| !rest.starts_with(b"-"))
}
