//! The text of `cmd /c`. No text is invalid, and in doubt a stretch counts as a command.

use super::reader::Reader;
use crate::bash::{Script, Simple, Sink, Unparsed, Word, cmdlets};

const SEPARATORS: &str = "&|()\r\n";

pub fn script(text: &str, depth: usize) -> Result<Script, Unparsed> {
    let (mut reader, mut stdin) = (Reader::new(text, depth), None);
    while reader.peek().is_some() {
        let mut command = Simple { stdin: stdin.take(), ..Simple::default() };
        while let Some(word) = next_word(&mut reader, SEPARATORS) {
            match word.raw.strip_suffix('>').map(|stream| stream.trim_end_matches('>')) {
                Some(_) if reader.eat("&1") || reader.eat("&2") => {}
                Some(stream) => {
                    next_word(&mut reader, SEPARATORS);
                    *(if stream == "2" { &mut command.stderr } else { &mut command.stdout }) = Sink::File;
                }
                None => command.words.push(word),
            }
        }
        if !reader.eat("||") && reader.advance() == Some('|') {
            reader.pipes += 1;
            (command.stdout, stdin) = (Sink::Pipe(reader.pipes), Some(reader.pipes));
        }
        while let length @ 1.. = keyword_length(&command.words) {
            command.words.drain(..length.min(command.words.len()));
        }
        if let Some(name) = command.words.first_mut() {
            name.text = name.text.trim_start_matches('@').into();
            cmdlets::spell_as_usual(&mut command.words);
            reader.script.commands.push(command);
            reader.inner_script(None);
        }
    }
    Ok(reader.finish())
}

/// The words of a command line.
pub fn words(text: &str) -> Vec<Word> {
    let mut reader = Reader::new(text, 0);
    std::iter::from_fn(|| next_word(&mut reader, "")).collect()
}

/// A redirection's sign is a word of its own, with its stream's number.
fn next_word(reader: &mut Reader, separators: &str) -> Option<Word> {
    reader.take_while(|c| c.is_whitespace() && !separators.contains(c));
    let (start, mut text, mut is_quoted) = (reader.at, String::new(), false);
    if reader.at_redirection() {
        reader.advance();
        reader.take_while(|c| c == '>');
    } else {
        let ends = |c: char| c.is_whitespace() || c == '>' || separators.contains(c);
        while let Some(c) = reader.peek().filter(|&c| is_quoted || !ends(c)) {
            reader.advance();
            match c {
                '"' => is_quoted = !is_quoted,
                '^' if !is_quoted => text.extend(reader.advance()),
                c => text.push(c),
            }
        }
    }
    let raw = &reader.text[start..reader.at];
    (!raw.is_empty()).then(|| Word { literal: !text.contains('%'), text, raw: raw.into(), span: 0..0 })
}

/// How many of the first words only lead up to a command.
fn keyword_length(words: &[Word]) -> usize {
    let word = |at: usize| words.get(at).map_or(String::new(), |word| word.text.to_lowercase());
    let count = |is_part: fn(&str) -> bool| 1 + (1..words.len()).take_while(|&at| is_part(&word(at))).count();
    match word(0).trim_start_matches('@') {
        "call" | "do" | "else" => 1,
        "start" => {
            let has_title = words.get(1).is_some_and(|word| word.raw.starts_with('"'));
            let first = 1 + usize::from(has_title);
            first + (first..words.len()).take_while(|&at| word(at).starts_with('/')).count()
        }
        "if" => {
            let at = count(|word| word == "/i" || word == "not");
            match &*word(at) {
                "exist" | "defined" | "errorlevel" => at + 2,
                test if test.contains("==") => at + 1,
                _ => at + 3,
            }
        }
        _ => 0,
    }
}
