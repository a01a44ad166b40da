//! The one reader of options.

use super::grammar::{Grammar, Known, Scopes, Takes};
use super::meaning::{Flag, Meaning, Operand};

/// Each unknown option before a subcommand adds one.
const MOST_READINGS: usize = 8;

impl Meaning {
    /// The likeliest reading.
    pub fn of(grammar: Grammar, args: &[String]) -> Self {
        Reader::read(grammar, args, 0, usize::MAX).meaning
    }

    /// The likeliest reading, then those in which a subcommand's name is an unknown option's value, as
    /// in `npm --new x publish`. Each ends after `operands` operands.
    pub fn readings(grammar: Grammar, args: &[String], operands: usize) -> Vec<Self> {
        let mut readings = Vec::new();
        for values in (0..MOST_READINGS - 1).chain([usize::MAX]) {
            let reader = Reader::read(grammar, args, values, operands);
            readings.push(reader.meaning);
            if !reader.has_guessed {
                break;
            }
        }
        readings
    }
}

struct Reader<'a> {
    meaning: Meaning,
    /// A word after an unknown option was taken for the subcommand that it names.
    has_guessed: bool,
    /// How many such words are still to be taken for values instead.
    values: usize,
    grammar: Grammar<'a>,
    args: &'a [String],
    next: usize,
    /// The subcommand so far, and its places among the operands.
    subcommand: String,
    places: Vec<usize>,
    /// The next operand belongs to the subcommand.
    is_group: bool,
    scopes: Scopes,
    /// The option just read, if the next word may be its value.
    unknown: Option<(String, Takes)>,
}

impl<'a> Reader<'a> {
    fn read(grammar: Grammar<'a>, args: &'a [String], values: usize, mut operands: usize) -> Self {
        let mut reader = Self {
            meaning: Meaning::default(),
            has_guessed: false,
            values,
            grammar,
            args,
            next: 0,
            subcommand: String::new(),
            places: Vec::new(),
            is_group: grammar.has_subcommands(),
            scopes: grammar.scopes(""),
            unknown: None,
        };
        for word in grammar.implicit.split_whitespace() {
            reader.operand(Operand::implied(word));
        }
        while let Some(word) = args.get(reader.next).filter(|_| operands > 0) {
            reader.next += 1;
            let (after_unknown, takes) = reader.unknown.take().unzip();
            match if reader.meaning.has_separator { &[] } else { word.as_bytes() } {
                b"--" => reader.meaning.has_separator = true,
                // `cargo +nightly`
                [b'+', ..] if reader.next == 1 && reader.scopes.option("+").is_some() => {}
                [b'-', b'-', ..] => reader.long(word),
                [b'-', _, ..] if grammar.syntax.single_dash => reader.long(word),
                [b'-', _, ..] => reader.bundle(word),
                _ => {
                    // `env` takes any number of assignments before its command.
                    operands -= usize::from(after_unknown.is_none() && !word.contains('='));
                    let (args, is_likely_value) = (vec![reader.next - 1], takes == Some(Takes::LikelyValue));
                    reader.operand(Operand { text: word.clone(), args, after_unknown, is_likely_value });
                }
            }
        }
        reader.meaning.depth = reader.places.len();
        reader
    }

    fn operand(&mut self, mut operand: Operand) {
        if !self.is_group || operand.is_likely_value {
            return self.meaning.operands.push(operand);
        }
        let spelled = format!("{} {}", self.subcommand, operand.text);
        let usual = self.grammar.subcommand(spelled.trim_start());
        if !operand.is_sure() {
            if usual.is_none() || self.values > 0 {
                self.values -= usize::from(usual.is_some());
                return self.meaning.operands.push(operand);
            }
            (operand.after_unknown, self.has_guessed) = (None, true);
        }
        let operands = &mut self.meaning.operands;
        self.places.push(operands.len());
        operands.push(operand);
        self.subcommand = usual.unwrap_or(spelled.trim_start()).into();
        if let Some(usual) = usual {
            // `docker container rm` is `docker rm`.
            while usual.split(' ').count() < self.places.len() {
                let merged = self.places.pop().map(|place| operands.remove(place).args);
                operands[self.places[0]].args.extend(merged.into_iter().flatten());
            }
            self.places.iter().zip(usual.split(' ')).for_each(|(&at, text)| operands[at].text = text.into());
        }
        self.is_group = self.grammar.is_group(&self.subcommand);
        self.scopes = self.grammar.scopes(&self.subcommand);
        self.name_earlier_options();
    }

