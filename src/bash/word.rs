//! The inside of one word: its quotes and its substitutions.

use std::ops::Range;

use rable::NodeKind;

#[derive(Default)]
pub struct Scanned {
    pub text: String,
    pub expands: bool,
    /// The scripts of its substitutions, as bytes of the raw word.
    pub scripts: Vec<Inner>,
    /// An expansion may run more than `scripts`.
    pub opaque: bool,
    /// The end of a substitution was not found.
    pub is_unclosed: bool,
}

pub struct Inner {
    pub bytes: Range<usize>,
    pub in_backticks: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Bare,
    Double,
    /// The body of a here-document, or arithmetic: quotes hide nothing.
    Body,
}

pub fn scan(raw: &str, mut quoting: Quoting) -> Scanned {
    let mut word = Scanned::default();
    let mut at = 0;
    while let Some(c) = raw[at..].chars().next() {
        let rest = &raw[at + c.len_utf8()..];
        let is_bare = quoting == Quoting::Bare;
        at += c.len_utf8();
        match (c, rest.chars().next()) {
            ('\\', Some(next)) => {
                if !is_bare && !"$`\"\\\n".contains(next) {
                    word.text.push('\\');
                }
                word.text.extend(Some(next).filter(|&next| next != '\n'));
                at += next.len_utf8();
            }
            ('\'', _) if is_bare => {
                let quoted = rest.split('\'').next().unwrap_or(rest);
                word.text.push_str(quoted);
                at = raw.len().min(at + quoted.len() + 1);
            }
            ('"', _) if quoting != Quoting::Body => {
                quoting = if is_bare { Quoting::Double } else { Quoting::Bare }
            }
            ('$', Some('"')) if is_bare => {}
            ('$', Some('\'')) if is_bare => {
                let end = unescaped(raw, at + 1, b'\'').map_or(raw.len(), |end| end + 1);
                word.text.push_str(&decode_escapes(&raw[at - 1..end]));
                at = end;
            }
            ('$' | '<' | '>', Some('(')) if c == '$' || is_bare => {
                word.expands = true;
                let end = closing_parenthesis(raw, at).filter(|_| !is_arithmetic(rest));
                word.is_unclosed |= end.is_none() && !is_arithmetic(rest);
                word.scripts.extend(end.map(|end| Inner { bytes: at + 1..end, in_backticks: false }));
                let after = end.map_or(at, |end| end + 1);
                word.text.push_str(&raw[at - 1..after]);
                at = after;
            }
            ('`', _) => {
                let end = unescaped(raw, at, b'`');
                word.expands = true;
                word.is_unclosed |= end.is_none();
                word.scripts.extend(end.map(|end| Inner { bytes: at..end, in_backticks: true }));
                let after = end.map_or(at, |end| end + 1);
                word.text.push_str(&raw[at - 1..after]);
                at = after;
            }
            _ => {
                // `${ cmd; }` runs a command, and quotes nest within `${..}` in ways that are not followed here.
                word.opaque |= c == '$' && rest.starts_with('{') && hides_command(&rest[1..]);
                let is_braces =
                    || c == '{' && rest.split('}').next().is_some_and(|inner| inner.contains([',', '.']));
                word.expands |= c == '$' && !rest.is_empty()
                    || is_bare && ("*?[(".contains(c) || c == '~' && at == 1 || is_braces());
                word.text.push(c);
            }
        }
    }
    word
}

fn hides_command(operand: &str) -> bool {
    let inner = operand.split('}').next().unwrap_or(operand);
    operand.starts_with([' ', '\t', '\n', '|'])
        || inner.contains(['(', '`'])
        || inner.contains(['\'', '"']) && operand.contains(['(', '`'])
}

/// `$((1 + 2))`, as against `$((a); (b))`.
fn is_arithmetic(from_parenthesis: &str) -> bool {
    let mut depth = 0;
    let first_closed = from_parenthesis.bytes().skip(1).position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    from_parenthesis.starts_with("((")
        && first_closed.is_some_and(|at| from_parenthesis[at + 2..].starts_with(')'))
}

fn unescaped(text: &str, from: usize, wanted: u8) -> Option<usize> {
    let mut escaped = false;
    (from..text.len()).find(|&at| {
        let byte = text.as_bytes()[at];
        let found = byte == wanted && !escaped;
        escaped = byte == b'\\' && !escaped;
        found
    })
}

/// The parser does not say where a substitution ends, so this asks it which `)` makes a whole subshell.
fn closing_parenthesis(text: &str, open: usize) -> Option<usize> {
    let closes = |&end: &usize| {
        let script = &text[open + 1..end];
        let subshell = format!("( {script})");
        script.trim().is_empty()
            || rable::parse(&subshell, true).is_ok_and(|nodes| match &nodes[..] {
                [node] => {
                    matches!(&node.kind, NodeKind::Subshell { redirects, .. } if redirects.is_empty())
                        && node.span.end == subshell.chars().count()
                }
                _ => false,
            })
    };
    let ends = || text[open..].match_indices(')').map(|(at, _)| open + at);
    // Most words hold one substitution, which may hold a long text with many parentheses.
    ends().take(1).chain(ends().skip(1).last()).chain(ends().skip(1).take(256)).find(closes)
}

/// The text of `$'...'`.
fn decode_escapes(quoted: &str) -> String {
    let node = rable::parse(quoted, false).ok().and_then(|mut nodes| nodes.pop());
    if let Some(NodeKind::Command { words, .. }) = node.as_ref().map(|node| &node.kind)
        && let Some(NodeKind::Word { parts, .. }) = words.first().map(|word| &word.kind)
        && let Some(NodeKind::AnsiCQuote { decoded, .. }) = parts.first().map(|part| &part.kind)
    {
        return decoded.clone();
    }
    quoted.into()
}
