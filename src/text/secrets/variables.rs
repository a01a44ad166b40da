//! Masks the secrets in environment variables, by name and by the look of the value.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::KEY_STARTS;

const MASK: &str = "****";

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Short words count only when they stand alone: `AUTH` does, `AUTHOR` does not.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        "(?i)secret|token|passw|passphrase|passcode|credential|private|cookie|webhook|signature|authoriz|bearer\
         |conn(ection)?_?str|(key|keys|pass|auth|creds?|dsn|jwt|salt|.pwd)([^a-z]|$)\
         |(^|[^a-z])(pat|pw|pin|otp|sas|sk|hmac|cert|seed|mnemonic|session)$",
    )
});

/// Each alternative's group is the text before the secret, which stays.
static SECRET_PART: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(
        r#"(?xi)
        (://[^/:@\s]*:) \S* (?<at>@)
        | (://) [^/:@\s]{{16,}} (?<at_host>@)
        | ((?:bearer|basic)\ ) \S+
        | ((?:secret|token|passw|pwd|key|sig|auth|credential)[\w.-]*["']?\s*[=:]\s*) (?:"[^"]*"|'[^']*'|[^\s&;,]+)
        | (--[\w-]*(?:secret|token|passw|key)[\w-]*\s+) \S+
        | () -----BEGIN (?s:.*)
        | () \b(?-i:{KEY_STARTS}) [\w.+/=-]{{12,}}
        | (hooks\.slack\.com/|/webhooks/) \S+
        "#,
    ))
});

static LONG_WORD: LazyLock<Regex> = LazyLock::new(|| regex("[A-Za-z0-9+_=-]{24,}"));

/// By its name, or by some part of its value.
pub fn is_secret(name: &str, value: &str) -> bool {
    masked(name, value) != value
}

pub fn masked(name: &str, value: &str) -> String {
    if value.is_empty() || matches!(name, "PWD" | "OLDPWD" | "SSH_AUTH_SOCK") {
        return value.to_owned();
    }
    if SECRET_NAME.is_match(name) {
        return MASK.to_owned();
    }
    let value = SECRET_PART.replace_all(value, |found: &Captures| {
        let mut kept = found.iter().skip(1).flatten().map(|part| part.as_str());
        format!("{}{MASK}{}", kept.next().unwrap_or_default(), kept.next().unwrap_or_default())
    });
    // Paths have random parts of their own.
    if value.starts_with('/') {
        return value.into_owned();
    }
    let is_id = ["SHA", "COMMIT", "_ID"].iter().any(|end| name.ends_with(end));
    let hide = |word: &Captures| if looks_random(&word[0]) && !is_id { MASK } else { &word[0] }.to_owned();
    LONG_WORD.replace_all(&value, hide).into_owned()
}

/// Words and versions seldom switch between letters, capitals and digits; keys do so all the time.
fn looks_random(word: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let classes: Vec<_> = word.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| class(&byte)).collect();
    classes.windows(2).filter(|pair| pair[0] != pair[1]).count() * 4 > classes.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_masked_by_name() {
        for name in
            ["API_KEY", "apikey", "GH_TOKEN", "PGPASSWORD", "DB_PASS", "MYSQL_PWD", "SENTRY_DSN", "GH_PAT"]
        {
            assert_eq!(masked(name, "x"), MASK, "{name}");
        }
    }

    #[test]
    fn secrets_are_masked_inside_values() {
        for (value, shown) in [
            ("postgres://app:p@ss/w@db.example.com/shop", "postgres://app:****@db.example.com/shop"),
            ("redis://:hunter2@cache:6379", "redis://:****@cache:6379"),
            ("Server=db;Password=hunter2;Port=1", "Server=db;Password=****;Port=1"),
            (r#"{"api_key": "a b", "n": 1}"#, r#"{"api_key": ****, "n": 1}"#),
            ("-Xmx1g --token hunter2", "-Xmx1g --token ****"),
            ("Bearer hunter2", "Bearer ****"),
            ("ghp_aaaaaaaaaaaaaaaaaaaa", "****"),
            ("-----BEGIN KEY-----\nabc", "****"),
            ("9f86d081884c7d659a2feaa0c55ad015", "****"),
        ] {
            assert_eq!(masked("SETTING", value), shown);
        }
    }

    #[test]
    fn ordinary_values_stay() {
        for (name, value) in [
            ("GIT_AUTHOR_NAME", "Dev"),
            ("KEYBOARD", "us"),
            ("PATH", "/usr/bin:/nix/store/9f86d081884c7d659a2feaa0c55ad015-go/bin"),
            ("PWD", "/src/tokens"),
            ("TARGET", "x86_64-unknown-linux-gnu-release"),
            ("REMOTE", "ssh://git@example.com:22/shop"),
            ("API_KEY", ""),
        ] {
            assert_eq!(masked(name, value), value);
        }
    }
}