    /// Many tools take a subcommand's options before it too: `kubectl -f a.yaml delete`.
    fn name_earlier_options(&mut self) {
        let Meaning { flags, operands, .. } = &mut self.meaning;
        for flag in flags.iter_mut().filter(|flag| flag.name == flag.spelled && flag.value.is_none()) {
            if let Some(known) = self.scopes.option(&flag.spelled) {
                flag.name = known.names[0].into();
                let value = operands.iter_mut().find(|operand| operand.args == [flag.args.end]);
                value.into_iter().flat_map(|it| &mut it.after_unknown).for_each(|it| *it = flag.name.clone());
            }
        }
    }

    fn long(&mut self, word: &str) {
        let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let is_doubled = self.grammar.syntax.single_dash && name.starts_with("--");
        let name = if is_doubled && self.scopes.option(name).is_none() { &name[1..] } else { name };
        let known = self.scopes.option(name);
        if known.is_some() || !self.grammar.syntax.abbreviates_options {
            return self.push(name, known, value, None);
        }
        let first = self.meaning.flags.len();
        self.push(name, Some(self.scopes.completions(name)), value, None);
        self.meaning.flags[first..].iter_mut().for_each(|flag| flag.may_be_abbreviated = true);
    }

    fn bundle(&mut self, word: &str) {
        // `-pl` and `-no-color` are no bundles of letters, unless the latter starts with a known option.
        let (whole, first) =
            (word.split('=').next().unwrap_or(word), String::from_iter(word.chars().take(2)));
        let is_spelled_out =
            whole[1..].trim_end_matches('-').contains('-') && self.scopes.option(&first).is_none();
        if is_spelled_out || whole != first && self.scopes.option(whole).is_some() {
            return self.long(word);
        }
        for (at, letter) in word.char_indices().skip(1) {
            let (name, rest) = (format!("-{letter}"), &word[at + letter.len_utf8()..]);
            let known = self.scopes.option(&name);
            let takes = known.as_ref().map_or(Takes::Unknown, |known| known.takes);
            let ends = rest.is_empty()
                || rest.starts_with('=')
                || matches!(takes, Takes::Value | Takes::AttachedValue | Takes::LastValue);
            let letter = Some(letter).filter(|_| at > 1 || !ends);
            if ends {
                let value = (!rest.is_empty()).then(|| rest.strip_prefix('=').unwrap_or(rest));
                return self.push(&name, known, value, letter);
            }
            // Later letters are surely part of a value, and each would copy the rest of a long word.
            let possible_value = (at < 8 && takes != Takes::Nothing).then(|| rest.to_owned());
            let flag =
                Flag { possible_value, args: self.next - 1..self.next, letter, ..Flag::implied(&name) };
            self.add(flag, known.map(|known| known.names).unwrap_or_default());
        }
    }

    fn push(&mut self, spelled: &str, known: Option<Known>, attached: Option<&str>, letter: Option<char>) {
        let Known { names, takes } = known.unwrap_or(Known { names: Vec::new(), takes: Takes::Unknown });
        let (start, following) = (self.next - 1, self.args.get(self.next).filter(|_| attached.is_none()));
        let mut flag = Flag { value: attached.map(str::to_owned), letter, ..Flag::implied(spelled) };
        let is_switch = spelled.starts_with("--no-") || spelled[1..].bytes().all(|it| it.is_ascii_digit());
        // npm and others take the next word for a switch's value, if it is one of these.
        let is_truth = following.is_some_and(|word| word == "true" || word == "false");
        if matches!(takes, Takes::Value | Takes::LastValue) && following.is_some() {
            flag.value = following.cloned();
            self.next += 1;
        } else if is_truth || takes == Takes::LikelyValue || takes == Takes::Unknown && !is_switch {
            flag.possible_value = following.filter(|word| *word == "-" || !word.starts_with('-')).cloned();
            let name = names.last().copied().unwrap_or(spelled);
            self.unknown = flag.possible_value.as_ref().map(|_| (name.into(), takes));
        }
        self.add(Flag { args: start..self.next, ..flag }, names);
        if takes == Takes::LastValue {
            (self.scopes, self.is_group) = (Scopes::default(), false);
        }
    }

    /// Adds the option under each of its names.
    fn add(&mut self, flag: Flag, names: Vec<&str>) {
        // `git -C x commit` has not the option of `git commit -C x`, nor `python -c` that of `python a.py -c`.
        let is_own = self.grammar.syntax.own_options_first && self.places.is_empty();
        for &name in &names {
            let name = if is_own { format!("{} {name}", self.grammar.tool) } else { name.into() };
            let spelled = if is_own { name.clone() } else { flag.spelled.clone() };
            self.meaning.flags.push(Flag { name, spelled, ..flag.clone() });
        }
        self.meaning.flags.extend(names.is_empty().then_some(flag));
    }
}
