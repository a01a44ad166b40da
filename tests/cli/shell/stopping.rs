//! Timeouts, callers that go away, and resets.

use super::*;

impl Shells {
    /// A timeout may come before the script has begun, so it is doubled until the output shows `begun`.
    pub(super) fn time_out(&self, script: &str) -> String {
        for timeout in (0..8).map(|doublings| 300 << doublings) {
            let ran = self.run_with(&[&format!("--timeout={timeout}")], script);
            let note = format!("[rtk] timed out after {timeout} ms");
            assert!(ran.code() == 124 && ran.stdout.contains(&note), "{script}: {ran:?}");
            if ran.stdout.lines().any(|line| line == "begun") {
                return ran.stdout;
            }
        }
        panic!("never begun: {script}")
    }
}

#[test]
fn a_timeout_gives_the_output_so_far_and_keeps_the_variables() {
    for shells in every_kind() {
        shells.tool("slow", "echo $$ >\"$HOME/slow\"; echo begun; exec sleep 600");
        shells.says(shells.pick("kept=yes", "$kept = 'yes'; sleep 0"));
        shells.time_out("slow; touch after");
        assert!(!is_running(shells.pid_in("slow")));
        shells.time_out(shells.pick("echo begun; while :; do :; done", "'begun'; for () {}"));
        assert_eq!(shells.says("echo $kept; ls"), "yes\n");
    }
}

#[test]
fn a_timeout_drops_the_rest_whatever_the_command_does_with_signals() {
    for shells in bash_and_zsh() {
        shells.says("kept=yes");
        for script in [
            "sh -c 'trap \"exit 0\" INT; while :; do sleep 1; done'",
            "sh -c 'trap \"\" INT TERM; sleep 600'",
            "sh -c 'sh -c \"kill -STOP \\$$\"; touch after'",
            "f() { sleep 600; touch after; }; f",
            "trap 'echo caught' INT; for n in 1 2; do sleep 600; done",
            "set -e; sleep 600",
            "touch after$(sleep 600)",
            "sleep 600 & wait",
            "(sleep 600; touch after) | cat",
        ] {
            shells.time_out(&format!("echo begun; {script}; touch after"));
            assert_eq!(shells.says("echo $kept; ls"), "yes\n", "after {script}");
        }
    }
}

#[test]
fn a_timeout_spares_earlier_background_jobs_only() {
    for shells in bash_and_zsh() {
        // Like most servers, it takes SIGINT back from the shell's "ignore".
        shells.tool("server", "exec perl -e '$SIG{INT} = q(DEFAULT); sleep 600'");
        shells.says("server & echo $! >~/earlier");
        shells.time_out("server & echo $! >~/own; echo begun; sleep 600");
        assert!(is_running(shells.pid_in("earlier")) && !is_running(shells.pid_in("own")));
    }
}

#[test]
fn a_timeout_at_any_point_of_a_command_leaves_the_shell_whole() {
    for shells in every_kind() {
        shells.says(shells.pick("kept=yes", "$kept = 'yes'"));
        for timeout in (1..=10).map(|milliseconds| format!("--timeout={milliseconds}")) {
            assert_eq!(shells.run_with(&[&timeout], "/bin/sleep 600; touch after").code(), 124);
            assert!(matches!(shells.run_with(&[&timeout], "/bin/echo").code(), 0 | 124));
            assert_eq!(shells.says("echo $kept; ls"), "yes\n");
        }
    }
}

#[test]
fn an_interrupt_that_comes_after_its_command_does_nothing() {
    for shells in bash_and_zsh() {
        shells.says("kept=yes; trap : INT; trap >~/before");
        let shell = shells.shell_pid();
        for _ in 0..5 {
            // Stopped, the shell gets the signal and the next command together.
            rtk::sys::signals::send(shell, libc::SIGSTOP);
            rtk::sys::signals::send(shell, libc::SIGURG);
            let caller = shells.spawn(&[], "echo $kept");
            eventually("the command is sent", || shells.state()["shells"][0]["running"] == true);
            rtk::sys::signals::send(shell, libc::SIGCONT);
            assert_eq!(body(&printed(caller).1), "yes\n");
        }
        assert_eq!(shells.says("trap"), shells.read(shells.home.join("before")));
    }
}

