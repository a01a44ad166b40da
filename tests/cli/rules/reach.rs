//! Where a deny rule holds, and what a refusal looks like.

use std::fs;

use super::{refusal, started, user_config, with_rules};
use crate::sandbox::Sandbox;

const DENY: &str = "[permissions]\ndeny = [\"git push\"]";

#[test]
fn a_refusal_is_one_line_with_the_rule_its_place_and_its_reason() {
    let sandbox = with_rules("", &["terraform"]);
    let rules =
        "[permissions]\ndeny = [\n  { command = 'terraform destroy', reason = \"use the\\npipeline\" },\n]";
    let file = user_config(&sandbox, rules);
    let ran = sandbox.shimmed("terraform destroy");
    let line =
        format!("rtk: denied by the rule `terraform destroy` ({}:3): use the pipeline\n", file.display());
    assert_eq!(ran.stderr, line);
    refusal(&sandbox, ran);
}

#[test]
fn nothing_turns_a_rule_off() {
    let sandbox = with_rules(
        &format!("{DENY}\nallow = ['git push origin']\n[hooks]\nexclude_commands = ['git']"),
        &["git"],
    );
    for script in [
        "git push origin",
        "RTK_DISABLED=1 git push",
        "RTK_DISABLED=1 rtk git push",
        "rtk bypass git push",
        "rtk proxy 'git push'",
        "rtk run git push",
        "rtk run -c 'git push'",
        "rtk err git push",
        "rtk test git push",
        "RTK_PASS=0123 git push",
        "HOME=/nonexistent git push",
        "XDG_CONFIG_HOME=/nonexistent git push",
        "env -i PATH=\"$PATH\" git push",
        "cd / && git push",
        "mkdir gone && cd gone && rmdir ../gone && git push",
        "command git push",
        "x=$(git push)",
    ] {
        assert!(refusal(&sandbox, sandbox.shimmed(script)).contains("`git push`"), "{script}");
    }
}

#[test]
fn the_typed_form_looks_through_wrappers_and_scripts() {
    let sandbox = with_rules(DENY, &["git", "sudo"]);
    for call in [
        "sudo -Eu bob git push",
        "bypass env -i A=1 git push",
        "bypass env -S 'git push'",
        "timeout -s KILL 5 nice -n 3 git push",
        "xargs -n 1 git push",
        "find . -exec true ';' -exec git push {} +",
        "bash -euo pipefail -c 'true && echo $(git push)'",
        "sh -c 'git \"$1\"' sh push",
        "../bin/git push",
    ] {
        refusal(&sandbox, sandbox.bash(&format!("rtk {call}")));
    }
}

#[test]
fn only_the_denied_command_of_a_shimmed_script_is_refused() {
    let sandbox = with_rules(DENY, &["git"]);
    assert_eq!(sandbox.shimmed("git fetch; git push; echo $?; git gc").ok(), "126\n");
    assert_eq!(started(&sandbox), ["git fetch", "git gc"]);
}

#[test]
fn a_rule_can_name_a_shell_a_wrapper_or_any_tool() {
    let sandbox =
        with_rules("[permissions]\ndeny = ['sh -c', 'sudo', '* --no-verify', 'rtk purge']", &["git", "sudo"]);
    refusal(&sandbox, sandbox.rtk(&["sh", "-ec", "true"]));
    refusal(&sandbox, sandbox.shimmed("sudo true"));
    refusal(&sandbox, sandbox.shimmed("git push --no-verify"));
    assert_eq!(sandbox.shimmed("rtk --version >/dev/null && git gc").ok(), "");
}

#[test]
fn a_project_rule_holds_in_its_folders_and_for_git_dash_c() {
    let sandbox = with_rules("", &["git"]);
    sandbox.write("app/.rtk/config.toml", DENY);
    sandbox.write("app/sub/.rtk/config.toml", "[permissions]\ndeny = []");
    refusal(&sandbox, sandbox.shimmed("cd app/sub && git push"));
    refusal(&sandbox, sandbox.shimmed("git -C app -C sub push"));
    assert_eq!(sandbox.rtk(&["rewrite", "cd app && git push | cat"]).stdout, "cd app && rtk git push | cat");
    sandbox.shimmed("git push").ok();
}

#[test]
fn the_real_git_pushes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.git_repository();
    sandbox.bash("git init -q --bare ../remote && git config alias.ship '!git push -f ../remote main'").ok();
    user_config(&sandbox, "[permissions]\ndeny = ['git push --force']");
    assert_eq!(sandbox.shimmed("git ship").code(), 126);
    assert_eq!(sandbox.bash("git -C ../remote branch").ok(), "");
    sandbox.shimmed("git push -q ../remote main").ok();
    assert!(sandbox.bash("git -C ../remote branch").ok().contains("main"));
}

