//! Whole results through the tool shell. A small program under the agent's name plays it.

use std::process::Command;

use serde_json::{Value, json};

use super::{assert_compact, assert_raw, install, repository};
use crate::sandbox::{Ran, Sandbox};

/// Once `until` has been printed, it makes the file `go` or sends `signal` to the command's group.
const AGENT: &str = r#"
import json, os, pty, signal, subprocess, sys
how = json.loads(sys.argv[1])
ours, theirs = pty.openpty() if how.get("terminal") else os.pipe()
def own_session():
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if how.get("terminal"):
        os.close(os.open(os.ttyname(theirs), os.O_RDWR))
child = subprocess.Popen(how["run"], stdin=subprocess.DEVNULL, stdout=theirs, stderr=theirs,
    env=os.environ | how["env"], preexec_fn=own_session)
os.close(theirs)
output = b""
if "until" in how:
    while how["until"].encode() not in output and (piece := os.read(ours, 65536)):
        output += piece
    os.killpg(child.pid, how["signal"]) if "signal" in how else how.get("wait") and child.wait()
    open("go", "w").close()
try:
    while piece := os.read(ours, 65536):
        output += piece
except OSError:
    pass
sys.stdout.buffer.write(output + b"[%d]" % child.wait())
"#;

const WAIT: &str = "until [ -e go ]; do sleep .05; done";

pub fn installed() -> Sandbox {
    let sandbox = repository();
    install(&sandbox, "codex,gemini");
    sandbox
}

/// What the agent reads, and then the status in brackets.
pub fn called(sandbox: &Sandbox, agent: &str, run: [&str; 3], mut how: Value) -> String {
    let carrier = sandbox.home.join(format!(".{agent}/rtk-carrier"));
    let mut env = match agent {
        "codex" => json!({"CODEX_THREAD_ID": "thread", "CODEX_TOOL_CALL_ID": "call"}),
        _ => json!({"GEMINI_CLI_IN_SHELL": "1"}),
    };
    (env["BASH_ENV"], env["ZDOTDIR"]) = (json!(carrier.join("bash_env.sh")), json!(carrier));
    env.as_object_mut().unwrap().extend(how["env"].as_object().cloned().unwrap_or_default());
    (how["run"], how["env"]) = (json!(run), env);
    let mut caller = sandbox.command("/usr/bin/python3");
    Ran::of(caller.arg(sandbox.write(sandbox.root.join(agent), AGENT)).arg(how.to_string())).ok()
}

fn codex(sandbox: &Sandbox, command: &str, how: Value) -> String {
    called(sandbox, "codex", ["bash", "-c", command], how)
}

fn shells() -> Vec<&'static str> {
    ["bash", "zsh"]
        .into_iter()
        .filter(|shell| Command::new(shell).arg("--version").output().is_ok())
        .collect()
}

#[test]
fn a_pipeline_is_compact_at_the_model_and_exact_inside() {
    let sandbox = installed();
    for (shell, flags) in shells().into_iter().flat_map(|shell| [(shell, "-c"), (shell, "-lc")]) {
        let run = [shell, flags, "git status | tee .git/copy; git status >.git/file; exit 3"];
        let read = called(&sandbox, "codex", run, json!({}));
        assert_compact(&read);
        assert!(read.ends_with("[3]"), "{read}");
        let real = sandbox.bash("git status").ok();
        assert_eq!([sandbox.read(".git/copy"), sandbox.read(".git/file")], [real.clone(), real]);
    }
}

#[test]
fn geminis_wrapper_is_seen_through_on_a_terminal_too_unless_a_tool_may_want_it() {
    let sandbox = installed();
    let gemini = |command: &str, terminal: bool| {
        let script = format!(
            "_bgpids_file=/dev/null\n(\n  trap 'jobs -p > \"$_bgpids_file\"' EXIT\n{command}\n)\n__code=$?\nexit $__code"
        );
        called(&sandbox, "gemini", ["bash", "-c", &script], json!({"terminal": terminal}))
    };
    assert_compact(&gemini("git status | head -40", false));
    assert_compact(&gemini("git status | head -40", true));
    sandbox.tool("editor", "[ -t 1 ] && echo on a terminal");
    assert_eq!(gemini("editor", true), "on a terminal\r\n[0]");
}

