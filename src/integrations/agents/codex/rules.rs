//! A hook can neither approve nor prompt, and an allow rule also lifts the sandbox.

use std::path::Path;

use serde_json::Value;

use crate::agent::Agent;
use crate::integrations::host::{Host, Listed, Objection, Pattern, Request, own_path_word, strings};
use crate::{Error, files};

const SYSTEM: &str = "/etc/codex";

pub fn load(request: &Request) -> Box<dyn Host> {
    let mut host = Listed::default();
    let projects = request.cwd.ancestors().map(|folder| folder.join(".codex"));
    let mut folders: Vec<_> =
        Agent::Codex.home().into_iter().chain([SYSTEM.into()]).chain(projects).collect();
    folders.sort();
    folders.dedup();
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        for file in files::with_extension(&folder.join("rules"), "rules") {
            let unclear =
                || Error::new(format!("{}: a `prefix_rule` is not spelled out in literals", file.display()));
            let rules = files::read_text(&file).and_then(|text| prefix_rules(&text).ok_or_else(unclear));
            for (pattern, decision) in host.readable(rules) {
                host.add(Pattern::Words(pattern), objection(&decision));
            }
        }
        // Under this policy, in any profile or project, only read-only commands run unasked.
        let config = files::read_text(&folder.join("config.toml")).unwrap_or_default();
        let is_strict = |line: &str| !line.trim_start().starts_with('#') && line.contains("untrusted");
        host.spares_readers |= config.lines().any(is_strict);
    }
    let required = host.toml(&Path::new(SYSTEM).join("requirements.toml"));
    for rule in required["rules"]["prefix_rules"].as_array().into_iter().flatten() {
        let word = |word: &Value| {
            strings(&word["token"]).chain(strings(&word["any_of"])).map(String::from).collect()
        };
        let pattern = rule["pattern"].as_array().into_iter().flatten().map(word).collect();
        host.add(Pattern::Words(pattern), objection(rule["decision"].as_str().unwrap_or_default()));
    }
    if let Some(launcher) = request.launcher() {
        let policies = launcher.values(&["-a", "--ask-for-approval", "-c", "--config"]);
        host.spares_readers |= policies.iter().any(|policy| policy.contains("untrusted"));
        // Its commands get the PATH of a login shell, which need not be the hook's.
        host.program = Some(own_path_word());
    }
    Box::new(host)
}

fn objection(decision: &str) -> Option<Objection> {
    match decision {
        "forbidden" => Some(Objection::Denies),
        "prompt" => Some(Objection::Asks),
        _ => None,
    }
}

type PrefixRule = (Vec<Vec<String>>, String);

/// The pattern and decision of each `prefix_rule`. The file is Starlark: `None` when it computes a
/// pattern or a decision instead of spelling it out.
fn prefix_rules(source: &str) -> Option<Vec<PrefixRule>> {
    let tokens = tokens(source)?;
    let calls = tokens.split(|token| *token == Token::Name("prefix_rule")).skip(1);
    let rule = |call: &[Token]| {
        let argument = |name| {
            let at = call.windows(2).position(|pair| pair == [Token::Name(name), Token::Mark('=')])?;
            Some(&call[at + 2..])
        };
        let (pattern, rest) = literal(argument("pattern").or(call.get(1..))?)?;
        let decision = argument("decision").map_or(Some("allow".into()), |value| Some(literal(value)?.0))?;
        let words = pattern.as_array()?.iter().map(|word| strings(word).map(String::from).collect());
        matches!(rest.first()?, Token::Mark(',' | ')'))
            .then_some((words.collect(), decision.as_str()?.into()))
    };
    calls.map(rule).collect()
}

#[derive(PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Text(String),
    Mark(char),
}

/// A string or a list of literals, and the tokens after it.
fn literal<'a, 'b>(tokens: &'a [Token<'b>]) -> Option<(Value, &'a [Token<'b>])> {
    let mut rest = match tokens {
        [Token::Text(text), rest @ ..] => return Some((text.as_str().into(), rest)),
        [Token::Mark('['), Token::Mark('['), Token::Mark('['), ..] => return None,
        [Token::Mark('['), rest @ ..] => rest,
        _ => return None,
    };
    let mut items = Vec::new();
    loop {
        rest = match rest {
            [Token::Mark(']'), after @ ..] => return Some((items.into(), after)),
            [Token::Mark(','), after @ ..] => after,
            _ => literal(rest).map(|(item, after)| (items.push(item), after))?.1,
        };
    }
}

fn tokens(mut rest: &str) -> Option<Vec<Token<'_>>> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = if first == '#' {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(quote) =
            ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote))
        {
            let (mut text, mut chars) = (String::new(), rest[quote.len()..].chars());
            while !chars.as_str().starts_with(quote) {
                text.push(chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) })?);
            }
            tokens.push(Token::Text(text));
            rest.len() - chars.as_str().len() + quote.len()
        } else if is_name(first) {
            let length = rest.find(|c| !is_name(c)).unwrap_or(rest.len());
            tokens.push(Token::Name(&rest[..length]));
            length
        } else {
            tokens.extend((!first.is_whitespace()).then_some(Token::Mark(first)));
            first.len_utf8()
        };
        rest = &rest[length..];
    }
    Some(tokens)
}
