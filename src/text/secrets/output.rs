//! Masks secrets in a tool's output. Each byte of one becomes `*`, so lines and columns keep their numbers.
//!
//! Output is often source code, where `token = next()` must stay readable.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::KEY_STARTS;

/// The end of an open line that waits for the next read, since a secret may lie across the border.
const HELD: usize = 4096;
/// A private key with no last line ends after this many bytes.
const LONGEST_KEY: usize = 8192;

static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?: (?i: secret | token | passw(?:or)?d | passphrase | passcode | credentials? | [_;]pwd | key_base
            | [_.-](?:pass|dsn|auth) | (?:api|access|account|private|secret|signing|encryption|master|client)[_-]?key )
        | _KEY | _PAT | (?:SECRET|TOKEN|PASSWORD|API_KEY)_[A-Z0-9_]+ )";
    let value = r#"(?: \\?"(?<double>[^"\\\n]{4,}(?:\\[^"\n][^"\\\n]*)*) | '(?<single>[^'\n]{4,})'
        | (?<bare>[^\s"'`\\=:>$<{(\[&*][^\s"'`\\&;,()<>\[\]{}]*) )"#;
    let pattern = format!(
        r#"(?x-u) (?: (?<name>{name}) \\?["']? (?<sign>[\ \t]*(?:=>|:=|[=:])[\ \t]*)
                | --(?:password|token|secret|api-key)\ + ) {value}
        | ://[^/:@\s]*: (?<in_url>[^\s/"']+) @
        | :// (?<user>[\w-]{{20,}}) @
        | (?: [Bb]earer | (?i:authorization)["']?:\ *["']?[A-Za-z]+ ) \ (?<header>[\w.+/=~-]{{8,}})
        | \b (?: (?:mysql\w*|mariadb)\ (?:[^\n;|&]*?\ )?-p | sshpass\ +-p\ * | redis-cli\ (?:[^\n;|&]*?\ )?-a\ +
                | \ login\ (?:[^\n;|&]*?\ )?-p\ + ) ["']? (?<option>[^\s"'$;|&]+)
        | (?i:cookie):\ [\w.-]+= (?<cookie>[^\r\n"']+)
        | hooks\.slack\.com/ (?<hook>[\w/]+)
        | \b (?:{KEY_STARTS}) (?<key>[\w.+/=-]{{12,}})
        | (?<block>PRIVATE\ KEY(?:\ BLOCK)?-----)"#
    );
    Regex::new(&pattern).expect("the pattern is valid")
});

/// For a complete text.
pub fn mask(text: &[u8]) -> Vec<u8> {
    let mut masker = Masker::default();
    [masker.feed(text), masker.finish()].concat()
}

/// For a text that comes in pieces.
#[derive(Default)]
pub struct Masker {
    held: Vec<u8>,
    /// How much of what follows may still belong to a private key.
    key_left: usize,
}

impl Masker {
    /// Gives all complete lines, and most of a very long open one.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.held.extend_from_slice(bytes);
        let open = memchr::memrchr(b'\n', &self.held).map_or(0, |newline| newline + 1);
        if self.held.len() - open <= 2 * HELD {
            return self.release(open);
        }
        let border = self.held.len() - HELD;
        let across = SECRET.find_iter(&self.held).find(|found| found.end() > border);
        let start = across.map_or(border, |found| found.start().min(border));
        self.release(if start > 0 { start } else { self.held.len() })
    }

    pub fn finish(&mut self) -> Vec<u8> {
        self.release(self.held.len())
    }

    fn release(&mut self, length: usize) -> Vec<u8> {
        let rest = self.held.split_off(length);
        let mut text = std::mem::replace(&mut self.held, rest);
        let mut secrets = self.key_lines(&text, 0);
        for found in SECRET.captures_iter(&text) {
            match found.name("block") {
                Some(block)
                    if text[block.start().saturating_sub(20)..block.start()]
                        .windows(4)
                        .all(|it| it != b"END ") =>
                {
                    self.key_left = LONGEST_KEY;
                    secrets.extend(self.key_lines(&text, block.end()));
                }
                _ => secrets.extend(secret_in(&found, &text)),
            }
        }
        secrets.into_iter().for_each(|secret| text[secret].fill(b'*'));
        text
    }

    /// The Base64 of the private key that goes on at `start`, whatever a diff or a search has put before it.
    fn key_lines(&mut self, text: &[u8], start: usize) -> Vec<Range<usize>> {
        static BASE64: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("[A-Za-z0-9/][A-Za-z0-9+/=]{19,}").expect("the pattern is valid"));
        if self.key_left == 0 {
            return Vec::new();
        }
        let key = &text[start..text.len().min(start + self.key_left)];
        let end = memchr::memmem::find(key, b"-----END");
        self.key_left = if end.is_some() { 0 } else { self.key_left - key.len() };
        let runs = BASE64.find_iter(&key[..end.unwrap_or(key.len())]);
        runs.map(|run| start + run.start()..start + run.end()).collect()
    }
}

fn secret_in(found: &Captures, text: &[u8]) -> Option<Range<usize>> {
    if let Some(bare) = found.name("bare") {
        let is_variable = found.name("sign").is_some_and(|sign| sign.as_bytes() == b"=")
            && !found["name"].iter().any(u8::is_ascii_lowercase);
        let after = &text[bare.end()..];
        // Only a space ends a variable's value.
        let rest = after.iter().take_while(|byte| !byte.is_ascii_whitespace() && !b"\"'\\".contains(byte));
        let value = bare.start()..bare.end() + if is_variable { rest.count() } else { 0 };
        return (value.len() >= 4 && (is_variable || !is_code_or_prose(bare.as_bytes(), after)))
            .then_some(value);
    }
    if let Some(word) = found.name("key").or(found.name("header")) {
        // `npm_config_registry` and `Bearer authentication` are words.
        let is_word = word.as_bytes().iter().all(|byte| byte.is_ascii_lowercase() || b"_-./=".contains(byte));
        let is_githubs = found[0].starts_with(b"gh");
        return (!is_word || is_githubs).then(|| word.range());
    }
    let value = ["double", "single", "in_url", "user", "option", "cookie", "hook"]
        .iter()
        .find_map(|it| found.name(it))?;
    let is_placeholder = [&b"${"[..], b"$(", b"{{"].iter().any(|start| value.as_bytes().starts_with(start));
    (!is_placeholder).then(|| value.range())
}

fn is_code_or_prose(value: &[u8], after: &[u8]) -> bool {
    const WORDS: &str = "true false null none undefined string bool bytes required";
    let is_name = value.iter().all(|byte| byte.is_ascii_alphabetic() || b"_.:?".contains(byte));
    let goes_on = match after {
        [b' ', next, ..] => next.is_ascii_alphabetic() || b"={|".contains(next),
        [next, ..] => b",;)[<".contains(next),
        [] => false,
    };
    after.starts_with(b"(")
        || is_name && (goes_on || value.contains(&b'.'))
        || WORDS.split(' ').any(|word| value.eq_ignore_ascii_case(word.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is between `«` and `»` must go.
    const SECRETS: &str = r#"DB_PASSWORD=«p(a)ss;word» make
 password: «supersecret»
+aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG»
{"api_key": "«a b c d»", "n": 1, "inner": "{\"token\":\"«abcd»\"}"}
const clientSecret = '«hunter»';
Server=db;Password=«hunter2»;Port=1
postgres://app:«p@ss»@db.example.com/shop
> Authorization: Basic «YTpiYTpi»
< Set-Cookie: id=«1; Secure»
login --password «hunter2»
mysql -uroot -p«hunter2» shop; sshpass -p '«hunter2»' ssh a; redis-cli -n 1 -a «hunter2»; docker login -u a -p «hunter2»
mysql -p shop; mkdir -pv a; redis-cli -a $SECRET
found ghp_«aaaaaaaaaaaaaaaaaaaa» and AKIA«IOSFODNN7EXAMPLE»
+-----BEGIN RSA PRIVATE KEY-----
+«MIIEowIBAAKCAQEAabcdefghij+/0123»
+-----END RSA PRIVATE KEY-----
src/some/long/path/to/a/file
let token = lexer.next_token();
fn check(password: String, token: Token) {
    self.secret = config.secret
src/token.rs:12: test auth::token::expires ... ok
cat: /etc/passwd: Permission denied
TOKEN=$OTHER max_tokens=4096 npm_config_registry
password: "${DB_PASSWORD}"
commit 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b"#;

    fn raw_and_masked(marked: &str) -> (String, String) {
        let parts = || marked.split(['«', '»']);
        let hide = |(at, part): (usize, &str)| if at % 2 == 1 { "*".repeat(part.len()) } else { part.into() };
        (parts().collect(), parts().enumerate().map(hide).collect())
    }

    #[test]
    fn secrets_go_and_code_stays_however_the_text_is_split() {
        let long_line = format!("{} token=«hunter2» ", "x".repeat(997)).repeat(40);
        for (raw, masked) in [SECRETS, &long_line].map(raw_and_masked) {
            for size in [3, 61, 1000, raw.len()] {
                let mut masker = Masker::default();
                let mut text: Vec<u8> = raw.as_bytes().chunks(size).flat_map(|it| masker.feed(it)).collect();
                text.extend(masker.finish());
                assert_eq!(String::from_utf8(text).unwrap(), masked, "in pieces of {size}");
            }
        }
    }
}
