//! The process that holds one session's shells. It lives as long as any of them does.
//!
//! Its stdin is the listening socket and its stdout the session's lock, both from the client that started it.

use std::collections::HashMap;
use std::io::{BufReader, ErrorKind, Write};
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{env, fs};

use super::caller::Caller;
use super::ending::Ending;
use super::folder::Folder;
use super::inbox::Inboxes;
use super::queue::{Job, Queue};
use super::recorder::Recorder;
use super::reply::Reply;
use super::state::State;
use super::wire::{self, Action};
use super::worker::{Session, Worker};
use super::{Name, keeper};
use crate::sys::signals::{self, SIGPIPE};
use crate::sys::socket::{Listener, Socket};
use crate::sys::streams::{self, STDERR, STDIN, STDOUT, Watch};
use crate::sys::{Moment, Pid, files, process};
use crate::{Result, paths};

/// How often the state is saved and the inboxes are read.
const ROUND: Duration = Duration::from_millis(40);
/// How often the end of a shell is looked for while a client waits for it.
const HURRIED_ROUND: Duration = Duration::from_millis(5);
const MOST_SHELLS: usize = 64;
const KEPT_DAYS: u64 = 7;

struct Supervisor {
    folder: Folder,
    session: Arc<Session>,
    workers: HashMap<Name, (Arc<Queue>, JoinHandle<()>)>,
    /// The latest caller, whose environment a shell started from an inbox gets.
    caller: Option<Caller>,
    owners: HashMap<Pid, Option<Moment>>,
    inboxes: Inboxes,
    /// When a shell last lived.
    last_life: Instant,
    /// Clients that are still being answered.
    answering: Vec<Weak<Socket>>,
    /// Clients that learn from the end of their connection that their shells are gone.
    mourners: Vec<Socket>,
}

pub fn supervise(root: PathBuf, session: Name) -> Result<()> {
    // The caller may be waiting for one of its pipes to end.
    streams::close_all_but(&[STDIN, STDOUT, STDERR]);
    signals::ignore(&[SIGPIPE]);
    let listener = Listener::from(STDIN.duplicate()?);
    let folder = Folder { root, session };
    let inode_of_socket = || files::id(&folder.socket());
    let socket = inode_of_socket();
    let mut supervisor = Supervisor::take_over(folder.clone())?;

    // The client that started this process has connected already.
    let mut last_round = Instant::now();
    loop {
        let round = if supervisor.mourners.is_empty() { ROUND } else { HURRIED_ROUND };
        let left = round.saturating_sub(last_round.elapsed());
        if Watch::readable(&listener).wait(Some(left)).woke() {
            match listener.accept() {
                Ok((client, _)) => supervisor.serve(client),
                Err(_) => thread::sleep(round),
            }
        }
        if last_round.elapsed() >= round {
            last_round = Instant::now();
            if !supervisor.do_round(inode_of_socket() == socket) {
                break;
            }
        }
    }
    if inode_of_socket() == socket {
        let _ = fs::remove_file(folder.socket());
        let _ = fs::remove_dir_all(folder.scratch());
        supervisor.session.recorder.change_state(|state| state.supervisor = None);
        supervisor.session.recorder.save();
    }
    for old in Folder::all().iter().filter(|other| other.is_older_than(KEPT_DAYS)) {
        let _ = old.delete();
    }
    // Their connections end when this process does.
    std::mem::forget(supervisor.mourners);
    Ok(())
}

impl Supervisor {
    /// Shells that the state file calls alive have lost their supervisor.
    fn take_over(folder: Folder) -> Result<Self> {
        let _ = env::set_current_dir("/");
        let mut state = State::load(&folder)?;
        for shell in state.shells.iter_mut().filter(|shell| shell.alive) {
            shell
                .pid
                .zip(shell.pid_start)
                .into_iter()
                .for_each(|(pid, started)| keeper::stand_in(pid, started));
            shell.end(Ending::Crashed);
        }
        let _ = fs::remove_dir_all(folder.scratch());
        let _ = paths::create_private(&folder.inboxes());
        let recorder = Recorder::new(Some(folder.clone()), state);
        recorder.change_state(|state| state.supervisor = Some(process::own()));
        let session = Session { name: folder.session.clone(), recorder, scratch: folder.scratch() };
        Ok(Self {
            folder,
            session: session.into(),
            workers: HashMap::new(),
            caller: None,
            owners: HashMap::new(),
            inboxes: Inboxes::default(),
            last_life: Instant::now(),
            answering: Vec::new(),
            mourners: Vec::new(),
        })
    }