#[test]
fn start_up_files_run_once_and_leave_all_that_they_would() {
    let sandbox = installed();
    let note = |name: &str| format!("echo {name} >>$HOME/ran\n");
    let state =
        "plain='a\nb'; list=(x 'y z'); greet() { echo hello; }; alias short='echo long'; set -o pipefail\n";
    let bash = "shopt -s expand_aliases globstar; trap 'echo bye' EXIT\n";
    sandbox.write(sandbox.home.join(".bash_profile"), note("profile") + state + bash);
    sandbox.write(sandbox.home.join(".zshenv"), note("env"));
    sandbox.write(sandbox.home.join(".zprofile"), note("profile") + state);
    let own = sandbox.write(sandbox.home.join("own.sh"), note("env"));
    let command =
        "git status | cat; echo \"$plain\" \"${list[@]}\" $0 $SHLVL; greet; short; false | true; echo $?
        set | grep -c '^_rtk\\|^RTK_RELAY'; [ -e /dev/fd/87 ] || missing";
    for shell in shells() {
        let run = |env: Value| {
            let ran = sandbox.write(sandbox.home.join("ran"), "");
            (called(&sandbox, "codex", [shell, "-lc", command], json!({"env": env})), sandbox.read(ran))
        };
        let (with, ran_with) = run(json!({"RTK_BASH_ENV": own}));
        let (without, ran_without) = run(json!({"BASH_ENV": own, "ZDOTDIR": sandbox.home}));
        let rest = |text: &str| text[text.find("a\nb x y z").expect(text)..].to_owned();
        assert_eq!((rest(&with), ran_with), (rest(&without), ran_without));
        assert!(with.contains("hello\nlong\n1\n0\n"), "{with}");
    }
    assert_compact(&called(&sandbox, "codex", ["bash", "-lc", "git status | cat"], json!({})));
}

#[test]
fn a_command_that_runs_on_shows_its_lines_and_its_prompt() {
    let sandbox = installed();
    sandbox.tool("asker", &format!("printf 'one\\nGo on? '; {WAIT}; echo yes; echo two >&2"));
    assert_eq!(codex(&sandbox, "asker", json!({"until": "Go on? "})), "one\nGo on? yes\ntwo\n[0]");
}

#[test]
fn a_signal_arrives_once_and_ends_the_call_as_it_ends_the_shell() {
    let sandbox = installed();
    sandbox.tool("sleeper", "echo ready; exec sleep 600");
    sandbox.tool("catcher", "trap 'echo caught' INT; sleep .2; echo ready; sleep 600; sleep .3; exit 4");
    assert_eq!(codex(&sandbox, "sleeper", json!({"until": "ready", "signal": 15})), "ready\n[-15]");
    assert_eq!(codex(&sandbox, "sleeper", json!({"until": "ready", "signal": 9})), "ready\n[-9]");
    assert_eq!(codex(&sandbox, "catcher", json!({"until": "ready", "signal": 2})), "ready\ncaught\n[4]");
}

#[test]
fn a_job_that_keeps_the_pipe_holds_nothing_up_and_is_still_heard() {
    let sandbox = installed();
    sandbox.tool("daemon", &format!("{WAIT}; echo later"));
    let how = json!({"until": "started", "wait": true});
    assert_eq!(codex(&sandbox, "daemon & echo started", how), "started\nlater\n[0]");
}

#[test]
fn a_search_for_processes_does_not_find_the_relay() {
    let sandbox = installed();
    let search = format!("pgrep -f only-in-{}", sandbox.root.display());
    // The agent's own arguments hold the text.
    assert_eq!(codex(&sandbox, &search, json!({})).matches('\n').count(), 1);
}

