//! What a call does besides what it spells out.

use super::operand::glob;
use crate::catalog::{Flag, Grammar, Meaning, Operand, Operands, look_up};

/// The call with its subcommand as it was typed: a rule may name `docker image`, though `docker image rm`
/// is read as `docker rmi`.
pub fn as_typed(call: &Meaning, args: &[String]) -> Option<Meaning> {
    let at = call.operands.iter().position(|operand| operand.args.len() > 1)?;
    let parts = &call.operands[at].args;
    let mut typed = Meaning { depth: call.depth + parts.len() - 1, ..call.clone() };
    let part = |&index: &usize| Operand { args: vec![index], ..Operand::implied(&args[index]) };
    typed.operands.splice(at..=at, parts.iter().map(part));
    Some(typed)
}

/// Another spelling of a call or a rule, where the tool has a usual one.
pub fn usual(grammar: Grammar, call: &Meaning) -> Option<Meaning> {
    let (syntax, first) = (grammar.syntax, call.subcommand().or(call.operands.last())?);
    let mut usual = call.clone();
    if !syntax.default_subcommand.is_empty() && grammar.subcommand(&first.text).is_none() {
        usual.operands.insert(0, Operand::implied(syntax.default_subcommand));
        usual.depth += 1;
    } else if !syntax.resources.is_empty() {
        name_resources(syntax.resources, &mut usual);
    } else if syntax.operands == Operands::Mode && first.text.bytes().all(|it| it.is_ascii_digit()) {
        let mode = usual.operands.iter_mut().find(|operand| operand.args == first.args)?;
        mode.text = format!("{:0>4}", first.text.trim_start_matches('0'));
    } else {
        return None;
    }
    Some(usual)
}

/// `deployments.apps/x` is `deployment x`. Where a call names several kinds they go last, so that no allow
/// rule for one of them covers the rest.
fn name_resources(resources: &'static str, call: &mut Meaning) {
    let sure = || call.operands.iter().enumerate().filter(|(_, it)| it.is_sure()).map(|(at, _)| at);
    let start = sure().take(call.depth).last().map_or(0, |at| at + 1);
    let first_sure = sure().nth(call.depth).unwrap_or(usize::MAX);
    let mut named = Vec::new();
    for (at, operand) in call.operands.iter().enumerate().skip(start) {
        let (kinds, name) = operand.text.split_once('/').unzip();
        let Some(kinds) = kinds.or((at <= first_sure).then_some(&operand.text)) else { continue };
        let kinds = kinds.split(',').flat_map(|kind| {
            let kind = kind.split('.').next().unwrap_or(kind).to_ascii_lowercase();
            let listed = look_up(resources, &kind).map(|it| it.names.into_iter().map(String::from).collect());
            listed.unwrap_or_else(|| vec![singular(&kind)])
        });
        let parts = kinds.chain(name.map(String::from)).map(|text| Operand { text, ..operand.clone() });
        named.push((at, Vec::from_iter(parts), name.is_some()));
    }
    match &mut named[..] {
        [(at, parts, has_name)] if parts.len() == 1 + usize::from(*has_name) => {
            call.operands.splice(*at..=*at, parts.drain(..));
        }
        _ => call.operands.extend(named.into_iter().flat_map(|(_, parts, _)| parts)),
    }
}

/// One stem for both numbers of a kind that the catalog does not list, such as a custom resource.
fn singular(kind: &str) -> String {
    kind.strip_suffix("ies")
        .map_or_else(|| kind.trim_end_matches(['e', 's']).into(), |stem| format!("{stem}y"))
}

/// The other calls that this one amounts to.
pub fn others(grammar: Grammar, call: &Meaning) -> Vec<Meaning> {
    if grammar.tool == "git" && call.after(["push"]).is_some() {
        return vec![with_plain_refs(call.clone())];
    }
    let read = |text: &str| {
        let words = Vec::from_iter(text.split_whitespace().map(String::from));
        let meaning = Meaning::of(Grammar { implicit: "", ..grammar }, &words);
        (as_typed(&meaning, &words), meaning)
    };
    // The quick test spares most lines a reading.
    let may_apply = |line: &&str| {
        let first = line.split([' ', '>']).next().unwrap_or_default();
        first.is_empty() || first.starts_with('-') || call.after([first]).is_some()
    };
    let lines = grammar.syntax.implies.lines().filter(|line| !call.asks_for_help() && may_apply(line));
    let others = lines.filter_map(|line| {
        let (spelled, meant) = line.split_once('>')?;
        let rest = rest_after(&read(spelled).1, call)?;
        let (typed, meant) = read(meant);
        let mut other = typed.unwrap_or(meant);
        // `-X GET` outranks the POST that `-f` implies.
        if other.flags.iter().any(|flag| call.has(&flag.name)) {
            return None;
        }
        // `{--tag}` stands for the values of that option.
        if let Some(last) = other.operands.pop_if(|operand| operand.text.starts_with('{')) {
            other.operands.extend(call.values(last.text.trim_matches(['{', '}'])).map(Operand::implied));
        }
        other.operands.extend_from_slice(rest);
        other.flags.extend_from_slice(&call.flags);
        Some(other)
    });
    others.collect()
}

/// The call's other operands, if it has the whole subcommand and the options of `spelled`. A final `*` asks
/// for one more operand.
fn rest_after<'a>(spelled: &Meaning, call: &'a Meaning) -> Option<&'a [Operand]> {
    let words = Vec::from_iter(spelled.operands.iter().map(|it| it.text.as_str()).filter(|it| *it != "*"));
    let rest = call.after(words.iter().copied())?;
    let has = |wanted: &Flag| match &wanted.value {
        Some(pattern) => call.values(&wanted.name).any(|value| glob(pattern, value)),
        None => call.flags.iter().any(|it| it.name == wanted.name && it.value.as_deref() != Some("false")),
    };
    let is_whole = call.depth <= words.len() || words.is_empty() && !spelled.flags.is_empty();
    let lacks_operand = words.len() < spelled.operands.len() && rest.is_empty();
    let is_bare = rest.is_empty() || !words.is_empty() || !spelled.flags.is_empty();
    (is_whole && is_bare && !lacks_operand && spelled.flags.iter().all(has)).then_some(rest)
}

/// `+HEAD:refs/heads/main` forces `main`, and `:main` deletes it.
fn with_plain_refs(mut push: Meaning) -> Meaning {
    for operand in push.operands.iter_mut().skip(1).filter(|operand| !operand.text.contains("://")) {
        let spec = operand.text.strip_prefix('+').inspect(|_| push.flags.push(Flag::implied("--force")));
        let spec = spec.unwrap_or(&operand.text);
        if spec.len() > 1 && spec.starts_with(':') {
            push.flags.push(Flag::implied("--delete"));
        }
        let target = spec.rsplit(':').next().unwrap_or(spec);
        operand.text = target.trim_start_matches("refs/").trim_start_matches("heads/").into();
    }
    push
}
