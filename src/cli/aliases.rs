//! The typed form, with upstream's spellings.
//!
//! The rewriter only puts `rtk` in front of a command, so a program on PATH always runs as typed.
//! The other spellings apply where the name would otherwise not be found.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::tool::resolve;
use crate::{Call, Error, Exit, Via, shim, sys, warn};

/// Upstream's commands that rtk does not have, and the nearest thing that it does.
const ABSENT: &[(&[&str], &str)] = &[
    (
        &["learn", "session", "cc-economics"],
        "`rtk discover` reads past sessions, and `rtk gain` shows savings",
    ),
    (&["hook-audit"], "`rtk doctor` checks the hooks"),
    (
        &["llm-proxy", "pipeline", "methods", "plugins", "tasks"],
        "rtk compacts shell output, and is no model proxy",
    ),
];

const LINTERS: &[&str] = &["eslint", "biome", "oxlint", "ruff", "pylint", "flake8", "mypy"];

/// Runs `rtk TOOL ...`.
pub fn run_typed(mut call: Call) -> Exit {
    let entry = if take_no_compact(&mut call) { Via::Bypass } else { Via::Typed };
    let name = call.program.to_string_lossy().into_owned();
    let absent = ABSENT.iter().find(|(names, _)| names.contains(&name.as_str()));
    let is_alias = matches!(name.as_str(), "lint" | "telemetry") || absent.is_some();
    if !is_alias || is_on_path(&call) {
        return shim::run(installed(call), entry);
    }
    if let Some((_, instead)) = absent {
        warn(Error::new(format!("`rtk {name}` is not part of this rtk")).hint(instead));
        return Exit::FAILURE;
    }
    if name == "telemetry" {
        // A success, as set-up scripts run `rtk telemetry disable`.
        let _ =
            writeln!(io::stdout(), "rtk has no telemetry; `rtk purge` deletes what it keeps on this machine");
        return Exit::SUCCESS;
    }
    shim::run(installed(with_default_tool(call.args, LINTERS, "eslint")), entry)
}

fn is_on_path(call: &Call) -> bool {
    resolve::real_tool(call).is_some()
}

/// The call that `args` spell out if they start with one of `tools`, or else `args` given to `default`.
pub fn with_default_tool(mut args: Vec<std::ffi::OsString>, tools: &[&str], default: &str) -> Call {
    let named = args.first().is_some_and(|first| tools.iter().any(|tool| first == tool));
    Call { program: if named { args.remove(0) } else { default.into() }, args }
}

/// Points a call at the project's own copy of a tool that is not on PATH. Nothing is downloaded.
pub fn installed(call: Call) -> Call {
    let folder = crate::catalog::tool(&call.program).map_or("", |tool| tool.project_folder);
    if folder.is_empty() || is_on_path(&call) {
        return call;
    }
    let here = env::current_dir().unwrap_or_default();
    let root = crate::paths::project_root(&here);
    let folders = here.ancestors().take_while(|parent| parent.starts_with(&root));
    let mut files =
        folders.map(|parent| parent.join(folder).join(&call.program).components().collect::<PathBuf>());
    match (files.find(|file| file.is_file() && sys::files::may_execute(file)), call.program.to_str()) {
        (Some(file), Some("next")) if call.args.is_empty() => {
            Call { program: file.into(), args: vec!["build".into()] }
        }
        (Some(file), _) => Call { program: file.into(), ..call },
        (None, Some("gradlew")) => Call { program: "gradle".into(), ..call },
        (None, _) => call,
    }
}

/// `git diff --no-compact`, which git itself would refuse.
fn take_no_compact(call: &mut Call) -> bool {
    let options = call.args.iter().take_while(|word| *word != "--");
    let shows_diff = |word: &std::ffi::OsString| word == "diff" || word == "show";
    let Some(at) = options.into_iter().position(|word| word == "--no-compact") else { return false };
    let is_value =
        at > 0 && ["-S", "-G", "-m", "-e", "--grep"].iter().any(|option| call.args[at - 1] == *option);
    let taken = call.tool() == "git" && call.args[..at].iter().any(shows_diff) && !is_value;
    if taken {
        call.args.remove(at);
    }
    taken
}