#[test]
fn config_tells_of_a_tool_that_needs_a_link() {
    let sandbox = with_rules("", &["deployctl"]);
    let folder = sandbox.bash("rtk shim install >/dev/null && rtk shim path").ok();
    user_config(&sandbox, "[permissions]\ndeny = ['deployctl']");
    assert!(sandbox.rtk(&["config"]).stderr.contains("the rules need a link for `deployctl`"));
    sandbox.rtk(&["shim", "install"]).ok();
    assert!(fs::metadata(format!("{}/deployctl", folder.trim_end())).is_ok());
    assert_eq!(sandbox.rtk(&["config"]).stderr, "");
}

#[test]
fn long_chains_and_many_arguments_end() {
    let sandbox = with_rules(DENY, &["git"]);
    refusal(&sandbox, sandbox.bash(&format!("rtk {}git push", "git submodule foreach ".repeat(40))));
    refusal(&sandbox, sandbox.bash("rtk git $(seq -f '-C %g' 20000) push"));
    refusal(&sandbox, sandbox.bash("rtk git push $(seq -f '--o%g x' 20000)"));
}

#[test]
fn a_rule_that_shims_cannot_enforce_is_told() {
    let sandbox = with_rules("", &["git"]);
    for (rule, call, why) in [
        ("bash -c", "bash -c true", "`bash` never gets a link"),
        ("sh", "sh job.sh", "`sh` never gets a link"),
        ("kill -9", "kill -9 %1", "`kill` is part of the shell"),
        ("./ship.sh", "./ship.sh", "a call by path meets no link"),
    ] {
        user_config(&sandbox, format!("[permissions]\ndeny = ['git push', 'not-installed', '{rule}']"));
        let told = format!("does not hold through links alone, as {why}");
        for args in [&["config"][..], &["shim", "install"], &["doctor"], &["explain", call]] {
            let ran = sandbox.rtk(args);
            let said = format!("{}{}", ran.stdout, ran.stderr);
            assert!(said.contains(&told) && said.matches("does not hold").count() == 1, "{args:?}: {said}");
        }
    }
    assert!(!sandbox.rtk(&["explain", "bash -c 'git push'"]).ok().contains("does not hold"));
}

#[test]
fn a_rewrite_of_a_missing_tool_is_told_unless_a_link_stands_in() {
    let rewrites = "[[rewrite]]\nfrom = 'gone'\nto = 'git'\n[[rewrite]]\nfrom = 'lost up'\nto = 'git push'";
    let told = with_rules(rewrites, &["git"]).rtk(&["config"]).stderr;
    assert!(told.contains("`lost` is not installed") && told.lines().count() == 1, "{told}");
}

#[test]
fn a_package_s_script_is_checked_before_it_runs() {
    let sandbox = with_rules("permissions.deny = ['prisma migrate reset']", &["npm", "pnpm", "yarn", "bun"]);
    let scripts = serde_json::json!({"scripts": {
        "wipe": "prisma migrate reset", "db": "prisma", "all": "tsc && npm run wipe", "pretest": "npm run wipe",
        "again": "npm run again",
    }});
    sandbox.write("package.json", scripts.to_string());
    for call in [
        "npm run wipe",
        "npm run db -- migrate reset",
        "npm run all",
        "npm t",
        "pnpm wipe",
        "pnpm test",
        "yarn wipe",
        "bun run wipe",
    ] {
        refusal(&sandbox, sandbox.shimmed(call));
    }
    for call in
        ["npm run db -- generate", "npm run again", "npm --prefix web run wipe", "npm view wipe", "bun test"]
    {
        sandbox.shimmed(call).ok();
        assert_eq!(started(&sandbox), [call]);
    }
}

#[test]
fn shim_exec_refuses_a_text_whose_calls_may_pass_the_links() {
    let sandbox = with_rules("permissions.deny = ['deploy now']", &["deploy"]);
    let folder = sandbox.tool("other", "").parent().unwrap().display().to_string();
    sandbox.write("activate", format!("PATH={folder}:$PATH"));
    for start in [format!("{folder}/"), ". ./activate; ".into(), format!("export PATH={folder}:$PATH; ")] {
        refusal(&sandbox, sandbox.shimmed(&format!("{start}deploy now")));
        sandbox.shimmed(&format!("{start}deploy later")).ok();
        assert_eq!(started(&sandbox), ["deploy later"]);
    }
}
