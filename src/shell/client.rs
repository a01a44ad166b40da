//! Takes a command to its shell, and prints the answer.

use std::ffi::OsString;
use std::io::{BufReader, ErrorKind, Read};
use std::{env, thread};

use super::caller::Caller;
use super::connection;
use super::folder::Folder;
use super::printer::Printer;
use super::queue::{Job, Queue};
use super::recorder::Recorder;
use super::reply::Reply;
use super::sessions::{check_persistent, is_one_off, last_known, request};
use super::state::State;
use super::wire::{self, Action, Order, Outcome, check_command};
use super::worker::{Session, Worker};
use super::{Client, Kind, Name, rules};
use crate::sys::process::WIDE_EXIT_CODES;
use crate::sys::signals::{self, SIGKILL, SIGPIPE};
use crate::sys::socket::Socket;
use crate::sys::streams::{STDERR, STDOUT, Stream, Watch};
use crate::{Context, Error, Exit, Result, paths, warn};

pub use super::wire::LONGEST_COMMAND;

pub struct Run {
    pub name: Name,
    /// One script, or the words of one command.
    pub words: Vec<OsString>,
    pub timeout_ms: u64,
    pub reset: bool,
    pub kind: Option<Kind>,
    /// The caller vouches that the model reads.
    pub for_model: bool,
}

pub fn run(agent: &Client, run: Run) -> Result<Exit> {
    signals::ignore(&[SIGPIPE]);
    let Run { name, words, timeout_ms, reset, kind, for_model } = run;
    if env::var("RTK_SHELL").is_ok_and(|inside| inside == format!("{}/{name}", agent.session))
        && !is_one_off()
    {
        let error = Error::new(format!("this command runs in shell `{name}`, which would wait for itself"));
        return Err(error.hint("use another --name"));
    }
    let caller = Caller::here(agent.owner)?;
    let mut printer = Printer::new(for_model, caller.disabled);
    // The state file is read only for words that PowerShell would need quoted differently.
    let is_plain = Kind::Bash.script(&words) == Kind::Pwsh.script(&words);
    let known_kind = || (!is_plain).then(|| last_known(&agent.session, &name)).flatten().map(|it| it.shell);
    let command = kind.or_else(known_kind).unwrap_or_default().script(&words);
    check_command(&command)?;
    let mut order = Order {
        is_sent: false,
        follows_caller: true,
        kind,
        readers: printer.readers,
        ..Order::unattended(name.clone(), command, Some(timeout_ms), reset)
    };
    if let Err(refusal) = rules::check(&mut order, &agent.session, &caller.folder) {
        printer.note(&format!("nothing was run: {refusal}"));
        return Ok(end_here(agent, &name, caller, Exit::CANNOT_RUN, &mut printer));
    }
    let shell = kind.or_else(|| Some(last_known(&agent.session, &name)?.shell)).unwrap_or_default();
    printer.expect(&order.command, shell.language());
    if is_one_off() {
        return run_once(agent, order, caller, &mut printer);
    }

    let reached = Folder::open(&agent.session).and_then(|(folder, lock)| {
        Ok((connection::ask(&folder, lock, &Action::Run(order.clone()), &caller)?, folder))
    });
    match reached {
        Ok((answer, folder)) => {
            print(answer.get_ref().stream(), answer, &name, &mut printer).unwrap_or_else(|| {
                // A new supervisor clears up after the lost one.
                let _ = request(&folder, &Action::Save, &Caller::default());
                printer.note("the shell ended with its supervisor, and the command was stopped");
                Ok(end_here(agent, &name, caller, Exit::Signal(SIGKILL), &mut printer))
            })
        }
        // In another folder than the shell's, the command could do harm.
        Err(error) if last_known(&agent.session, &name).is_some() => Err(error),
        Err(error) => {
            warn(format_args!("{error}; this shell will not outlast the command"));
            run_once(agent, order, caller, &mut printer)
        }
    }
}

/// Prints the status line of a call that has no answer from its shell.
fn end_here(agent: &Client, name: &Name, caller: Caller, exit: Exit, printer: &mut Printer) -> Exit {
    let cwd = last_known(&agent.session, name).map_or(caller.folder, |shell| shell.folder());
    printer.status(name, &Outcome { code: exit.status(), cwd: cwd.to_string_lossy().into() });
    Exit::Code(exit.status() as u32)
}

/// `None` when the answer breaks off.
fn print(
    from: Stream,
    mut answer: BufReader<impl Read>,
    name: &Name,
    printer: &mut Printer,
) -> Option<Result<Exit>> {
    loop {
        let is_quiet =
            |patience| answer.buffer().is_empty() && !Watch::readable(from).wait(Some(patience)).woke();
        if printer.patience().is_some_and(is_quiet) {
            let _ = printer.release(true);
        }
        let (tag, bytes) = wire::take(&mut answer).ok()?;
        match tag {
            wire::NOTE => printer.note(&String::from_utf8_lossy(&bytes)),
            wire::BACKGROUND => drop(printer.write(STDOUT, &bytes)),
            wire::REFUSED => return Some(Err(Error::new(String::from_utf8_lossy(&bytes)))),
            wire::DONE => {
                let outcome: Outcome = serde_json::from_slice(&bytes).ok()?;
                printer.status(name, &outcome);
                return Some(Ok(Exit::Code(match outcome.code as u8 {
                    _ if WIDE_EXIT_CODES => outcome.code as u32,
                    0 if outcome.code != 0 => 1,
                    code => code.into(),
                })));
            }
            _ => match printer.output(if tag == wire::STDERR { STDERR } else { STDOUT }, &bytes) {
                Ok(()) => {}
                Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                    return Some(Ok(Exit::Signal(SIGPIPE)));
                }
                Err(error) => return Some(Err(error).context("cannot write the output")),
            },
        }
    }
}

/// Runs the command with this process as the supervisor, and stores nothing.
fn run_once(agent: &Client, order: Order, caller: Caller, printer: &mut Printer) -> Result<Exit> {
    let name = order.name.clone();
    let session = Session {
        name: agent.session.clone(),
        recorder: Recorder::new(None, State::new(agent.session.clone())),
        scratch: paths::create_in_temp("").context("cannot create a folder for the shell")?,
    };
    let worker = Worker::new(name.clone(), session.into(), Queue::new()?);
    let (ours, theirs) = Socket::pair()?;
    let job = Job { order, caller, reply: Reply::to(theirs.into()) };
    let thread = thread::spawn(|| worker.work_once(job));
    let printed = print((&ours).into(), BufReader::new(ours), &name, printer);
    let _ = thread.join();
    printed.unwrap_or_else(|| Err(Error::new("the shell gave no result")))
}

/// Returns once the command is in the shell's queue.
pub fn send(
    agent: &Client,
    name: Name,
    command: String,
    timeout_ms: Option<u64>,
    reset: bool,
) -> Result<Exit> {
    check_persistent()?;
    check_command(command.as_bytes())?;
    let caller = Caller::here(agent.owner)?;
    let mut order =
        Order { follows_caller: true, ..Order::unattended(name, command.into(), timeout_ms, reset) };
    if let Err(refusal) = rules::check(&mut order, &agent.session, &caller.folder) {
        warn(format_args!("nothing was sent: {refusal}"));
        return Ok(Exit::CANNOT_RUN);
    }
    request(&Folder::open(&agent.session)?.0, &Action::Run(order), &caller).map(|()| Exit::SUCCESS)
}
