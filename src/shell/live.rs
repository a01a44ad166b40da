//! A running shell, from the supervisor's side.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use memchr::memmem;

use super::caller::Caller;
use super::dialect::{Kind, READY, RUN_TEXT, Report, Step};
use super::exports::{self, Change, Variables};
use super::linker::Linker;
use super::output::Background;
use super::parting::Parting;
use super::tree::Tree;
use super::wire::Order;
use crate::policy::pass;
use crate::reader::stamp;
use crate::sys::signals::{self, SIGKILL, SIGURG};
use crate::sys::socket::Socket;
use crate::sys::streams::{self, Owned, Watch};
use crate::sys::{Pid, files, process, random_name};
use crate::{Context, Error, Exit, Result, paths};

const START_LIMIT: Duration = Duration::from_secs(60);
/// More than a report can be, since the system limits an environment's size.
const LONGEST_REPORT: usize = 8 << 20;

pub struct Launch<'a> {
    pub kind: Kind,
    pub rtk: &'a Path,
    /// The shell's scratch folder is made in here.
    pub scratch: &'a Path,
    pub folder: PathBuf,
    pub inherited: Variables,
    /// Applied to `inherited`.
    pub changes: Vec<Change>,
}

pub struct Live {
    pub kind: Kind,
    pub tree: Tree,
    pub scratch: PathBuf,
    pub folder: PathBuf,
    pub background: Background,
    /// Whether the shell reported its last state as it ended. It cannot after `exec` or SIGKILL.
    pub has_parted: bool,
    inherited: Variables,
    exports: Variables,
    linker: Linker,
    disabled: bool,
    keeper: Child,
    lifeline: Socket,
    parting: Option<Parting>,
    input: ChildStdin,
    reports: ChildStdout,
    heard: Vec<u8>,
    /// Marks the report that is awaited.
    token: String,
}

