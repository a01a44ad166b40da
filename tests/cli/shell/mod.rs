//! Persistent shells, against real bash, zsh and PowerShell.
//!
//! zsh and pwsh are taken from the PATH of the test run. Without one, its cases are skipped with a
//! notice, unless `CI` is set.

mod files;
mod following;
mod install;
mod keeping;
mod lifetime;
mod output;
mod rules;
mod secrets;
mod stopping;
mod surroundings;

use std::fs;
use std::io::Write;
use std::ops::Deref;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::sandbox::{RTK, Ran, Sandbox, eventually};

/// For commands that a busy machine could keep past the default.
const NO_HURRY: &str = "--timeout=1800000";

/// A sandbox whose shells are of one kind, and are killed with it.
struct Shells {
    sandbox: Sandbox,
    kind: &'static str,
}

impl Deref for Shells {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Drop for Shells {
    fn drop(&mut self) {
        self.rtk(&["shell", "kill", "--all"]);
    }
}

fn bash() -> Shells {
    Shells { sandbox: Sandbox::new(), kind: "bash" }
}

fn of_kinds(kinds: &'static [&'static str]) -> impl Iterator<Item = Shells> {
    kinds.iter().filter_map(|&kind| {
        let Ok(program) = which::which(kind) else {
            assert!(std::env::var_os("CI").is_none(), "{kind} is not on PATH");
            let _ = writeln!(std::io::stderr(), "skipped for {kind}, which is not on PATH");
            return None;
        };
        println!("in {kind}");
        let sandbox = Sandbox::new();
        let quiet = "POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off";
        sandbox.tool(kind, &format!("{quiet} exec '{}' \"$@\"", program.display()));
        Some(Shells { sandbox, kind })
    })
}

fn every_kind() -> impl Iterator<Item = Shells> {
    of_kinds(&["bash", "zsh", "pwsh"])
}

fn bash_and_zsh() -> impl Iterator<Item = Shells> {
    of_kinds(&["bash", "zsh"])
}

impl Shells {
    fn call(&self, options: &[&str], script: &str) -> Command {
        let mut command = self.command(RTK);
        command
            .args(["shell", "run", "--session=s", "--shell", self.kind])
            .args(options)
            .args(["--", script]);
        command
    }

    fn run_with(&self, options: &[&str], script: &str) -> Ran {
        Ran::of(&mut self.call(options, script))
    }

    fn run(&self, script: &str) -> Ran {
        self.run_with(&[], script)
    }

    /// Asserts success, and gives what comes before the status line.
    #[track_caller]
    fn says(&self, script: &str) -> String {
        body(&self.run(script).ok()).into()
    }

    /// Whichever spelling this kind of shell reads.
    fn pick<'a>(&self, posix: &'a str, powershell: &'a str) -> &'a str {
        if self.kind == "pwsh" { powershell } else { posix }
    }

    fn spawn(&self, options: &[&str], script: &str) -> Child {
        self.call(options, script).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Starts a command that does not end, and gives its caller and its pid.
    fn occupy(&self) -> (Child, i32) {
        self.tool("hang", "echo $$ >\"$HOME/hanging\"; exec sleep 600");
        let caller = self.spawn(&[], "hang; touch after");
        (caller, self.pid_in("hanging"))
    }

    /// Waits for a pid to be written to a file in the home folder.
    fn pid_in(&self, file: &str) -> i32 {
        let read = || fs::read_to_string(self.home.join(file)).ok()?.trim().parse().ok();
        eventually("a pid is written", || read().is_some());
        read().unwrap()
    }

    fn folder(&self) -> PathBuf {
        let data = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
        self.home.join(data).join("opencode/persistent-shell")
    }

    fn state(&self) -> Value {
        self.rtk(&["shell", "list"]).ok();
        serde_json::from_str(&self.read(self.folder().join("s.json"))).unwrap()
    }

    fn supervisor(&self) -> i32 {
        self.state()["supervisor"].as_i64().unwrap() as i32
    }

    fn shell_pid(&self) -> i32 {
        self.state()["shells"][0]["pid"].as_i64().unwrap() as i32
    }
}

#[track_caller]
fn body(result: &str) -> &str {
    &result[..result.rfind("[ocps] shell=").unwrap_or_else(|| panic!("no status line in {result:?}"))]
}

fn printed(caller: Child) -> (Option<i32>, String) {
    let output = caller.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn about(pid: i32, field: &str) -> String {
    Ran::of(Command::new("ps").args(["-o", &format!("{field}="), "-p", &pid.to_string()]))
        .stdout
        .trim()
        .into()
}

fn is_running(pid: i32) -> bool {
    about(pid, "stat").starts_with(|state| state != 'Z')
}

fn parent_of(pid: i32) -> i32 {
    about(pid, "ppid").parse().unwrap()
}

fn kill(pid: i32) {
    rtk::sys::signals::send(pid, libc::SIGKILL);
}
