//! Captured output in `tests/fixtures/`. `CONTRIBUTING.md` describes the files.

use std::fs;
use std::path::{Path, PathBuf};

use memchr::memmem;
use rtk::catalog::{self, Treatment};
use rtk::filter::{self, Recipe};
use rtk::{Call, Exit};

const RAW: &[u8] = b"--- raw ---\n";
const COMPACT: &[u8] = b"--- compact ---\n";

pub struct Fixture {
    pub path: PathBuf,
    /// The name of its folder.
    pub tool: String,
    header: String,
    pub raw: Vec<u8>,
    pub expected: Option<Vec<u8>>,
}

pub fn all() -> Vec<Fixture> {
    let only = std::env::var("RTK_FIXTURES").ok();
    let folders =
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")).unwrap().flatten();
    let files =
        folders.flat_map(|folder| fs::read_dir(folder.path())).flatten().map(|file| file.unwrap().path());
    let mut files: Vec<_> = files.filter(|file| file.extension().is_some_and(|it| it == "txt")).collect();
    files.sort();
    let fixtures = files.into_iter().map(Fixture::read);
    fixtures
        .filter(|fixture| only.as_ref().is_none_or(|only| only.split(',').any(|tool| tool == fixture.tool)))
        .collect()
}

impl Fixture {
    fn read(path: PathBuf) -> Self {
        let bytes = fs::read(&path).unwrap();
        let start = memmem::find(&bytes, RAW).unwrap_or_else(|| panic!("{path:?} has no raw part"));
        let (header, body) = (&bytes[..start], &bytes[start + RAW.len()..]);
        let end = memmem::rfind(body, COMPACT);
        Self {
            tool: path.parent().unwrap().file_name().unwrap().to_str().unwrap().to_owned(),
            header: String::from_utf8(header.to_vec()).unwrap(),
            raw: body[..end.unwrap_or(body.len())].to_vec(),
            expected: end.map(|end| body[end + COMPACT.len()..].to_vec()),
            path,
        }
    }

    pub fn fields(&self, key: &str) -> impl Iterator<Item = &str> {
        self.header.lines().filter_map(move |line| line.strip_prefix(key)?.strip_prefix(": "))
    }

    pub fn field(&self, key: &str) -> &str {
        self.fields(key).next().unwrap_or_else(|| panic!("{:?} has no `{key}:`", self.path))
    }

    pub fn exit(&self) -> Exit {
        Exit::Code(self.field("status").parse().unwrap())
    }

    pub fn plan(&self) -> Option<Treatment> {
        let words =
            shlex::split(self.field("command")).unwrap_or_else(|| panic!("{:?}: bad command", self.path));
        catalog::plan(&Call::from_words(words).unwrap())
    }

    pub fn compacted(&self) -> Vec<u8> {
        self.plan().map_or(self.raw.clone(), |plan| filter::compact(recipe(&plan), &self.raw, self.exit()))
    }

    pub fn bless(&self, compact: &[u8]) {
        fs::write(&self.path, [self.header.as_bytes(), RAW, &self.raw, COMPACT, compact].concat()).unwrap();
    }
}

pub fn recipe(plan: &Treatment) -> Recipe {
    Recipe::from(plan).run_in(Path::new("/project"))
}
