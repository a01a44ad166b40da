//! Drops the working folder from source locations. Elsewhere a full path may be the very fact in question.

use std::path::Path;

use memchr::memmem::Finder;

use super::{Line, Output, Recogniser};

pub struct Relative {
    folder: Finder<'static>,
    /// How many other folders a build has entered. A relative path would read as inside them.
    elsewhere: usize,
}

impl Relative {
    pub fn to(folder: &Path) -> Self {
        Self {
            folder: Finder::new(&[folder.as_os_str().as_encoded_bytes(), b"/"].concat()).into_owned(),
            elsewhere: 0,
        }
    }

    fn follow_build(&mut self, text: &[u8]) {
        if !text.ends_with(b"'") {
            return;
        }
        let step = crate::pattern!(r"^\S+: (Entering|Leaving) directory [`'](.*)'$").captures(text);
        let here = self.folder.needle().strip_suffix(b"/");
        match step.filter(|step| Some(&step[2]) != here && &step[2] != b".") {
            Some(step) if &step[1] == b"Entering" => self.elsewhere += 1,
            Some(_) => self.elsewhere = self.elsewhere.saturating_sub(1),
            None => {}
        }
    }
}

impl Recogniser for Relative {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        self.follow_build(line.text);
        let Some(at) = self.folder.find(line.text).filter(|_| self.elsewhere == 0) else {
            return out.keep(line);
        };
        let (before, path) = (&line.text[..at], &line.text[at + self.folder.needle().len()..]);
        let before = before.strip_suffix(b"file://").unwrap_or(before);
        let has_position = crate::pattern!(r#"^[^\s:"(]+(:\[?\d|\(\d+,\d+\)|", line \d)"#).is_match(path);
        // Linters head each file's findings with its path.
        let is_heading =
            before.is_empty() && crate::pattern!(r"^\S+\.([cm]?[jt]sx?|vue|svelte|pyi?)$").is_match(path);
        let starts_word = before.last().is_none_or(|last| b" (\"\t".contains(last));
        // Lines of a diff or an assertion show values.
        let is_value =
            crate::pattern!(r"^\s*([-+E] |(?i:expected|received|actual|left|right):)").is_match(before);
        if (has_position || is_heading) && starts_word && !is_value {
            out.keep(line.with(&[before, path].concat()));
        } else {
            out.keep(line);
        }
    }
}
