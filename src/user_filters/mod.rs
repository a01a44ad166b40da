//! Users' own filters, from `filters.toml`. `docs/reference/filters.md` describes the format.

mod compiled;
mod file;
mod names;
mod run;
pub mod verify;
mod window;

use std::path::PathBuf;
use std::sync::OnceLock;

pub use file::Filter;

use crate::catalog::Kind;
use crate::config::trust::{self, Trust};
use crate::config::{self, Problem, Source};
use crate::filter::Recipe;
use crate::{Call, files, paths};

const FILE: &str = "filters.toml";

pub struct FilterFile {
    pub path: PathBuf,
    pub trust: Trust,
    pub filters: Vec<Filter>,
    /// Mistakes in the file's structure. `all_problems` adds those in patterns.
    pub problems: Vec<Problem>,
}

impl FilterFile {
    pub fn all_problems(&self) -> Vec<Problem> {
        let in_patterns =
            self.filters.iter().filter_map(|filter| filter.applies_to(b"").and(filter.compile()).err());
        self.problems.iter().cloned().chain(in_patterns).collect()
    }

    /// An untrusted file's patterns are not compiled, and its text is not put before the model.
    fn complaint(&self, command_line: &[u8]) -> Option<String> {
        let mut filters = self.filters.iter();
        if self.trust != Trust::Trusted {
            let is_meant =
                filters.any(|it| names::may_match(it.fields.match_command.get_ref(), command_line));
            let broken = self
                .problems
                .first()
                .map(|it| format!("{}: not a valid filter file; hint: `rtk verify` says why", it.place));
            return if is_meant { self.distrust() } else { broken };
        }
        let in_pattern = |filter: &Filter| match filter.applies_to(command_line) {
            Ok(applies) => applies.then(|| filter.compile().err()).flatten(),
            Err(problem) => Some(problem),
        };
        let Problem { place, cause } =
            filters.find_map(in_pattern).or_else(|| self.problems.first().cloned())?;
        // The list of known fields is too long to repeat with every command.
        Some(format!("{place}: {}; hint: run `rtk verify`", cause.split(", expected one of").next()?))
    }

    /// Why the file's filters are not applied, and what to do about it.
    pub fn distrust(&self) -> Option<String> {
        let state = match self.trust {
            Trust::Trusted => return None,
            Trust::Untrusted => "is not trusted",
            Trust::Changed => "has changed since it was trusted",
        };
        Some(format!("{} {state}; hint: the user can review it and run `rtk trust`", self.path.display()))
    }
}

/// The files that hold in the working folder, in the order in which they are tried.
pub fn load() -> &'static [FilterFile] {
    static FILES: OnceLock<Vec<FilterFile>> = OnceLock::new();
    FILES.get_or_init(|| {
        let mut paths = config::project_files(&std::env::current_dir().unwrap_or_default(), FILE);
        paths.extend(paths::config_dir().map(|folder| folder.join(FILE)));
        paths.into_iter().filter_map(read).collect()
    })
}

fn read(path: PathBuf) -> Option<FilterFile> {
    let (trust, (filters, problems)) = match files::read(&path).transpose()? {
        Ok(bytes) => (trust::state(&path, &bytes), file::parse(&Source::new(&path, &bytes))),
        Err(error) => {
            let problem =
                Problem { place: Source::new(&path, b"").at(0), cause: format!("cannot be read: {error}") };
            (Trust::Untrusted, (Vec::new(), vec![problem]))
        }
    };
    Some(FilterFile { path, trust, filters, problems })
}

fn in_force() -> &'static [FilterFile] {
    if config::get().filters.user_filters { load() } else { &[] }
}

pub fn trusted() -> impl Iterator<Item = &'static Filter> {
    in_force().iter().filter(|file| file.trust == Trust::Trusted).flat_map(|file| &file.filters)
}

/// The program's file name and its arguments, with spaces between.
fn command_line(call: &Call) -> Vec<u8> {
    let words = [call.tool()].into_iter().chain(call.words().skip(1));
    words.map(|word| word.as_encoded_bytes()).collect::<Vec<_>>().join(&b' ')
}

/// The first trusted filter that matches and works. With no `filters.toml`, this only looks for the file.
pub fn applying_to(call: &Call) -> Option<&'static Filter> {
    trusted()
        .find(|filter| filter.applies_to(&command_line(call)).unwrap_or(false) && filter.compile().is_ok())
}

/// What keeps a filter that is meant for this call from being applied.
pub fn complaints(call: &Call) -> impl Iterator<Item = String> {
    in_force().iter().filter_map(|file| file.complaint(&command_line(call)))
}

/// The tools that trusted filters name, which need links.
pub fn named_tools() -> Vec<String> {
    trusted().flat_map(Filter::programs).collect()
}

impl Filter {
    pub fn label(&self) -> String {
        format!("{} (own filter)", self.name)
    }

    /// Its own limits come first, and rtk's budget bounds what they let through.
    pub fn recipe(&self) -> Option<Recipe> {
        let stage = Box::new(run::Run::new(self.compile().ok()?));
        Some(Recipe { long: true, is_users_own: true, ..Recipe::new(Kind::Report, vec![stage]) })
    }
}
