//! Programs and files get exactly what the tool wrote.

use crate::sandbox::Sandbox;

/// `GIT` stands for `git` or for `rtk git`.
const CONSUMERS: &[&str] = &[
    "GIT status | cat",
    "GIT status 2>&1 | cat",
    "x=$(GIT status); echo \"$x\"",
    "x=$(GIT status 2>&1); echo \"$x\"",
    "GIT status >../f; cat ../f",
    "{ GIT status; GIT log; } >../f; cat ../f",
    "{ GIT status; GIT log; } | cat",
    "for n in 1 2; do GIT diff; done | cat",
    "exec 3>&1 >../f; GIT status; cat ../f >&3",
    "echo \"$(bash -c 'GIT status')\"",
    "sh -c 'GIT status; true' | cat",
    "cat <(GIT diff)",
    "GIT diff > >(cat); wait $!",
    "timeout 60 GIT status | cat",
    "GIT log --reverse --format=%s | head -1",
    "GIT diff >../p && git apply --check -R ../p && cat ../p",
    "GIT diff | git apply --check -R && echo applies",
    "make -s -f /dev/null --eval 'all: ; @echo $(words $(shell GIT status))'",
];

const ALWAYS_RAW: &[&str] = &[
    "git status --porcelain",
    "git status --porc",
    "git status -z",
    "git status -sb",
    "git log --format=fuller",
    "git log --pretty=raw",
    "git diff --name-status",
    "git show HEAD:change.patch",
    "git show $(git rev-parse HEAD:change.patch)",
    "git status -h",
    "find . -type f -print0",
    "find . -name '*.patch' -exec cat {} +",
    "cat change.patch latin1.txt",
    "head -n 20 change.patch",
    "grep -rnZ . change.patch notes.txt",
    "rg --json -n more notes.txt | cut -c1-20",
    "ls --help",
    "make --version",
    "RTK_DISABLED=1 git status",
    "export RTK_DISABLED=1; git diff",
];

fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    sandbox.write("latin1.txt", b"caf\xe9\n");
    sandbox.bash("{ echo notes; git log; git diff; } >change.patch && git add change.patch latin1.txt && git commit -qm patch").ok();
    sandbox
}

#[test]
fn the_model_gets_a_compact_result_however_the_command_is_started() {
    let sandbox = repository();
    sandbox.tool("check", "git status");
    sandbox.write("../Makefile", "all:\n\t@git status\n");
    let starts =
        ["git status", "cd . && git status; true", "git status 2>&1", "timeout 60 git status", "check"];
    for script in
        starts.into_iter().chain(["echo status | xargs git", "make -f ../Makefile", "rtk git status"])
    {
        assert_eq!(sandbox.shimmed(script).ok(), "## main\n M notes.txt\n", "{script}");
    }
    assert_eq!(sandbox.rtk(&["git", "status"]).ok(), "## main\n M notes.txt\n");
}

#[test]
fn pipes_files_and_variables_get_exact_bytes() {
    let sandbox = repository();
    for script in CONSUMERS {
        let (plain, typed) = (script.replace("GIT", "git"), script.replace("GIT", "rtk git"));
        let raw = sandbox.bash(&plain).ok();
        assert_eq!(sandbox.shimmed(&plain).ok(), raw, "through a link: {script}");
        assert_eq!(sandbox.shimmed(&typed).ok(), raw, "typed: {script}");
        assert_eq!(sandbox.bash(&typed).ok(), raw, "typed, with no stamp: {script}");
    }
}

#[test]
fn a_program_that_captures_gets_exact_bytes() {
    let sandbox = repository();
    let script = r#"python3 -c "import subprocess as s; print(s.check_output(['git', 'status']))""#;
    assert_eq!(sandbox.shimmed(script).ok(), sandbox.bash(script).ok());
}

#[test]
fn machine_formats_file_contents_and_help_are_raw_for_the_model_too() {
    let sandbox = repository();
    for script in ALWAYS_RAW {
        let (shimmed, raw) = (sandbox.shimmed(script), sandbox.bash(script));
        assert_eq!(
            (shimmed.status, shimmed.bytes, shimmed.stderr),
            (raw.status, raw.bytes, raw.stderr),
            "{script}"
        );
    }
}

#[test]
fn each_raw_switch_gives_raw_output() {
    let sandbox = repository();
    sandbox.tool("check", "git status");
    let raw = sandbox.bash("git status").ok();
    let switches =
        ["bypass git status", "proxy git status", "proxy 'git status'", "run git status", "bypass check"];
    for switch in switches.into_iter().chain(["run -c 'git status'", "run --shell bash -c 'git status'"]) {
        assert_eq!(sandbox.shimmed(&format!("rtk {switch}")).ok(), raw, "{switch}");
    }
}

#[test]
fn each_stream_is_judged_alone() {
    let sandbox = Sandbox::new();
    sandbox.tool("make", &format!("{0}; {0} >&2; echo built", super::running::NOISE));
    assert_eq!(sandbox.shimmed("make 2>errors").ok(), "built\n");
    assert_eq!(sandbox.read("errors").lines().count(), 20);
    assert_eq!(sandbox.shimmed("make >log").stderr, "");
    assert_eq!(sandbox.read("log").lines().count(), 21);
}

#[test]
fn a_stamp_that_says_program_holds_inside_shim_exec() {
    let sandbox = repository();
    assert_eq!(sandbox.shimmed("rtk shim exec -- git status | cat").ok(), sandbox.bash("git status").ok());
}

#[test]
fn links_on_path_alone_compact_nothing() {
    let sandbox = repository();
    let script = r#"rtk shim install >/dev/null; eval "$(rtk shim env)"; git status"#;
    assert_eq!(sandbox.bash(script).ok(), sandbox.bash("git status").ok());
}

#[test]
fn error_messages_keep_the_tools_name() {
    let sandbox = Sandbox::new();
    for script in ["ls nope 2>&1 | cat", "grep x nope 2>&1 | cat", "find nope 2>&1 | cat"] {
        assert_eq!(sandbox.shimmed(script).ok(), sandbox.bash(script).ok());
    }
}

#[test]
fn a_file_is_stamped_only_if_it_is_an_agents_channel() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    let exact = sandbox.bash("git status").ok();
    for redirection in [">../p", ">>../p 2>&1"] {
        sandbox.bash(&format!("rm -f ../p; rtk shim exec -- git status {redirection}")).ok();
        assert_eq!(sandbox.read("../p"), exact);
    }
    sandbox.bash("rtk shim exec -- git diff >../p && git apply -R --check ../p").ok();
    let channel = sandbox.write("../claude-0/tasks/a.output", "");
    sandbox.bash(&format!("CLAUDECODE=1 rtk shim exec -- git status >>{}", channel.display())).ok();
    assert!((1..exact.len()).contains(&sandbox.read(channel).len()));
}
