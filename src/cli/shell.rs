use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use clap::{Subcommand, value_parser};
use serde_json::json;

use crate::shell::client::{self, LONGEST_COMMAND};
use crate::shell::state::{Entry, Shell};
use crate::shell::{Client, Kind, Name, keeper, path_with_links, sessions, supervisor, visible};
use crate::{Error, Exit, Result};

/// Run commands in named shells that keep their folder, variables, aliases and functions
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rtk shell run -- 'cd src && export MODE=dev'\n  rtk shell run -- 'ls; echo $MODE'"
)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Args)]
struct Target {
    /// The group of shells [default: the calling agent's, or else the project's]
    #[arg(long)]
    session: Option<Name>,
    /// The shell
    #[arg(long, default_value = "main")]
    name: Name,
}

#[derive(clap::Args)]
struct Conditions {
    /// End the shell first, and start a clean one in this folder
    #[arg(long)]
    reset: bool,
    /// End the session's shells when this process ends [default: the calling agent]
    #[arg(long, value_name = "PID", value_parser = value_parser!(i32).range(1..))]
    owner: Option<i32>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a command in a shell, which starts on first use
    #[command(after_help = "Example:\n  rtk shell run --name build --timeout 600000 -- 'cd api && make'")]
    Run {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        conditions: Conditions,
        /// Stop the command after this many milliseconds
        #[arg(long, value_name = "MS", default_value_t = 120_000, value_parser = value_parser!(u64).range(1..))]
        timeout: u64,
        /// The kind of shell to start [default: bash]
        #[arg(long)]
        shell: Option<Kind>,
        /// Take it that the model reads the output; for an agent's plugin
        #[arg(long)]
        for_model: bool,
        /// Read the script from stdin
        #[arg(long, conflicts_with = "words")]
        stdin: bool,
        /// A script in one argument, or the words of one command
        #[arg(trailing_var_arg = true, value_name = "COMMAND", required_unless_present_any = ["reset", "stdin"])]
        words: Vec<OsString>,
    },
    /// Queue a script in a shell without waiting for it, as the dock does
    #[command(after_help = "Example:\n  rtk shell send --name server -- 'npm run dev'")]
    Send {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        conditions: Conditions,
        /// Stop the command after this many milliseconds [default: never]
        #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..))]
        timeout: Option<u64>,
        script: String,
    },
    /// List the shells
    #[command(after_help = "Example:\n  rtk shell list --json")]
    List {
        /// Only this session's
        #[arg(long)]
        session: Option<Name>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show a shell's recent commands and their output
    #[command(after_help = "Example:\n  rtk shell log --name build")]
    Log {
        #[command(flatten)]
        target: Target,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// End a session's shells and every process that they started, and forget their variables
    #[command(after_help = "Example:\n  rtk shell kill server")]
    Kill {
        /// The group of shells [default: the calling agent's, or else the project's]
        #[arg(long)]
        session: Option<Name>,
        /// Only this shell
        #[arg(value_name = "NAME")]
        shell: Option<Name>,
        /// The same as NAME
        #[arg(long, conflicts_with = "shell")]
        name: Option<Name>,
        /// In every session
        #[arg(long, conflicts_with = "session")]
        all: bool,
    },
    /// What OpenCode's rules have to be asked about the script on stdin
    #[command(hide = true)]
    Scan {
        #[command(flatten)]
        target: Target,
        #[arg(long)]
        reset: bool,
    },
    #[command(hide = true)]
    StateFile { session: Name },
    #[command(hide = true)]
    Links,
    #[command(hide = true)]
    Supervise { root: PathBuf, session: Name },
    #[command(hide = true)]
    Keep { scratch: PathBuf, program: PathBuf, arguments: Vec<OsString> },
}

pub fn run(args: Args) -> Result<Exit> {
    let mut out = io::stdout();
    match args.command {
        Command::Run {
            target,
            conditions: Conditions { reset, owner },
            timeout: timeout_ms,
            shell,
            for_model,
            stdin,
            words,
        } => {
            let words = if stdin { vec![read_script()?] } else { words };
            let run = client::Run { name: target.name, words, timeout_ms, reset, kind: shell, for_model };
            return client::run(&Client::find(target.session, owner), run);
        }
        Command::Send { target, conditions: Conditions { reset, owner }, timeout, script } => {
            return client::send(&Client::find(target.session, owner), target.name, script, timeout, reset);
        }
        Command::List { session, json } => list(session.as_ref(), json)?,
        Command::Log { target, json } => {
            log(&Client::find(target.session, None).session, &target.name, json)?
        }
        Command::Kill { session, shell, name, all } => {
            let session = (!all).then(|| Client::find(session, None).session);
            let killed = sessions::kill(session.as_ref(), shell.or(name).as_ref())?;
            if killed.is_empty() {
                writeln!(out, "no shell to end")?;
            }
            killed
                .iter()
                .try_for_each(|(session, name)| writeln!(out, "ended {name} in session {session}"))?;
        }
        Command::Scan { target, reset } => {
            let session = Client::find(target.session, None).session;
            let scan = crate::shell::permissions::scan(
                &session,
                &target.name,
                reset,
                &read_script()?.to_string_lossy(),
            );
            writeln!(out, "{}", json!(scan))?;
        }
        Command::StateFile { session } => writeln!(out, "{}", sessions::state_file(&session)?.display())?,
        Command::Links => out.write_all(path_with_links()?.as_encoded_bytes())?,
        Command::Supervise { root, session } => supervisor::supervise(root, session)?,
        Command::Keep { scratch, program, arguments } => keeper::keep(&scratch, &program, &arguments)?,
    }
    out.flush()?;
    Ok(Exit::SUCCESS)
}

fn read_script() -> Result<OsString> {
    let mut script = Vec::new();
    io::stdin().take(LONGEST_COMMAND as u64 + 1).read_to_end(&mut script)?;
    Ok(crate::sys::os_string(script))
}

fn list(session: Option<&Name>, as_json: bool) -> Result<()> {
    let states = sessions::states(session)?;
    let shells = states.iter().flat_map(|state| state.shells.iter().map(|shell| (&state.session, shell)));
    let mut out = io::stdout();
    if as_json {
        let row = |(session, Shell { name, shell, alive, running, pid, cwd, .. }): (_, &Shell)| json!({ "session": session, "name": name, "shell": shell, "alive": alive, "running": running, "pid": pid, "cwd": cwd });
        return Ok(writeln!(out, "{:#}", json!(shells.map(row).collect::<Vec<_>>()))?);
    }
    let mut rows = vec![["SESSION", "NAME", "SHELL", "STATE", "PID", "CWD"].map(String::from)];
    for (session, Shell { name, shell, alive, running, pid, cwd, .. }) in shells {
        let state =
            [(!alive, "ended"), (*running, "running")].iter().find(|it| it.0).map_or("idle", |it| it.1);
        let pid = pid.map_or("-".into(), |pid| pid.to_string());
        rows.push([
            session.to_string(),
            name.to_string(),
            shell.to_string(),
            state.into(),
            pid,
            visible(cwd).into(),
        ]);
    }
    if rows.len() == 1 {
        return Ok(writeln!(out, "no shells; `rtk shell run -- COMMAND` starts one")?);
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = [0, 1, 2, 3, 4].map(width);
    for [cells @ .., cwd] in &rows {
        cells.iter().zip(widths).try_for_each(|(cell, width)| write!(out, "{cell:width$}  "))?;
        writeln!(out, "{cwd}")?;
    }
    Ok(())
}

fn log(session: &Name, name: &Name, as_json: bool) -> Result<()> {
    let states = sessions::states(Some(session))?;
    let shell = states.iter().find_map(|state| state.shell(name)).ok_or_else(|| {
        Error::new(format!("session `{session}` has no shell `{name}`")).hint("`rtk shell list` shows them")
    })?;
    let mut out = io::stdout();
    if as_json {
        return Ok(writeln!(out, "{:#}", json!(shell.history))?);
    }
    for Entry { command, output, truncated, notes, code, .. } in &shell.history {
        let mut lines = vec![format!("$ {command}")];
        lines.extend(truncated.then(|| "[earlier output is not kept]".into()));
        lines.extend(output.lines().map(String::from));
        lines.extend(notes.iter().map(|note| format!("[rtk] {note}")));
        lines.extend(code.filter(|&code| code != 0).map(|code| format!("[code {code}]")));
        writeln!(out, "{}", visible(&lines.join("\n")))?;
    }
    Ok(())
}
