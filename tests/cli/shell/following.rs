//! A shell runs where its caller means.

use std::path::Path;

use super::*;

impl Shells {
    fn says_from(&self, folder: impl AsRef<Path>, script: &str) -> String {
        let folder = self.root.join(folder);
        fs::create_dir_all(&folder).unwrap();
        let said = Ran::of(self.call(&[], script).current_dir(folder)).ok();
        body(&said).replace(self.root.to_str().unwrap(), "")
    }
}

#[test]
fn a_shell_follows_a_caller_that_has_moved_and_says_so() {
    for shells in every_kind() {
        let two = "it's [two] $x";
        shells.write("../one/sub/file", "");
        shells.says_from("one", shells.pick("cd sub; kept=yes", "cd sub; $kept = 'yes'"));
        assert_eq!(shells.says_from("one", "/bin/pwd"), "/one/sub\n");
        assert_eq!(
            shells.says_from(two, "/bin/pwd; echo $kept"),
            format!("[rtk] the shell followed its caller to /{two}, from /one/sub\n/{two}\nyes\n")
        );
        shells.says_from(two, "cd ../one");
        assert_eq!(shells.says_from(two, "/bin/pwd"), "/one\n");
        assert_eq!(shells.says_from("one", "/bin/pwd"), "/one\n");
    }
}

#[test]
fn a_successor_and_a_sent_command_follow_too() {
    let shells = bash();
    shells.says_from("one", "exit");
    assert!(shells.says_from("two", "pwd").ends_with("followed its caller to /two, from /one\n/two\n"));
    shells.rtk(&["shell", "send", "--session=s", "touch sent"]).ok();
    eventually("it runs in the sender's folder", || shells.project.join("sent").exists());
}

#[test]
fn another_name_for_the_callers_folder_is_no_move() {
    let shells = bash();
    shells.says("mkdir sub; cd sub");
    let ran = shells
        .bash("ln -s project ../alias; cd ../alias; rtk shell run --session=s -- 'basename $PWD' | cat");
    assert_eq!(ran.ok(), "sub\n");
}

#[test]
fn a_shell_that_cannot_follow_runs_nothing() {
    let shells = bash();
    shells.says("enable -n cd");
    for _ in 0..2 {
        let ran = Ran::of(shells.call(&[], "touch ran").current_dir(&shells.home));
        assert!(ran.code() == 1 && ran.stderr.contains("cannot follow its caller"), "{ran:?}");
    }
    assert_eq!(shells.bash("find .. -name ran").ok(), "");
}

#[test]
fn opencode_is_asked_about_the_folder_that_the_command_will_run_in() {
    let shells = bash();
    shells.says("cd /usr");
    let folders = |from: &str| {
        let scan = shells.bash(&format!("cd {from}; echo ls | rtk shell scan --session=s")).ok();
        serde_json::from_str::<Value>(&scan).unwrap()["folders"][0].clone()
    };
    assert_eq!([folders("."), folders("~")], ["/usr", shells.home.to_str().unwrap()]);
}

#[test]
fn outside_an_agent_each_project_has_its_own_session() {
    let shells = bash();
    shells.bash("mkdir -p {a,b}/my_shop/{.git,src} _; touch a/my_shop/untracked").ok();
    let run = |folder: &str, script: &str| {
        shells.bash(&format!("cd {folder}; rtk shell run -- '{script}' | cat")).ok()
    };
    run("a/my_shop", "kept=yes");
    assert_eq!(run("b/my_shop", "echo [$kept]; rm -f untracked"), "[]\n");
    assert_eq!(run("_", "echo [$kept]"), "[]\n");
    assert_eq!(run("a/my_shop/src", "echo [$kept]; ls .."), "[yes]\nsrc\nuntracked\n");
    let killed = shells.bash("cd b/my_shop; rtk shell kill").ok();
    assert!(killed.starts_with("ended main in session my-shop-") && killed.lines().count() == 1, "{killed}");
}

#[test]
#[cfg(target_os = "linux")]
fn folders_whose_names_are_not_utf8_are_restored_and_told_apart() {
    let shells = bash();
    let run = |folder: &str, script: &str| {
        shells.bash(&format!("cd $'{folder}'; rtk shell run --session=s -- '{script}' | cat")).ok()
    };
    shells.bash(r"mkdir -p $'\xfe/sub' $'\xff'; touch $'\xfe/sub/one' $'\xff/two'").ok();
    run(r"\xfe", "cd sub; exit");
    shells.rtk(&["shell", "kill", "--all"]).ok();
    assert_eq!([run(r"\xfe", "ls"), run(r"\xff", "ls")], ["one\n", "two\n"]);
}
