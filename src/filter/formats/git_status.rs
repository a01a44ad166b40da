//! `git status`, in the form of `git status --short --branch`. Lines about a merge or a rebase stay.
//!
//! No patterns: this is the most frequent call of all, and compiling one would double its cost.

use std::collections::HashMap;

use super::names::{Row, is_word};
use crate::filter::{Held, Line, Output, Recogniser};

const MOST_HELD: usize = 5000;
/// The two letters and the space before a path.
const CODE: usize = 3;
/// So many files in one state share a line.
const LEAST_IN_A_ROW: usize = 3;
const SUBMODULE_STATES: [&str; 3] = [" (new commits", " (modified content", " (untracked content"];

const CHANGES: &[(&str, &[u8])] = &[
    ("modified:", b"M"),
    ("new file:", b"A"),
    ("deleted:", b"D"),
    ("renamed:", b"R"),
    ("copied:", b"C"),
    ("typechange:", b"T"),
];

const CONFLICTS: &[(&str, &[u8])] = &[
    ("both modified:", b"UU"),
    ("both added:", b"AA"),
    ("both deleted:", b"DD"),
    ("added by us:", b"AU"),
    ("added by them:", b"UA"),
    ("deleted by us:", b"DU"),
    ("deleted by them:", b"UD"),
];

/// Advice outside the lists of files. How to continue or abort is not here: it names the state.
const ADVICE: &[&str] = &[
    "git push",
    "git pull",
    "--skip",
    "--edit-todo",
    "--unset-upstream",
    "git commit --amend",
    "fix conflicts and run",
];

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Staged,
    Unstaged,
    Unmerged,
    Untracked,
    Ignored,
}

#[derive(Default)]
pub struct GitStatus {
    /// The last line was one of git status's own.
    is_inside: bool,
    section: Option<Section>,
    /// Shown after all if an entry under it is not understood, as when it is coloured.
    heading: Option<Held>,
    branch: Option<Held>,
    files: Vec<Held>,
    staged: HashMap<Vec<u8>, usize>,
    /// "no changes added to commit": it only tells something when a commit has failed.
    closing: Option<Held>,
}

impl GitStatus {
    fn recognise(&mut self, line: Line, out: &mut dyn Output) -> Option<()> {
        if let Some(entry) = line.text.strip_prefix(b"\t") {
            return self.file(line.with(entry));
        }
        let text = str::from_utf8(line.text).ok()?;
        if let Some(section) = heading(text) {
            (self.section, self.heading) = (Some(section), Some(line.hold()));
        } else if let Some(name) = text.strip_prefix("On branch ").filter(|name| !name.contains(' ')) {
            self.release(out);
            self.branch = Some(line.with(&format!("## {name}")).hold());
        } else if let Some(upstream) = upstream(text).filter(|_| self.files.is_empty()) {
            self.branch.as_mut()?.text.extend(upstream.bytes());
        } else if text.is_empty() && self.is_inside {
            (self.section, self.heading) = (None, None);
        } else if text.starts_with("  (") && text.ends_with(')') && self.is_inside {
            (self.section.is_some() || ADVICE.iter().any(|advice| text.contains(advice))).then_some(())?;
        } else if text.starts_with("no changes added to commit (")
            || text.starts_with("nothing added to commit but")
        {
            self.closing = Some(line.with(text.split(" (").next()?).hold());
        } else {
            return None;
        }
        Some(())
    }

