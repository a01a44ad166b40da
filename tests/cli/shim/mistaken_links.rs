//! A link that is taken for its tool does no harm.

use std::path::Path;

use crate::sandbox::{RTK, Sandbox};

/// As a program finds it that searches PATH itself.
const LINK: &str = "$(sh -c 'command -v just')";

/// With a `just` on PATH, and another in `env/`.
fn two_versions() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.tool("just", "echo system \"$@\"");
    sandbox.tool(sandbox.project.join("env/just"), "echo project \"$@\"");
    sandbox
}

/// Gives the sandbox an rtk that it may damage.
fn own_rtk(sandbox: &Sandbox) {
    sandbox.bash(&format!("rm ../bin/rtk; cp {RTK} ../bin/rtk")).ok();
}

#[test]
fn writing_to_a_link_harms_no_other_file_and_is_undone() {
    let sandbox = two_versions();
    own_rtk(&sandbox);
    sandbox.write("write.sh", format!("chmod u+w {LINK}; cp env/just {LINK}; : >{LINK}; git --version"));
    assert!(sandbox.bash("rtk shim exec -- bash write.sh").ok().starts_with("git version"));
    assert_eq!(
        sandbox.bash(&format!("cmp {RTK} ../bin/rtk && just && rtk shim exec -- just")).ok(),
        "system\n".repeat(2)
    );
}

#[test]
fn a_link_that_was_saved_symlinked_or_copied_runs_its_tool_also_after_an_uninstall() {
    let sandbox = two_versions();
    sandbox.write("save.sh", format!("echo exec {LINK} saved >saved; ln -s {LINK} alias; cp {LINK} copy"));
    sandbox.bash("PATH=$PWD/env:$PATH rtk shim exec -- bash save.sh").ok();
    let (uses, right) = ("sh saved; ./alias a; ./copy 'c  d'", "project saved\nproject a\nproject c  d\n");
    assert_eq!(sandbox.bash(uses).ok(), right);
    assert_eq!(sandbox.shimmed(uses).ok(), right);
    sandbox.bash("rtk shim uninstall && rm ../bin/rtk").ok();
    assert_eq!(sandbox.bash(uses).ok(), right);
}

#[test]
fn rules_hold_for_a_links_saved_path() {
    let sandbox = two_versions();
    sandbox.write("../home/.config/rtk/config.toml", "permissions.deny = ['just ship']");
    sandbox.write("save.sh", format!("ln -s {LINK} alias"));
    assert_eq!(sandbox.bash("rtk shim exec -- bash save.sh; ./alias ship").code(), 126);
}

#[test]
fn a_shell_that_still_has_the_folder_on_path_goes_on_after_an_uninstall() {
    let script = r#"rtk shim install >&2; just; PATH=$(rtk shim path):$PWD/env:$PATH; just
        rtk shim uninstall >&2; just; rtk shim install >&2; just"#;
    assert_eq!(two_versions().bash(script).ok(), "system\nproject\nproject\nproject\n");
}

#[test]
fn links_follow_a_replaced_rtk_and_outlast_a_deleted_one() {
    let sandbox = two_versions();
    own_rtk(&sandbox);
    sandbox.write("../home/.config/rtk/config.toml", "permissions.deny = ['just ship']");
    sandbox.tool(sandbox.root.join("newer"), "echo newer rtk");
    let script = format!(
        r#"rtk shim install >&2; eval "$(rtk shim env)"
        cp {RTK} new; mv new ../bin/rtk; just ship; echo $?; cmp ../bin/rtk ~/.local/share/rtk/interpreters/rtk-*[0-9a-f] || exit
        mv ../newer ../bin/rtk; just; rm ../bin/rtk; just ship"#
    );
    assert_eq!(sandbox.bash(&script).ok(), "126\nnewer rtk\nsystem ship\n");
}

#[test]
fn symlinks_of_the_first_release_work_and_an_install_replaces_them() {
    let sandbox = two_versions();
    let script = r#"links=$(rtk shim path); mkdir -p $links; echo 1 >$links/.rtk-links
        for name in just cc; do ln -s $(command -v rtk) $links/$name; done
        PATH=$links:$PATH; just a; $links/just b; rtk shim install >&2; [ ! -L $links/just -a ! -e $links/cc ] && just c"#;
    assert_eq!(sandbox.bash(script).ok(), "system a\nsystem b\nsystem c\n");
}

#[test]
fn which_names_the_real_tool() {
    let sandbox = two_versions();
    let just = format!("{}\n", sandbox.bin.join("just").display());
    assert_eq!(sandbox.shimmed("which just; which -a just; sh -c 'which just'").ok(), just.repeat(3));
    assert_eq!(sandbox.shimmed("which no-such-tool").code(), 1);
    assert!(sandbox.bash(&format!("rm ../bin/rtk; {RTK} shim exec -- which rtk")).ok().ends_with("/rtk\n"));
}

#[test]
fn a_tool_shells_own_lookups_name_the_real_tool_and_its_calls_meet_the_links() {
    let sandbox = two_versions();
    sandbox.write("../home/.config/rtk/config.toml", "permissions.deny = ['just ship']");
    let just = sandbox.bin.join("just").display().to_string();
    for (shell, third) in [("bash", "type -P"), ("zsh", "which")] {
        let script = format!(
            r#"eval "$(rtk shim carry tool $$ 3>&1 4>&2)"; just 2>&1; command -v just; type just; {third} just
            command -v no-such-tool || echo absent; command just ship; echo $?; just ship; echo $?"#
        );
        sandbox.write("script", script);
        let printed = sandbox.bash(&format!("{shell} -c \"$(cat script)\"")).ok();
        assert_eq!(printed, format!("system\n{just}\njust is {just}\n{just}\nabsent\n126\n126\n"), "{shell}");
    }
}

#[test]
fn a_compiler_is_linked_only_for_a_rule_and_its_link_changes_with_it() {
    let sandbox = Sandbox::new();
    let compiler = sandbox.tool("gcc-99", "");
    let found = || sandbox.shimmed("command -v gcc-99").ok();
    assert_eq!(Path::new(found().trim_end()), compiler);
    sandbox.write("../home/.config/rtk/config.toml", "permissions.deny = ['gcc-99 -w']");
    assert_eq!(sandbox.shimmed("gcc-99 -w").code(), 126);
    let before = found();
    sandbox.tool("gcc-99", "echo newer");
    assert_ne!(found(), before);
}

#[test]
fn cmake_finds_the_real_tools() {
    let sandbox = two_versions();
    sandbox.tool("cmake", "command -v just");
    assert_eq!(Path::new(sandbox.shimmed("cmake .").ok().trim_end()), sandbox.bin.join("just"));
}
