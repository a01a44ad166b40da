//! Turborepo, `pnpm -r` and `bun --filter` put a task's name before each of its lines. Here the name becomes a heading,
//! and each task has recognisers of its own, since their lines come mixed. A line of no task ends the heading.

use crate::filter::cued::Cued;
use crate::filter::{Line, Output, Recogniser};
use crate::pattern;

pub const NAME: &str = "workspace-tasks";
const MOST_TASKS: usize = 32;
/// Bun announces no task, and the last lines of a run may not hold its start. The usual names count there.
const TASK_START: &str = r"(?x)
      ^(\S+:\S+):\ cache\ (?:miss|hit|bypass)\b | ^(\S+\ [\w:.-]+)\$\ \S
    | ^([\w@/.-]+\ [\w:.-]+):\ (?:bun\ test\ v|\(pass\)\ )
    | ^((?:[\w@/.-]+:|@[\w/.-]+\ )(?:build|test|lint|typecheck|check-types)(?::[a-z][\w-]*)*):\ ";

struct Task {
    /// The name and its colon.
    prefix: Vec<u8>,
    recognisers: Cued,
}

#[derive(Default)]
pub struct WorkspaceTasks {
    /// The one that printed last comes last.
    tasks: Vec<Task>,
    heading: Vec<u8>,
    last_line: u64,
    is_verbose: bool,
    is_fragment: bool,
}

impl Recogniser for WorkspaceTasks {
    fn line(&mut self, line: Line, out: &mut dyn Output) {
        self.last_line = line.number;
        self.note_start(line.text, out);
        let found = self.tasks.iter().enumerate().find_map(|(at, task)| {
            let rest = line.text.strip_prefix(&task.prefix[..])?;
            Some((at, if rest.is_empty() { rest } else { rest.strip_prefix(b" ")? }))
        });
        let Some((at, rest)) = found else {
            self.flush(false, out);
            self.end_heading(out);
            return out.keep(line);
        };
        if pattern!(r"^cache (miss|bypass), (force )?executing [0-9a-f]+$").is_match(rest) {
            return;
        }
        let mut task = self.tasks.remove(at);
        task.recognisers.line(line.with(rest), &mut Headed::new(&task.prefix, &mut self.heading, out));
        self.tasks.push(task);
    }

    fn be_verbose(&mut self) {
        self.is_verbose = true;
    }

    fn be_fragment(&mut self) {
        self.is_fragment = true;
    }

    fn flush(&mut self, quiet: bool, out: &mut dyn Output) {
        for task in &mut self.tasks {
            task.recognisers.flush(quiet, &mut Headed::new(&task.prefix, &mut self.heading, out));
        }
    }

    fn finish(&mut self, failed: bool, out: &mut dyn Output) {
        for mut task in self.tasks.drain(..) {
            task.recognisers.finish(failed, &mut Headed::new(&task.prefix, &mut self.heading, out));
        }
        self.end_heading(out);
    }
}

impl WorkspaceTasks {
    fn end_heading(&mut self, out: &mut dyn Output) {
        if let Some(name) = std::mem::take(&mut self.heading).strip_suffix(b":") {
            // The task itself may go on.
            let start: &[u8] = if self.is_fragment { b"[end of these lines of " } else { b"[end of " };
            out.keep(Line::new(&[start, name, b"]"].concat(), self.last_line));
        }
    }

    fn note_start(&mut self, text: &[u8], out: &mut dyn Output) {
        let name =
            pattern!(TASK_START).captures(text).and_then(|found| found.iter().skip(1).flatten().next());
        let Some(prefix) = name.map(|name| [name.as_bytes(), b":"].concat()) else { return };
        if self.tasks.iter().any(|task| task.prefix == prefix) {
            return;
        }
        // Later lines of the longest silent task keep their prefix.
        if self.tasks.len() == MOST_TASKS {
            let mut task = self.tasks.remove(0);
            task.recognisers.finish(true, &mut Headed::new(&task.prefix, &mut self.heading, out));
        }
        let mut recognisers = Cued::besides(&[NAME]);
        if self.is_verbose {
            recognisers.be_verbose();
        }
        if self.is_fragment {
            recognisers.be_fragment();
        }
        self.tasks.push(Task { prefix, recognisers });
    }
}

/// Writes a task's heading before its line, unless that is the heading above.
struct Headed<'a> {
    prefix: &'a [u8],
    heading: &'a mut Vec<u8>,
    out: &'a mut dyn Output,
}

impl<'a> Headed<'a> {
    fn new(prefix: &'a [u8], heading: &'a mut Vec<u8>, out: &'a mut dyn Output) -> Self {
        Self { prefix, heading, out }
    }
}

impl Output for Headed<'_> {
    fn keep(&mut self, line: Line) {
        if self.heading != self.prefix {
            if line.is_blank() {
                return;
            }
            self.prefix.clone_into(self.heading);
            self.out.keep(line.with(self.prefix));
        }
        self.out.keep(line);
    }

    fn hide(&mut self, number: u64) -> bool {
        self.out.hide(number)
    }

    fn section(&mut self, name: Line) {
        self.out.section(name);
    }
}