    fn file(&mut self, entry: Line) -> Option<()> {
        let labelled = |labels: &[(&str, &'static [u8])]| {
            // Labels are padded to the longest. Any further space is the name's.
            let width = labels.iter().map(|(label, _)| label.len() + 1).max()?;
            labels.iter().find_map(|(label, code)| {
                let (padded, path) = entry.text.split_at_checked(width)?;
                (padded.trim_ascii_end() == label.as_bytes()).then_some((*code, path))
            })
        };
        let (code, path) = match self.section? {
            Section::Untracked => (b"??".to_vec(), entry.text),
            Section::Ignored => (b"!!".to_vec(), entry.text),
            Section::Unmerged => labelled(CONFLICTS).map(|(code, path)| (code.to_vec(), path))?,
            Section::Staged => {
                let (code, path) = labelled(CHANGES)?;
                self.staged.insert(path.to_vec(), self.files.len());
                ([code, b" "].concat(), path)
            }
            Section::Unstaged => {
                let (code, path) = labelled(CHANGES)?;
                if let Some(&at) = self.staged.get(path) {
                    self.files[at].text[1] = code[0];
                    return Some(());
                }
                ([b" ", code].concat(), path)
            }
        };
        self.files.push(entry.with(&[&code[..], b" ", &short_form(&code, path)].concat()).hold());
        Some(())
    }

    fn release(&mut self, out: &mut dyn Output) {
        self.staged.clear();
        self.branch.take().inspect(|branch| out.keep(branch.line()));
        let can_share = |file: &Held| is_word(&file.text[CODE..]);
        let in_one_row = |one: &Held, next: &Held| {
            one.text[..CODE] == next.text[..CODE] && can_share(one) && can_share(next)
        };
        for files in std::mem::take(&mut self.files).chunk_by(in_one_row) {
            if files.len() < LEAST_IN_A_ROW {
                files.iter().for_each(|file| out.keep(file.line()));
                continue;
            }
            let mut row = Row::default();
            files
                .iter()
                .for_each(|file| row.add(&file.text[..CODE], file.line().with(&file.text[CODE..]), out));
            row.end(out);
        }
    }
}

/// Quotes each name with a space, as `git status --short` does, so that it is not read as a row.
fn short_form(code: &[u8], entry: &[u8]) -> Vec<u8> {
    let find = |text: &str| memchr::memmem::find(entry, text.as_bytes());
    let quoted = |name: &[u8]| {
        if name.contains(&b' ') && !name.starts_with(b"\"") {
            [b"\"", name, b"\""].concat()
        } else {
            name.to_vec()
        }
    };
    let has_two_names = code.iter().any(|letter| b"RC".contains(letter));
    if let Some(at) = find(" -> ").filter(|_| has_two_names) {
        return [quoted(&entry[..at]), quoted(&entry[at + " -> ".len()..])].join(&b" -> "[..]);
    }
    let state =
        SUBMODULE_STATES.into_iter().find_map(find).filter(|_| code == b" M" && entry.ends_with(b")"));
    let (name, state) = entry.split_at(state.unwrap_or(entry.len()));
    [&quoted(name), state].concat()
}

fn heading(text: &str) -> Option<Section> {
    Some(match text {
        "Changes to be committed:" => Section::Staged,
        "Changes not staged for commit:" => Section::Unstaged,
        "Unmerged paths:" => Section::Unmerged,
        "Untracked files:" => Section::Untracked,
        "Ignored files:" => Section::Ignored,
        _ => return None,
    })
}

fn upstream(text: &str) -> Option<String> {
    let (relation, rest) = text.strip_prefix("Your branch is ")?.split_once(" '")?;
    let (name, rest) = rest.rsplit_once('\'')?;
    let distance = || rest.strip_prefix(" by ")?.split(' ').next();
    match relation {
        "up to date with" => Some(format!("...{name}")),
        "ahead of" => Some(format!("...{name} [ahead {}]", distance()?)),
        "behind" => Some(format!("...{name} [behind {}]", distance()?)),
        _ => None,
    }
}

impl Recogniser for GitStatus {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let is_known = self.recognise(line, out).is_some();
        if !is_known {
            self.flush(true, out);
            self.heading
                .take_if(|_| line.text.starts_with(b"\t"))
                .inspect(|heading| out.keep(heading.line()));
            out.keep(line);
        } else if self.files.len() >= MOST_HELD {
            self.release(out);
        }
        // Sentences about a merge or a rebase come between the parts that are known.
        let is_state = ["You ", "Your branch ", "and have ", "HEAD detached ", "All conflicts "];
        let is_hint = self.is_inside && line.text.starts_with(b"  (");
        self.is_inside = (is_known && self.closing.is_none())
            || is_hint
            || is_state.iter().any(|start| line.text.starts_with(start.as_bytes()));
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        self.release(out);
        self.closing.take().inspect(|closing| out.keep(closing.line()));
    }

    fn finish(&mut self, failed: bool, out: &mut dyn Output) {
        self.closing.take_if(|_| !failed);
        self.flush(true, out);
    }
}