#[test]
fn raw_output_can_be_asked_for_and_rules_hold() {
    let sandbox = installed();
    assert_raw(&codex(&sandbox, "RTK_DISABLED=1 git status | cat", json!({})));
    assert_raw(&codex(&sandbox, "rtk bypass git status | cat", json!({})));
    assert_raw(&codex(&sandbox, "git status | cat", json!({"env": {"RTK_DISABLED": "1"}})));
    sandbox.write(sandbox.home.join(".config/rtk/config.toml"), "[permissions]\ndeny = ['git tag']\n");
    sandbox.tool("tagger", "git tag v2");
    for command in ["/usr/bin/git tag v1 | cat; git status", "tagger"] {
        assert!(codex(&sandbox, command, json!({})).ends_with("[126]"));
    }
    assert_eq!(sandbox.bash("git tag").ok(), "");
}

#[test]
fn a_script_gets_data_exactly_and_a_log_compact() {
    let sandbox = installed();
    let data = "{\n    \"a\": [\n        1\n    ]\n}\n".repeat(20);
    sandbox.tool("report", &format!("printf '{data}'"));
    sandbox.tool("cargo", "for n in $(seq 50); do echo \"   Compiling crate$n v1.0.0\"; done; echo finished");
    let in_script = || json!({"env": {"CODEX_TOOL_CALL_ID": "exec-1"}});
    assert_eq!(codex(&sandbox, "report | cat", in_script()), format!("{data}[0]"));
    assert_raw(&codex(&sandbox, "git status | cat", in_script()));
    let log = codex(&sandbox, "cargo build 2>&1 | tail -40", in_script());
    assert!(log.contains("finished") && !log.contains("crate25"), "{log}");
}

#[test]
fn a_watch_shows_its_screen_once_across_pieces() {
    let sandbox = installed();
    let screen = |mark: &str| {
        let steps: String = (1..=9).map(|step| format!("  ✓ Step number {step}\n")).collect();
        format!(
            "Refreshing run status every 3 seconds. Press Ctrl+C to quit.\n\n* main CI · 77\n\
             Triggered via push about 3 minutes ago\n\nJOBS\n* test (ID 500)\n{steps}  {mark} Run tests\n"
        )
    };
    let (first, last) = (screen("*"), screen("X"));
    let gh = sandbox
        .tool(sandbox.root.join("own/gh"), &format!("printf '{first}'; {WAIT}; printf '{first}{last}'"));
    let read = codex(&sandbox, &format!("{} run watch 77", gh.display()), json!({"until": "* Run tests"}));
    assert!(read.matches("Step number 5").count() <= 1 && read.contains("X Run tests"), "{read}");
}

#[test]
fn init_brings_a_carrier_and_takes_only_its_own_away() {
    let sandbox = repository();
    let init = |more: &[&str]| sandbox.rtk(&[&["init", "-g", "--codex", "--gemini"], more].concat()).ok();
    let before = super::home_files(&sandbox);
    init(&[]);
    assert_compact(&codex(&sandbox, "git status | cat", json!({})));
    init(&["--uninstall"]);
    assert_eq!(super::home_files(&sandbox), before);
    init(&[]);
    install(&sandbox, "codex");
    init(&["--uninstall"]);
    assert_compact(&codex(&sandbox, "git status | cat", json!({})));
}

#[test]
fn a_loop_that_polls_shows_what_changes_across_pieces() {
    let sandbox = installed();
    let rows: String = (1..=12).map(|n| format!("worker-{n} is waiting for its turn\n")).collect();
    sandbox
        .tool("board", &format!("printf '{rows}'; [ $1 = 4 ] && echo last-one done || echo last-one busy"));
    let command = format!("for n in 1 2 3 4; do board $n; {WAIT}; sleep 0; done");
    let read = codex(&sandbox, &command, json!({"until": "last-one busy"}));
    assert!(read.matches("worker-5 ").count() == 1 && read.contains("last-one done"), "{read}");
}
