//! Rules reach a script's text.

use super::*;

fn with_rules(shells: Shells) -> Shells {
    let rules = "[permissions]\ndeny = [\"wipe\"]\nask = [\"deploy\"]\n";
    shells.write(shells.home.join(".config/rtk/config.toml"), rules);
    shells.tool("deploy", "echo deployed");
    shells.tool("wipe", "touch wiped");
    shells
}

#[test]
#[cfg(target_os = "linux")]
fn an_ask_rule_holds_for_a_path_and_one_approval_lets_the_script_through_once() {
    let shells = with_rules(bash());
    let script = "touch begun; ../bin/deploy; deploy; deploy";
    let refused = shells.run(script);
    assert!(refused.code() == 126 && !shells.project.join("begun").exists(), "{refused:?}");
    let id = &refused.stdout.split("rtk approve ").nth(1).unwrap()[..16];
    shells.bash(&format!("echo y | script -qec 'rtk approve {id}' /dev/null")).ok();
    assert_eq!(shells.says(script), "deployed\n".repeat(3));
    assert_eq!(shells.run(script).code(), 126);
    // Only the link can see this one.
    assert_eq!(shells.run("$(echo dep)loy").code(), 126);
}

#[test]
fn a_sent_script_meets_the_rules_too() {
    let shells = with_rules(bash());
    for script in ["../bin/wipe", "../bin/deploy"] {
        let ran = shells.rtk(&["shell", "send", "--session=s", script]);
        assert!(ran.code() == 126 && ran.stderr.contains("nothing was sent"), "{ran:?}");
    }
    assert!(shells.rtk(&["shell", "list"]).ok().starts_with("no shells"));
}

#[test]
fn syntax_that_bash_lacks_runs_and_hides_no_denied_command() {
    for shells in of_kinds(&["zsh", "pwsh"]).map(with_rules) {
        let repeat = shells.pick("for n (1 2) { @ }", "foreach ($n in 1, 2) { @ }");
        assert_eq!(shells.says(&repeat.replace('@', "echo $n")), "1\n2\n");
        assert_eq!(shells.run(&repeat.replace('@', "../bin/wipe")).code(), 126);
    }
}

#[test]
fn the_rules_of_the_project_that_the_shell_is_in_hold_too() {
    let shells = with_rules(bash());
    shells.write("api/.rtk/config.toml", "[permissions]\ndeny = [\"touch\"]\n");
    shells.says("cd api");
    assert_eq!(shells.run("/usr/bin/touch file").code(), 126);
}
