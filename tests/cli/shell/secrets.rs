//! No secret reaches the disk.

use super::*;

impl Shells {
    /// The files of rtk's that hold `text`, once the state is saved.
    fn holding(&self, text: &str) -> String {
        self.rtk(&["shell", "list"]).ok();
        self.bash(&format!("find ~ $TMPDIR -type f -exec grep -l '{text}' {{}} +")).stdout
    }

    fn log(&self) -> String {
        self.rtk(&["shell", "log", "--session=s"]).ok()
    }
}

#[test]
fn a_secret_is_in_no_file_and_outlives_its_shell_in_memory() {
    for shells in every_kind() {
        let set = shells.pick(
            "export GITHUB_TOKEN=sesame1 MODE=dev DB_URL='postgres://app:sesame2@db/shop'; echo \"it's\nset\"",
            "$env:GITHUB_TOKEN = 'sesame1'; $env:MODE = 'dev'; $env:DB_URL = 'postgres://app:sesame2@db/shop'\n\"it's`nset\"",
        );
        assert_eq!(shells.says(set), "it's\nset\n");
        assert_eq!(shells.holding("sesame"), "");
        shells.run("exit 1");
        let next = shells.says("printenv GITHUB_TOKEN DB_URL MODE");
        assert!(next.ends_with("jobs\nsesame1\npostgres://app:sesame2@db/shop\ndev\n"), "{next}");
        assert_eq!(shells.holding("sesame"), "");
        assert!(shells.log().ends_with(
            "\ndev\n[rtk] the last shell exited. This new one has its cwd and exported \
            variables. Lost: other variables, aliases, functions and background jobs\n"
        ));
    }
}

#[test]
fn a_secret_waits_for_the_successor_of_a_shell_that_timed_out() {
    let shells = bash();
    shells.says("export NPM_TOKEN=sesame");
    let supervisor = shells.supervisor();
    assert!(shells.time_out("exec sh -c 'echo begun; exec sleep 600'").contains("did not stop its command"));
    // Several rounds of the supervisor, after any of which it would have left.
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert!(shells.says("echo $NPM_TOKEN").ends_with("jobs\nsesame\n"));
    shells.run("exit");
    shells.rtk(&["shell", "kill", "--session=s"]).ok();
    assert!(!is_running(supervisor));
}

#[test]
fn a_secret_that_went_with_the_supervisor_is_named_and_not_replaced_by_an_inherited_one() {
    let shells = bash();
    let says = |script| Ran::of(shells.call(&[], script).env("API_KEY", "inherited")).ok();
    says("export API_KEY=sesame MODE=dev");
    kill(shells.supervisor());
    let next = says("echo ${API_KEY-unset} $MODE");
    assert!(body(&next).ends_with("secrets are not stored: API_KEY\nunset dev\n"), "{next}");
}

#[test]
fn the_history_masks_what_the_caller_gets_whole() {
    let shells = bash();
    shells.write("token", "sesame-of-a-file");
    for (script, shown) in [
        ("echo $API_KEY", "sesame-inherited"),
        ("export CI_TOKEN=$(cat token); printenv CI_TOKEN", "sesame-of-a-file"),
        ("MY_PW=sesame-in-front printenv MY_PW", "sesame-in-front"),
        ("echo 'Authorization: Bearer sesame-H34DER'", "Authorization: Bearer sesame-H34DER"),
        ("printf 'password=ses'; sleep 0.1; echo ame-split", "password=sesame-split"),
    ] {
        let ran = Ran::of(shells.call(&[], script).env("API_KEY", "sesame-inherited")).ok();
        assert_eq!((body(&ran).trim_end(), shells.holding("sesame")), (shown, "".into()));
    }
    shells.rtk(&["shell", "send", "--session=s", "TOKEN=sesame-sent true; touch sent; sleep 600"]).ok();
    eventually("the command runs", || shells.project.join("sent").exists());
    assert_eq!(shells.holding("sesame"), "");
    assert!(shells.log().contains("$ MY_PW=*************** printenv MY_PW\n***************\n"));
}

#[test]
fn a_command_with_a_secret_runs_like_any_other() {
    for shells in bash_and_zsh() {
        for script in
            ["sleep 600 & echo on!", "echo \"open", "echo a; return 3", "cat <<END\n\t'$0\nEND", "cat"]
        {
            let [plain, secret] =
                ["PLAIN", "TOKEN"].map(|name| shells.run(&format!("{name}=1234; {script}")));
            assert_eq!(plain.code(), secret.code(), "{script}");
            assert!(plain.code() != 0 || plain.stdout == secret.stdout, "{plain:?} {secret:?}");
        }
        shells.time_out("TOKEN=1234; echo begun; sleep 600; touch after");
        assert_eq!(shells.says("ls; echo $PLAIN"), "1234\n");
    }
}

#[test]
fn with_recall_off_no_command_or_output_is_kept() {
    let shells = bash();
    let ran = Ran::of(shells.call(&[], "echo zebra-$((6 * 7))").env("RTK_RECALL", "0")).ok();
    assert_eq!(body(&ran), "zebra-42\n");
    assert_eq!(shells.holding("zebra"), "");
    assert!(shells.log().contains("not kept, as recall is off"));
}

#[test]
fn kill_forgets_the_variables_of_a_live_shell_and_of_an_ended_one() {
    for last in ["true", "exit", "unset A_TOKEN; exit"] {
        let shells = bash();
        shells.write("value", "remembered");
        shells.says("export A_TOKEN=sesame NOTE=$(cat value); mkdir sub; cd sub");
        shells.says(last);
        assert_ne!(shells.holding("remembered"), "");
        shells.rtk(&["shell", "kill", "--all"]).ok();
        assert_eq!(shells.holding("remembered"), "");
        let next = shells.says("echo \"[$A_TOKEN$NOTE]\" ${PWD##*/}");
        assert!(next.contains("has its cwd. Lost: its variables") && next.ends_with("\n[] sub\n"), "{next}");
    }
}
