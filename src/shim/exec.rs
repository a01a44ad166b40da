//! `rtk shim exec`: one command, with the links on PATH and its output stamped.

use crate::bash::{Simple, scripts, wrappers};
use crate::policy::{self, Scripts, Verdict};
use crate::reader::stamp::{self, Stamp};
use crate::reader::witness;
use crate::sys::streams::{Kind, STDERR, STDOUT, Stream};
use crate::tool::{Program, link};
use crate::{Call, Exit, Via, config, links, sys, warn};

pub fn run(call: Call) -> Exit {
    // A stamp from further out knows better: `rtk shim exec -- git diff > p` under an agent writes a file.
    if Stamp::inherited().is_none() {
        // A file is kept for a program to read, unless it is an agent's own channel.
        let is_channel = |&output: &Stream| output.kind() != Some(Kind::File) || witness::is_model(output);
        sys::set_variable(
            stamp::VARIABLE,
            Stamp::of([STDOUT, STDERR].into_iter().filter(is_channel)).to_string(),
        );
        sys::set_variable(stamp::FOLDER, std::env::current_dir().unwrap_or_default());
    }
    if let Some(refusal) = refusal_past_links(&call) {
        warn(refusal);
        return Exit::CANNOT_RUN;
    }
    let permissions = &config::get().permissions;
    let link = match links::activate() {
        Ok(folder) => {
            Some(folder.join(link::file_for(call.tool()))).filter(|link| !call.has_path() && link.is_file())
        }
        Err(error) if !(permissions.deny.is_empty() && permissions.ask.is_empty()) => {
            warn(error.hint("your rules need them, so nothing was run; make HOME or TMPDIR writable"));
            return Exit::CANNOT_RUN;
        }
        Err(error) => {
            warn(error.hint("the command runs without them; make HOME or TMPDIR writable"));
            None
        }
    };
    match link {
        Some(file) => Program { file, name: call.program, args: call.args }.exec(),
        None => super::run(call, Via::Link),
    }
}

/// The links judge a script's calls one by one. Where some may pass them by, a deny stops all of its text.
fn refusal_past_links(call: &Call) -> Option<String> {
    let (words, config) = (call.texts(), config::get());
    config.permissions.deny.first()?;
    let may_pass = |command: &Simple| {
        let words = command.texts();
        let sets_path =
            command.assignments.iter().chain(&command.words).any(|word| word.text.starts_with("PATH="));
        sets_path
            || wrappers::chain(&words)
                .any(|call| call.program.contains('/') || ["source", "."].contains(&&*call.program))
    };
    let is_login = words.iter().any(|word| ["-l", "-lc", "-cl", "--login"].contains(&word.as_str()));
    let mut texts =
        scripts::inner(&words[0], &words[1..]).into_iter().filter_map(|it| it.dialect.parse(&it.text).ok());
    texts.any(|script| is_login || script.commands.iter().any(may_pass)).then_some(())?;
    Some(policy::judge(&words, config, Scripts::Read).verdict)
        .filter(|it| matches!(it, Verdict::Deny(_)))?
        .message()
}
