//! The packages that `go test` passed or found no tests in: a row for each outcome, with their shared path once.

use super::names::Row;
use super::roots::folder_of;
use crate::filter::{Held, Line, Output, Recogniser};

const MOST_HELD: usize = 1000;
const LEAST_IN_BRACES: usize = 3;
const OUTCOMES: [&str; 3] = ["ok ", "ok (cached) ", "no test files "];

#[derive(Default)]
pub struct GoPackages {
    /// In the order of `OUTCOMES`.
    packages: [Vec<Held>; 3],
}

/// The whole parts that start every path.
fn shared_path(packages: &[Held]) -> Vec<u8> {
    let parts = |at: usize| packages[at].text.split(|&byte| byte == b'/');
    let shared =
        (0..packages.len()).map(|at| parts(at).zip(parts(0)).take_while(|(one, other)| one == other).count());
    parts(0).take(shared.min().unwrap_or_default()).collect::<Vec<_>>().join(&b'/')
}

impl Recogniser for GoPackages {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        let shape = crate::pattern!(r"^(?:ok  |\?   )\t(\S+)\t([\d.]+s|\(cached\)|\[no test files\])(.*)$");
        let Some((_, [package, outcome, remark])) = shape.captures(line.text).map(|found| found.extract())
        else {
            self.flush(true, out);
            return out.keep(line);
        };
        let outcome = b"([".iter().position(|&first| first == outcome[0]).map_or(0, |at| at + 1);
        if !remark.is_empty() {
            return out.keep(line.with(&[OUTCOMES[outcome].as_bytes(), package, remark].concat()));
        }
        self.packages[outcome].push(line.with(package).hold());
        if self.packages[outcome].len() >= MOST_HELD {
            self.flush(true, out);
        }
    }

    fn flush(&mut self, _quiet: bool, out: &mut dyn Output) {
        for (packages, outcome) in std::mem::take(&mut self.packages).iter().zip(OUTCOMES) {
            let shared = if packages.len() > 1 { shared_path(packages) } else { Vec::new() };
            let start = [outcome.as_bytes(), &shared, if shared.is_empty() { b"" } else { b"/: " }].concat();
            let mut row = Row::default();
            let start_of_name = if shared.is_empty() { 0 } else { shared.len() + 1 };
            let names = Vec::from_iter(
                packages.iter().map(|it| it.line().with(it.text.get(start_of_name..).unwrap_or(b"."))),
            );
            for siblings in names.chunk_by(|one, next| folder_of(one.text) == folder_of(next.text)) {
                match folder_of(siblings[0].text) {
                    folder @ [_, ..] if siblings.len() >= LEAST_IN_BRACES => {
                        let own = Vec::from_iter(siblings.iter().map(|name| &name.text[folder.len()..]));
                        let text = [folder, b"{", &own.join(&b','), b"}"].concat();
                        row.add(&start, siblings[0].with(&text), out);
                    }
                    _ => siblings.iter().for_each(|&name| row.add(&start, name, out)),
                }
            }
            row.end(out);
        }
    }
}
