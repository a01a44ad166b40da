use std::io::{self, BufWriter, Write};

use jiff::tz::TimeZone;
use regex::bytes::Regex;

use crate::reader::{self, Reader, witness};
use crate::store::journal::{self, Event, Meter};
use crate::store::recall::{self, Entry, Query};
use crate::sys::streams::STDOUT;
use crate::{Error, Exit, Result};

/// Show output that rtk has cut
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rtk recall 5f3a9c1e --grep 'error|warning'")]
pub struct Args {
    /// From the mark in the output; a prefix is enough. Without it, this project's last cut
    id: Option<String>,
    /// The whole output, not only what was cut
    #[arg(long)]
    full: bool,
    /// Start at this line of the whole output
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    from: Option<u64>,
    /// Start at this byte of the `--from` line
    #[arg(long, value_name = "N", requires = "from", value_parser = clap::value_parser!(u64).range(1..))]
    byte: Option<u64>,
    /// Show at most this many lines
    #[arg(long, value_name = "N")]
    lines: Option<u64>,
    /// Only the lines of the whole output that match, with their numbers
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    grep: Option<String>,
    /// List the stored entries, newest first. An agent gets those of its project
    #[arg(long)]
    list: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let keeps_to_project = witness::under_agent();
    if args.list {
        return list(if keeps_to_project { recall::of_project().collect() } else { recall::all() });
    }
    let entry = match &args.id {
        Some(id) => recall::find(id, keeps_to_project)?,
        None => {
            (recall::of_project().next()).ok_or_else(|| Error::new("nothing is stored for this project"))?
        }
    };
    let pattern = args.grep.as_deref().map(Regex::new).transpose().map_err(|cause| {
        let cause = cause.to_string();
        Error::new(format!("bad `--grep` pattern: {}", cause.lines().last().unwrap_or_default()))
            .hint("put a backslash before special characters")
    })?;
    let model_reads = reader::judge(STDOUT) != Reader::Program && !STDOUT.is_terminal();
    let page = (model_reads && !args.full).then(|| crate::config::get().limits.in_force().content);
    let query = Query { full: args.full, from: args.from, byte: args.byte, lines: args.lines, pattern, page };
    let mut out = Metered(BufWriter::new(io::stdout().lock()), Meter::default());
    let answered = query.answer(&entry, &mut out);
    out.flush()?;
    journal::record(Event::Recalled { label: &entry.label(), shown: out.1 }, witness::agent());
    answered.map(|()| Exit::SUCCESS)
}

fn list(entries: Vec<Entry>) -> Result<Exit> {
    let mut out = io::stdout().lock();
    if entries.is_empty() {
        writeln!(out, "Nothing is stored.")?;
    }
    for entry in entries {
        let time = jiff::Timestamp::try_from(entry.time)
            .map(|time| TimeZone::system().to_datetime(time).strftime("%F %R").to_string());
        writeln!(
            out,
            "{}  {}  {:>8} bytes  {}",
            entry.id,
            time.unwrap_or_default(),
            entry.bytes,
            entry.label()
        )?;
    }
    Ok(Exit::SUCCESS)
}

struct Metered<W>(W, Meter);

impl<W: Write> Write for Metered<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&written| self.1.feed(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