impl Live {
    pub fn start(launch: Launch) -> Result<Self> {
        let Launch { kind, rtk, scratch, folder, inherited, changes } = launch;
        if !folder.is_dir() {
            return Err(Error::new("cannot start a shell, as the working folder has been deleted"));
        }
        if process::POWERSHELL_IS_USUAL && kind != Kind::Pwsh {
            return Err(
                Error::new(format!("`{kind}` cannot be kept alive on this system")).hint("use --shell pwsh")
            );
        }
        let program =
            which::which_in(kind.to_string(), inherited.get(OsStr::new("PATH")), &folder).map_err(|_| {
                Error::new(format!("`{kind}` is not on PATH")).hint("install it, or pick another --shell")
            })?;
        let mut exports = inherited.clone();
        for (name, value) in changes {
            exports.remove(&name);
            exports.extend(value.map(|value| (name, value)));
        }
        let create_in = |parent: &Path| tempfile::Builder::new().prefix("").rand_bytes(4).tempdir_in(parent);
        // A full disk has no room even for a folder.
        let scratch = (paths::create_private(scratch).and_then(|()| create_in(scratch)))
            .or_else(|_| create_in(&paths::create_in_temp("")?))?;
        let parting = Parting::listen(&scratch.path().join("parting"))?;
        let (lifeline, keepers_end) = Socket::pair()?;
        let mut keeper = process::detached(&mut process::rtk(rtk))
            .args(["shell", "keep", "--"])
            .args([scratch.path(), &program])
            .args(kind.arguments())
            .env_clear()
            .envs(&exports)
            // An interactive bash would trim the user's history file as it starts.
            .envs([("HISTFILE", Path::new("")), ("PWD", &folder)])
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Owned::from(keepers_end))
            .spawn()
            .context(format_args!("cannot start a shell in `{}`", folder.display()))?;
        let said = read_line(&lifeline);
        let (Ok(shell), Some(input), Some(reports)) =
            (said.parse(), keeper.stdin.take(), keeper.stdout.take())
        else {
            let _ = keeper.wait();
            return Err(Error::new(said.strip_prefix("rtk: ").unwrap_or("cannot start the shell's keeper")));
        };
        let address = files::offer_fifo(&scratch.path().join("parting"), &parting.writer, shell);
        let mut live = Self {
            kind,
            tree: Tree { shell, keeper: Some(keeper.id() as Pid) },
            scratch: scratch.keep(),
            folder,
            background: Background::default(),
            has_parted: false,
            inherited,
            exports,
            linker: Linker::default(),
            disabled: false,
            keeper,
            lifeline,
            parting: Some(parting),
            input,
            reports,
            heard: Vec::new(),
            token: random_name(),
        };
        live.say(&kind.greeting(&address, &live.token));
        if live.await_report() {
            return Ok(live);
        }
        let status = live.end();
        Err(Error::new(format!("`{}` did not come up (status {status})", program.display())))
    }

    fn await_report(&mut self) -> bool {
        let start = Instant::now();
        while let Some(left) = START_LIMIT.checked_sub(start.elapsed()) {
            let mut watches = self.watches();
            streams::wait(&mut watches, Some(left));
            if watches[1].woke() {
                break;
            }
            if watches[0].woke() && self.listen().is_some() {
                return true;
            }
        }
        false
    }

    /// The first wakes when the shell reports, and the second when it has ended.
    pub fn watches(&self) -> [Watch; 2] {
        [Watch::readable(&self.reports), Watch::readable(&self.lifeline)]
    }

    /// Whether the shell has ended, even if its keeper is still sweeping up.
    pub fn is_dead(&self) -> bool {
        process::find(self.tree.shell).is_none()
            || Watch::readable(&self.lifeline).wait(Some(Duration::ZERO)).woke()
    }

    pub fn is_in(&self, folder: &Path) -> bool {
        files::id(folder).is_some_and(|id| Some(id) == files::id(&self.folder))
    }

    /// False when the shell is not there afterwards.
    pub fn move_to(&mut self, folder: &Path) -> bool {
        self.token = random_name();
        self.say(&self.kind.change_folder(folder, &self.token));
        self.await_report() && self.is_in(folder)
    }

    /// Hands a command to the shell.
    pub fn begin(&mut self, order: &Order, caller: &Caller, stamp: &str, outputs: &[PathBuf]) {
        let script = self.scratch.join("command");
        let is_written = overwrite(&script, if order.is_secret { RUN_TEXT } else { &order.command }).is_ok();

        let mut variables: Vec<Change> = Vec::new();
        if self.exports.get(OsStr::new(stamp::VARIABLE)).is_none_or(|old| old != stamp) {
            variables.push((stamp::VARIABLE.into(), Some(stamp.into())));
        }
        if std::mem::replace(&mut self.disabled, caller.disabled) != caller.disabled {
            variables.push(("RTK_DISABLED".into(), caller.disabled.then(|| "1".into())));
        }
        let pass = order.pass.clone().map(Into::into);
        if self.exports.get(OsStr::new(pass::VARIABLE)) != pass.as_ref() {
            variables.push((pass::VARIABLE.into(), pass));
        }
        if let Some(path) = self.exports.get(OsStr::new("PATH"))
            && let Some(linked) = self.linker.relink(path, &self.folder, caller, &self.inherited)
        {
            variables.push(("PATH".into(), Some(linked)));
        }

        self.token = random_name();
        self.heard.clear();
        let step = Step {
            variables: &variables,
            script: is_written.then_some(&script),
            text: (order.is_secret || !is_written).then_some(&order.command),
            encoding: caller.encoding().map(|encoding| encoding.name()).filter(|&name| name != "UTF-8"),
            out: &outputs[0],
            err: outputs.get(1).map(|it| &**it),
        };
        self.say(&self.kind.order(&step, &self.token));
    }

    /// Reads what the shell has written, and gives the command's status once its report is whole.
    pub fn listen(&mut self) -> Option<i32> {
        let mut chunk = [0; 8192];
        let count = self.reports.read(&mut chunk).unwrap_or(0);
        if self.heard.len() > LONGEST_REPORT {
            self.heard.drain(..LONGEST_REPORT / 2);
        }
        self.heard.extend(&chunk[..count]);
        let report = chunk[..count].contains(&0).then(|| Report::find(&self.heard, &self.token))??;
        self.heard.clear();
        Some(self.absorb(report))
    }

    fn absorb(&mut self, report: Report) -> i32 {
        if report.folder.is_absolute() {
            self.folder = report.folder;
        }
        self.exports = report.exports;
        report.code
    }

    /// The first step in stopping a command. Only PowerShell needs it to become ready.
    pub fn prepare_to_stop(&mut self) {
        if self.kind == Kind::Pwsh {
            self.say(&self.kind.ask_for_report(&self.token));
        }
    }

    /// Until it is, the end of a program would only start the script's next one.
    pub fn is_ready_to_stop(&self) -> bool {
        memmem::find(&self.heard, READY).is_some()
    }

    /// Tells the shell to drop the rest of its command. The last interrupt may have hit the request for
    /// the report, so a later one asks `again`.
    pub fn interrupt(&mut self, again: bool) {
        if self.kind != Kind::Pwsh {
            signals::send(self.tree.shell, SIGURG);
            if again {
                self.say(&self.kind.ask_for_report(&self.token));
            }
        }
    }

    /// A shell that is gone shows on the lifeline.
    fn say(&mut self, bytes: &[u8]) {
        let _ = self.input.write_all(bytes);
    }

    /// What the shell has changed in its environment.
    pub fn changed_exports(&self) -> Vec<Change> {
        exports::changes(&self.inherited, &self.exports).collect()
    }

    /// Ends the shell and all that it started, takes in its last state, and gives its status.
    pub fn end(&mut self) -> i32 {
        let _ = self.lifeline.write_all(b"\n");
        let status = read_line(&self.lifeline).parse().unwrap_or_else(|_| {
            Tree { keeper: None, ..self.tree }.sweep(None);
            Exit::Signal(SIGKILL).status()
        });
        if let Some(report) = self.parting.take().and_then(Parting::report) {
            self.absorb(report);
            self.has_parted = true;
        }
        let _ = self.lifeline.shutdown(Shutdown::Both);
        let _ = self.keeper.wait();
        let _ = fs::remove_dir_all(&self.scratch);
        status
    }
}

/// Emptying the file first would make ext4 flush it.
fn overwrite(path: &Path, script: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).create(true).truncate(false).open(path)?;
    file.write_all(&[script, b"\n"].concat())?;
    file.set_len(script.len() as u64 + 1)
}

/// Byte by byte, so that the next line still wakes a watch on the socket.
fn read_line(stream: &Socket) -> String {
    let mut line = String::new();
    let _ = BufReader::with_capacity(1, stream).read_line(&mut line);
    line.trim_end().into()
}