    /// A client that is dropped before it is accepted tries again.
    fn serve(&mut self, mut client: Socket) {
        let _ = client.set_read_timeout(Some(Duration::from_secs(1)));
        let (action, caller) = match wire::read_request(&mut BufReader::new(&client)) {
            Ok(request) => request,
            Err(error) if error.kind() == ErrorKind::Unsupported => {
                let pid = std::process::id();
                let reason =
                    format!("another version of rtk holds these shells; hint: `kill {pid}` ends them");
                return Reply::to(client.into()).refuse(reason);
            }
            Err(_) => return,
        };
        if client.write_all(&[wire::ACCEPTED, 0, 0, 0, 0]).is_err() {
            return;
        }
        match action {
            Action::Run(order) => {
                self.meet(caller.clone());
                let reply = if order.is_sent {
                    Reply::default()
                } else {
                    let client = Arc::new(client);
                    self.answering.push(Arc::downgrade(&client));
                    Reply::to(client)
                };
                self.enqueue(Job { order, caller, reply });
            }
            Action::Save => drop(self.session.recorder.save()),
            Action::Kill(name) => {
                let is_doomed = |it: &Name| name.as_ref().is_none_or(|name| name == it);
                let doomed = self.workers.iter().filter(|(it, _)| is_doomed(it));
                doomed.for_each(|(_, (queue, _))| queue.end(Ending::Killed));
                let recorder = &self.session.recorder;
                let names: Vec<_> =
                    recorder.read(|state| state.shells.iter().map(|it| it.name.clone()).collect());
                names.iter().filter(|it| is_doomed(it)).for_each(|it| recorder.forget_exports(it));
                self.mourners.push(client);
            }
        }
    }

    fn meet(&mut self, caller: Caller) {
        if let Some(owner) = caller.owner {
            self.owners.entry(owner).or_insert_with(|| process::find(owner).map(|it| it.started));
        }
        self.caller = Some(caller);
    }

    fn enqueue(&mut self, job: Job) {
        let name = job.order.name.clone();
        let refused = match self.workers.get(&name).filter(|(_, thread)| !thread.is_finished()) {
            Some((queue, _)) => {
                if job.order.reset {
                    queue.end(Ending::Reset);
                }
                queue.push(job)
            }
            None => Some(job),
        };
        let Some(job) = refused else { return };
        self.workers.remove(&name);
        if self.workers.len() >= MOST_SHELLS {
            let reason =
                format!("a session has at most {MOST_SHELLS} shells; hint: `rtk shell kill` ends some");
            return job.reply.refuse(reason);
        }
        match Queue::new() {
            Ok(queue) => {
                queue.push(job);
                let worker = Worker::new(name.clone(), Arc::clone(&self.session), Arc::clone(&queue));
                self.workers.insert(name, (queue, thread::spawn(|| worker.work())));
            }
            Err(error) => job.reply.refuse(format_args!("cannot start a shell: {error}")),
        }
    }

    fn read_inboxes(&mut self) {
        let Some(caller) = self.caller.clone() else { return };
        for (name, order) in self.inboxes.take(&self.folder, &self.session.recorder) {
            match order {
                Ok(order) => self.enqueue(Job { order, caller: caller.clone(), reply: Reply::default() }),
                Err(error) => {
                    self.session.recorder.change_state(|state| state.note(&name, &error.to_string()))
                }
            }
        }
    }

    /// False when it is time to exit.
    fn do_round(&mut self, is_reachable: bool) -> bool {
        let is_running = |(&pid, &started): (&Pid, &Option<Moment>)| {
            process::find(pid).is_some_and(|it| Some(it.started) == started)
        };
        let is_orphaned = !self.owners.is_empty() && !self.owners.iter().any(is_running);
        if is_orphaned || !is_reachable {
            self.workers.values().for_each(|(queue, _)| queue.end(Ending::Orphaned));
            (self.caller, self.owners) = (None, HashMap::new());
        }
        self.read_inboxes();
        self.workers.values().for_each(|(queue, _)| queue.turn_away_the_late());
        let is_ending = self.workers.values().any(|(queue, _)| queue.is_ending());
        self.workers.retain(|_, (queue, thread)| !queue.is_closed() && !thread.is_finished());
        self.answering.retain(|client| client.strong_count() > 0);
        if !self.workers.is_empty() {
            self.last_life = Instant::now();
        }
        let is_needed = !self.answering.is_empty() || self.keeps_secrets();
        if self.workers.is_empty() && !is_needed {
            return false;
        }
        self.session.recorder.save();
        // With no shell left, the mourners wait on for this process to end, unless it is still needed.
        if !is_ending && (self.session.recorder.read(State::has_live_shell) || is_needed) {
            self.mourners.clear();
        }
        true
    }

    /// The secrets of a shell that has died wait for its successor as long as an idle shell would.
    fn keeps_secrets(&self) -> bool {
        let is_early =
            |caller: &Caller| caller.idle_limit().is_none_or(|limit| self.last_life.elapsed() < limit);
        self.caller.as_ref().is_some_and(is_early) && self.session.recorder.holds_secrets()
    }
}
