//! Where each language's strings begin and end. Nothing inside one is a comment.

use super::Language;
use crate::pattern;

#[derive(Clone, Copy, PartialEq)]
pub enum Strings {
    C,
    CSharp,
    Go,
    Java,
    JavaScript,
    /// Also Scala: a backslash means nothing between triple quotes.
    Kotlin,
    Php,
    Python,
    Ruby,
    Rust,
    Shell,
    Swift,
}

#[derive(Clone)]
pub struct Quote {
    pub end: Vec<u8>,
    /// A backslash, or a quote that is written twice.
    pub escape: Option<u8>,
    pub spans_lines: bool,
    /// What begins code inside it.
    pub code: Option<&'static [u8]>,
    /// A bracket that needs an `end` of its own.
    pub nests: Option<u8>,
}

pub enum Opening {
    Text(Quote),
    /// The lines after this one are text, up to this word.
    Document(Vec<u8>),
    /// A character or a regular expression, whose quotes open nothing.
    Literal,
}

fn raw(end: &[u8]) -> Quote {
    Quote { end: end.to_vec(), escape: None, spans_lines: true, code: None, nests: None }
}

fn escaped(end: &[u8]) -> Quote {
    Quote { escape: Some(b'\\'), ..raw(end) }
}

/// What begins at the start of `rest`, and the length of that beginning.
pub fn opening(language: &Language, before: &[u8], rest: &[u8]) -> Option<(Opening, usize)> {
    let strings = language.strings?;
    let text = |(quote, length)| (Opening::Text(quote), length);
    (document(strings, before, rest).map(|(end, length)| (Opening::Document(end.to_vec()), length)))
        .or_else(|| Some((Opening::Literal, literal(strings, before, rest)?)))
        .or_else(|| prefixed(strings, before, rest).map(text))
        .or_else(|| quoted(strings, rest).map(text))
}

fn document<'a>(strings: Strings, before: &[u8], rest: &'a [u8]) -> Option<(&'a [u8], usize)> {
    let start = match (strings, rest[0]) {
        // No line is a newline, so the rest of the file is data.
        (Strings::Ruby, b'_') if before.is_empty() && rest == b"__END__" => return Some((b"\n", rest.len())),
        (Strings::Ruby, b'=') if before.is_empty() && rest.starts_with(b"=begin") => {
            return Some((b"=end", rest.len()));
        }
        (Strings::Shell, b'<') if !before.ends_with(b"<") => {
            pattern!(r#"^<<-?[ \t]*(?:'([^']+)'|"([^"]+)"|\\?([^\s<>;&|()'"]+))"#)
        }
        (Strings::Ruby, b'<') => pattern!(r#"^<<[-~]?(?:'([^']+)'|"([^"]+)"|`(\w+)`|([A-Za-z_]\w*))"#),
        (Strings::Php, b'<') => pattern!(r#"^<<<[ \t]*['"]?(\w+)['"]?"#),
        _ => return None,
    };
    let found = start.captures(rest)?;
    Some((found.iter().skip(1).flatten().next()?.as_bytes(), found[0].len()))
}

fn literal(strings: Strings, before: &[u8], rest: &[u8]) -> Option<usize> {
    let expects_value =
        || pattern!(r"(^|[(,=:\[!&|?{;~>]|\b(return|when|if|unless|split|match))\s*$").is_match(before);
    let shape = match (strings, rest[0]) {
        (Strings::Shell, b'\\') => return Some(2),
        (Strings::Ruby, b'$' | b'?') if !before.last().is_some_and(u8::is_ascii_alphanumeric) => {
            pattern!(r#"^.['"`]"#)
        }
        (Strings::JavaScript | Strings::Ruby, b'/') if expects_value() => {
            pattern!(r"^/(\\.|\[(\\.|[^\]\\])*\]|[^/\\\[])+/")
        }
        (Strings::JavaScript | Strings::Php | Strings::Python | Strings::Ruby | Strings::Shell, _) => {
            return None;
        }
        (_, b'\'') => pattern!(r"^'(\\.[^']*|[^'\\])'"),
        _ => return None,
    };
    Some(shape.find(rest)?.len())
}

/// Strings that begin with something other than a quote.
fn prefixed(strings: Strings, before: &[u8], rest: &[u8]) -> Option<(Quote, usize)> {
    let delimited = |start: &regex::bytes::Regex, [head, tail]: [&[u8]; 2]| {
        let found = start.captures(rest)?;
        Some((raw(&[head, &found[1], tail].concat()), found[0].len()))
    };
    match (strings, rest) {
        (Strings::Rust, [b'r', ..]) => delimited(pattern!(r#"^r(#*)""#), [b"\"", b""]),
        (Strings::C, [b'R', ..]) => delimited(pattern!(r#"^R"([^\s()\\]{0,16})\("#), [b")", b"\""]),
        (Strings::Swift, [b'#', ..]) => {
            let found = pattern!(r#"^(#+)("""|")"#).captures(rest)?;
            Some((raw(&[&found[2], &found[1]].concat()), found[0].len()))
        }
        (Strings::CSharp, [b'@', ..]) => {
            Some((Quote { escape: Some(b'"'), ..raw(b"\"") }, pattern!(r#"^@\$?""#).find(rest)?.len()))
        }
        (Strings::Shell, [b'$', b'\'', ..]) => Some((escaped(b"'"), 2)),
        (Strings::Php, [b'?', b'>', ..]) => Some((raw(b"<?"), 2)),
        (Strings::Ruby, [b'%', ..]) if !before.last().is_some_and(u8::is_ascii_alphanumeric) => {
            let start = pattern!(r"^%[qQwWiIrxs]?[(\[{<|!/]").find(rest)?.as_bytes();
            let open = *start.last()?;
            let close = b"([{<".iter().position(|it| *it == open).map(|at| b")]}>"[at]);
            Some((Quote { nests: close.and(Some(open)), ..escaped(&[close.unwrap_or(open)]) }, start.len()))
        }
        _ => None,
    }
}

fn quoted(strings: Strings, rest: &[u8]) -> Option<(Quote, usize)> {
    use Strings::*;
    let one = &rest[..1];
    let run = rest.iter().take_while(|byte| b"'\"".contains(byte) && **byte == rest[0]).count();
    let quote = match (strings, rest[0]) {
        (Python, _) | (Java | Swift, b'"') if run >= 3 => escaped(&rest[..3]),
        (Kotlin, b'"') if run >= 3 => raw(&rest[..3]),
        (CSharp, b'"') if run >= 3 => raw(&rest[..run]),
        (Go, b'`') | (Shell, b'\'') => raw(one),
        (JavaScript, b'`') => Quote { code: Some(b"${"), ..escaped(one) },
        (Shell, b'"') => Quote { code: Some(b"$("), ..escaped(one) },
        (Ruby, b'"' | b'`') => Quote { code: Some(b"#{"), ..escaped(one) },
        (Rust | Php, b'"') | (Ruby | Php, b'\'') => escaped(one),
        (JavaScript | Python, b'\'') | (_, b'"') => Quote { spans_lines: false, ..escaped(one) },
        _ => return None,
    };
    let length = quote.end.len();
    Some((quote, length))
}
