//! Signals reach a compacted tool once, and its death by one is the shim's too.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use libc::{SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGSEGV, SIGTERM, SIGUSR1};

use super::running::{NOISE, Running, shim};
use crate::sandbox::{Sandbox, eventually};

const FATAL: [i32; 5] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1];

/// Test runners may be started with some signals ignored, which a script cannot undo.
fn start(sandbox: &Sandbox) -> Running {
    use std::os::unix::process::CommandExt;
    let mut command = shim(sandbox, "make");
    // SAFETY: `signal` may be called between fork and exec.
    unsafe {
        command.pre_exec(|| {
            for signal in FATAL {
                libc::signal(signal, libc::SIG_DFL);
            }
            Ok(())
        });
    }
    Running::start(command)
}

fn until_file(sandbox: &Sandbox, name: &str) {
    eventually(name, || sandbox.project.join(name).exists());
}

#[test]
fn the_shim_dies_as_the_tool_did_and_says_so() {
    for signal in [SIGKILL, SIGSEGV, SIGTERM] {
        let sandbox = Sandbox::new();
        sandbox.tool("make", &format!("ulimit -c 0; {NOISE}; echo last words; kill -{signal} $$"));
        let (status, text) = start(&sandbox).end();
        assert_eq!(
            (status.signal(), text),
            (Some(signal), format!("last words\n[killed by signal {signal}]\n"))
        );
    }
}

#[test]
fn each_signal_at_each_stage_ends_the_tool_and_loses_no_output() {
    let stages =
        [("", ""), ("echo fact", "fact"), (&format!("{NOISE}; echo fact"), "fact"), ("seq 30000", "30000")];
    for (stage, fact) in stages {
        for (signal, to_group) in FATAL.into_iter().flat_map(|signal| [(signal, false), (signal, true)]) {
            let sandbox = Sandbox::new();
            sandbox.tool("make", &format!("ulimit -c 0\n{stage}\n: >ready; exec sleep 600"));
            let mut running = start(&sandbox);
            until_file(&sandbox, "ready");
            // bash ignores SIGQUIT until it has become `sleep`.
            std::thread::sleep(std::time::Duration::from_millis(if signal == SIGQUIT { 500 } else { 0 }));
            if to_group {
                running.signal_group(signal)
            } else {
                running.signal(signal)
            }
            let (status, text) = running.end();
            assert_eq!(status.signal(), Some(signal), "{stage}");
            assert!(text.contains(fact), "{signal} after `{stage}`: {text}");
        }
    }
}

#[test]
fn a_signal_arrives_once_whether_sent_to_the_shim_or_to_its_group() {
    let counter = "import os, signal, time\nsignal.set_wakeup_fd((pipe := os.pipe2(os.O_NONBLOCK))[1])\n\
                   signal.signal(signal.SIGINT, lambda *_: None)\nprint('ready', flush=True)\n\
                   while not os.path.exists('done'): time.sleep(0.02)\nprint('got', len(os.read(pipe[0], 9)))";
    for to_group in [false, true] {
        let sandbox = Sandbox::new();
        sandbox.write("counter.py", counter);
        sandbox.tool("make", "exec python3 counter.py");
        let mut running = start(&sandbox);
        running.until("ready");
        if to_group {
            running.signal_group(SIGINT)
        } else {
            running.signal(SIGINT)
        }
        std::thread::sleep(std::time::Duration::from_secs(1));
        sandbox.write("done", "");
        let (status, text) = running.end();
        assert_eq!((status.code(), text.as_str()), (Some(0), "ready\ngot 1\n"));
    }
}

#[test]
fn ignored_signals_stay_ignored() {
    let sandbox = Sandbox::new();
    sandbox.tool("make", "kill -HUP $$; kill -PIPE $$; echo alive; exit 3");
    for call in ["make", "make | cat; exit ${PIPESTATUS[0]}"] {
        let ran = sandbox.shimmed(&format!("trap '' HUP PIPE; {call}"));
        assert_eq!((ran.code(), ran.stdout.as_str()), (3, "alive\n"));
    }
    let ignoring_children =
        "import os, signal; signal.signal(signal.SIGCHLD, signal.SIG_IGN); os.execvp('make', ['make'])";
    assert_eq!(sandbox.shimmed(&format!("trap '' HUP; python3 -c \"{ignoring_children}\"")).code(), 3);
}

#[cfg(target_os = "linux")]
#[test]
fn killing_the_shim_kills_the_tool() {
    let sandbox = Sandbox::new();
    sandbox.tool("make", "echo $$ >pid; mv pid ready; exec sleep 600");
    let running = start(&sandbox);
    until_file(&sandbox, "ready");
    running.signal(SIGKILL);
    let stat = format!("/proc/{}/stat", sandbox.read("ready").trim());
    eventually("the tool ends", || std::fs::read_to_string(&stat).map_or(true, |stat| stat.contains(") Z ")));
}

#[test]
fn a_reader_that_has_stopped_reading_does_not_make_the_shim_immortal() {
    let sandbox = Sandbox::new();
    sandbox.tool("make", ": >ready; exec seq 100000000");
    let mut child = shim(&sandbox, "make").env("RTK_RECALL", "0").stdout(Stdio::piped()).spawn().unwrap();
    until_file(&sandbox, "ready");
    std::thread::sleep(std::time::Duration::from_secs(1));
    rtk::sys::signals::send(child.id() as i32, SIGTERM);
    eventually("the shim ends", || child.try_wait().unwrap().is_some());
    assert_eq!(child.wait().unwrap().signal(), Some(SIGTERM));
}

#[test]
fn a_signal_to_the_shim_and_at_once_to_its_group_arrives_once() {
    let sandbox = Sandbox::new();
    let tool = "trap 'echo got; n=1' TERM; sleep 0.3; kill $PPID -$PPID
        until [ $n ]; do sleep 0.02 & wait; done; for _ in 1 2 3; do sleep 0.05 & wait; done";
    sandbox.tool("make", tool);
    assert_eq!(start(&sandbox).end().1.matches("got").count(), 1);
}

#[test]
fn under_timeout_only_the_shim_signals_the_tool_and_no_child_is_left() {
    for (signal, code) in [("TERM", 124), ("KILL", 137)] {
        let sandbox = Sandbox::new();
        // `timeout` takes SIGALRM for the end of its time.
        let tool =
            "sleep 600 & echo $! >child; ps -o pgid= $$ $PPID >groups; kill -ALRM $(ps -o ppid= $PPID); wait";
        sandbox.tool("make", tool);
        assert_eq!(
            sandbox
                .bash(&format!("setsid -w rtk shim exec -- bash -c 'timeout -s {signal} 600 make; exit $?'"))
                .code(),
            code
        );
        assert_eq!(sandbox.bash("sort -u groups").ok().lines().count(), 2);
        eventually("the child's end", || {
            !sandbox.bash("ps -o stat= $(cat child) | grep -v Z").status.success()
        });
    }
}