#[test]
fn a_command_that_takes_the_signal_does_not_spoil_later_timeouts() {
    for shells in bash_and_zsh() {
        shells.says("trap '' URG");
        shells.time_out("echo begun; sh -c 'trap \"exit 0\" INT; sleep 600'; touch after");
        assert_eq!(shells.says("ls"), "");
    }
}

#[test]
fn a_shell_that_will_not_stop_is_replaced() {
    let shells = bash();
    shells.says("export A=1");
    let result = shells.time_out("exec sh -c 'echo begun; exec sleep 600'");
    assert!(result.contains("did not stop its command"), "{result}");
    assert!(shells.says("echo $A").ends_with("\n1\n"));
}

#[test]
fn killing_the_caller_stops_the_command_and_drops_its_place_in_line() {
    for shells in every_kind() {
        shells.says(shells.pick("kept=yes", "$kept = 'yes'"));
        let (running, command) = shells.occupy();
        for mut caller in [shells.spawn(&[], "touch queued"), running] {
            caller.kill().unwrap();
            caller.wait().unwrap();
        }
        assert_eq!(shells.says("echo $kept; ls"), "yes\n");
        assert!(!is_running(command));
    }
}

#[test]
fn a_reader_that_stalls_does_not_put_off_the_timeout() {
    let shells = bash();
    let caller = shells.spawn(&["--timeout=300"], "yes");
    eventually("the command times out", || {
        shells.folder().join("s.json").exists() && shells.state()["shells"][0]["history"][0]["code"] == 124
    });
    assert_eq!(shells.says("echo free"), "free\n");
    assert_eq!(printed(caller).0, Some(124));
}

#[test]
fn a_reset_does_not_wait_for_a_stuck_command() {
    let shells = bash();
    let (caller, command) = shells.occupy();
    assert_eq!(body(&shells.run_with(&["--reset"], "ls").ok()), "");
    let (code, text) = printed(caller);
    assert!(code == Some(137) && text.contains("the shell was reset"), "{text}");
    assert!(!is_running(command));
}

/// The stand-in for bash 3.2, where that `trap` would make the interrupt end the shell.
#[test]
fn a_timeout_resets_sigint_only_for_a_command_that_traps_it() {
    let shells = bash();
    for (start, is_reset) in [("", false), ("trap : INT;", true)] {
        let trace = shells.time_out(&format!("set -x; {start} echo begun; sleep 600"));
        assert!(trace.contains("kill -INT") && trace.contains("builtin trap - INT") == is_reset, "{trace}");
    }
}

#[test]
fn a_sent_server_has_no_timeout_and_a_call_behind_it_is_told_so() {
    let shells = bash();
    shells.tool("server", "echo $$ >~/server; exec sleep 600");
    shells.rtk(&["shell", "send", "--session=s", "server"]).ok();
    let server = shells.pid_in("server");
    let behind = shells.run_with(&["--timeout=100"], "touch ran");
    assert!(
        behind.code() == 1 && behind.stderr.contains("runs a sent command that has no timeout"),
        "{behind:?}"
    );
    assert!(is_running(server));
    assert_eq!(shells.rtk(&["shell", "kill", "--session=s", "main"]).ok(), "ended main in session s\n");
    assert!(!is_running(server) && !shells.project.join("ran").exists());

    shells.rtk(&["shell", "send", "--session=s", "--timeout=100", "server"]).ok();
    eventually("a timeout that is asked for holds", || {
        shells.state()["shells"][0]["history"][1]["code"] == 124
    });
}
