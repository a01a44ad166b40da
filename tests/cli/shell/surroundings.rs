//! Shells go on when the world around them changes.

use rtk::sys::signals;

use super::*;

#[test]
fn an_upgrade_that_removes_the_old_binary_leaves_rules_and_new_shells_working() {
    let shells = bash();
    shells.write(shells.home.join(".config/rtk/config.toml"), "[permissions]\ndeny = [\"deploy prod\"]\n");
    shells.tool("deploy", "echo deployed $1");
    shells.tool("release", "deploy $1");
    shells
        .bash(&format!("mkdir old; cp '{RTK}' old/rtk; old/rtk shell run --session=s -- kept=yes; rm -r old"))
        .ok();
    assert_eq!(shells.run("release prod").code(), 126);
    assert_eq!(shells.says("release $kept"), "deployed yes\n");
    shells.run_with(&["--name=new"], "true").ok();
}

#[test]
fn shells_work_where_no_file_can_grow() {
    for shells in bash_and_zsh() {
        let run = |script: &str| {
            let call = format!("rtk shell run --session=s --shell={} -- '{script}'", shells.kind);
            shells.bash(&format!("ulimit -f 0; {call} | cat")).stdout
        };
        assert_eq!(run("kept=yes; echo \"one\nline\""), "one\nline\n");
        assert_eq!(run("echo $kept"), "yes\n");
    }
}

#[test]
fn a_stopped_supervisor_is_woken() {
    let shells = bash();
    shells.says("kept=yes");
    let supervisor = shells.supervisor();
    signals::send(supervisor, libc::SIGSTOP);
    eventually("the supervisor stops", || about(supervisor, "stat").starts_with('T'));
    assert_eq!(shells.says("echo $kept"), "yes\n");
}
