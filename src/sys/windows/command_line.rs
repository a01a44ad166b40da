//! A program gets its arguments as one string, and splits it for itself.

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;

use windows_sys::Win32::System::Environment::GetCommandLineW;

const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;

/// The words as the C runtime reads them, each with the place where it starts.
pub fn split(line: &[u16]) -> Vec<(usize, OsString)> {
    let is_blank = |unit: u16| unit == u16::from(b' ') || unit == u16::from(b'\t');
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(blanks) = line[at..].iter().position(|&unit| !is_blank(unit)) {
        at += blanks;
        // The program's name has no escapes.
        let (start, escapes, mut word, mut is_quoted) = (at, !words.is_empty(), Vec::new(), false);
        while let Some(&unit) = line.get(at).filter(|&&unit| is_quoted || !is_blank(unit)) {
            at += 1;
            match unit {
                BACKSLASH if escapes => {
                    let count = 1 + line[at..].iter().take_while(|&&next| next == BACKSLASH).count();
                    at += count - 1;
                    let meets_quote = line.get(at) == Some(&QUOTE);
                    word.extend(std::iter::repeat_n(BACKSLASH, if meets_quote { count / 2 } else { count }));
                    if meets_quote && count % 2 == 1 {
                        word.push(QUOTE);
                        at += 1;
                    }
                }
                QUOTE if escapes && is_quoted && line.get(at) == Some(&QUOTE) => {
                    word.push(QUOTE);
                    at += 1;
                }
                QUOTE => is_quoted = !is_quoted,
                _ => word.push(unit),
            }
        }
        words.push((start, OsString::from_wide(&word)));
    }
    words
}

/// `args` as this process's caller spelled them, if they are its last words.
pub fn as_given(args: &[OsString]) -> Option<OsString> {
    // SAFETY: the string is terminated, and lasts as long as the process.
    let line = unsafe {
        let start = GetCommandLineW();
        std::slice::from_raw_parts(start, (0..).take_while(|&at| *start.add(at) != 0).count())
    };
    let words = split(line);
    let last = words.get(words.len().checked_sub(args.len()).filter(|&skipped| skipped > 0)?..)?;
    let start = last.first()?.0;
    last.iter().map(|(_, word)| word).eq(args).then(|| OsString::from_wide(&line[start..]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn splits_as_the_c_runtime_does() {
        let cases: [(&str, &[&str]); 4] = [
            (r#""C:\a b\"x.exe  "a b c" d"#, &[r"C:\a b\x.exe", "a b c", "d"]),
            (r#"x a\\\b d"e f"g """#, &["x", r"a\\\b", "de fg", ""]),
            (r#"x a\\\"b a\\\\"b c" "#, &["x", r#"a\"b"#, r"a\\b c"]),
            (r#"x a"b"" c d"#, &["x", r#"ab" c d"#]),
        ];
        for (line, expected) in cases {
            let words = super::split(&line.encode_utf16().collect::<Vec<_>>());
            assert_eq!(words.into_iter().map(|(_, word)| word).collect::<Vec<_>>(), expected, "{line}");
        }
    }
}
